export { loadWorkspace, type Workspace } from "@ws/workspace";
export { applyPlan, publish, retryingChanged, type Applied, type ApplyOptions } from "./apply.js";
export { diffOf, type Change, type Drift, type OutputState } from "@ws/outputs";
export type { SharedFile } from "@ws/outputs";
export { ruleDestinations, type RuleDestination } from "./one-note/describe-routes.js";
export { editHookFile, type HookFileEdit } from "./hook-file.js";
export { checkPlan, planPublish } from "./plan/plan.js";
export type { Footprint, Plan, PublishOptions } from "./plan/types.js";
export { editNoteOverride } from "./one-note/override.js";
export { previewNote, previewRules, type PreviewedOutput } from "./one-note/preview.js";
export { withLockOf, withWorkspaceLock } from "@ws/repo";
export { watchVault, watchWorkspace } from "./watch/watch.js";

export { projectDestination, userDestination, type Destination } from "@ws/workspace";
export type { Asset, LoadedNote, NoteListing, NoteSource, Original, SourceRequest } from "@ws/workspace";
export { vaultSource } from "@ws/workspace";

export { listWorkspaceNotes } from "./plan/fetched.js";
export { setInConfig } from "@ws/workspace";
export { findDuplicates } from "@ws/workspace";
export { isGuard } from "@ws/overrides-render/internal";
export { findLostRules, findWidenings } from "@ws/readers";
export { namesOf } from "@ws/overrides-render/internal";
export { matchesNote } from "@ws/workspace";

export { loadUserWorkspace } from "@ws/workspace";
export { planUserHook, type UserHookOptions } from "./user-hook.js";
export { configJsonSchema } from "@ws/workspace";
