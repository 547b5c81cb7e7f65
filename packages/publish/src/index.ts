export type { TargetName } from "@ws/harnesses";
export { diffOf, type Change, type Drift } from "@ws/outputs";
export type { Diagnostic } from "@ws/repo";
export {
  configJsonSchema,
  loadUserWorkspace,
  loadWorkspace,
  projectDestination,
  vaultSource,
  type Destination,
  type NoteSource,
  type Workspace,
} from "@ws/workspace";
export { applyPlan, publish, type ApplyOptions, type PublishOptions, type Published } from "./apply.js";
export { checkWorkspace, type CheckOptions, type Checked } from "./check.js";
export { editNoteOverride } from "./one-note/override.js";
export { previewNote, type Preview } from "./one-note/preview.js";
export { planPublish } from "./plan/plan.js";
export type { Plan, PlanOptions } from "./plan/types.js";
export type { RootsReport } from "./roots/report.js";
export { watchWorkspace } from "./watch/watch.js";
export type { Survey } from "./survey/recall.js";
