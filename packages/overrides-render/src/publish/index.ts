export { loadWorkspace, type Workspace } from "../workspace/load.js";
export { applyPlan, publish, type Applied, type ApplyOptions } from "./apply.js";
export { diffOf, type Change, type Drift, type OutputState } from "./changes.js";
export type { SharedFile } from "./compare-shared.js";
export { ruleDestinations, type RuleDestination } from "./describe-routes.js";
export { editHookFile, type HookFileEdit } from "./hook-file.js";
export { checkPlan, planPublish, type Footprint, type Plan, type PublishOptions } from "./plan.js";
export { editNoteOverride, previewNote, type PreviewedOutput } from "./preview.js";
export { withWorkspaceLock } from "./state-folder.js";
