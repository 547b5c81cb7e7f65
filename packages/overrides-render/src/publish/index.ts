export { loadWorkspace, type Workspace } from "../workspace/load.js";
export { applyPlan, publish, retryingChanged, type Applied, type ApplyOptions } from "./apply.js";
export { diffOf, type Change, type Drift, type OutputState } from "@ws/outputs";
export type { SharedFile } from "@ws/outputs";
export { ruleDestinations, type RuleDestination } from "./describe-routes.js";
export { editHookFile, type HookFileEdit } from "./hook-file.js";
export { checkPlan, planPublish } from "./plan.js";
export type { Footprint, Plan, PublishOptions } from "./types.js";
export { editNoteOverride } from "./override.js";
export { previewNote, previewRules, type PreviewedOutput } from "./preview.js";
export { withLockOf, withWorkspaceLock } from "@ws/repo";
export { watchVault, watchWorkspace } from "./watch.js";

export { projectDestination, userDestination, type Destination } from "./destination.js";
export type { Asset, LoadedNote, NoteListing, NoteSource, Original, SourceRequest } from "../sources/source.js";
export { vaultSource } from "../sources/vault.js";

export { listWorkspaceNotes, setInConfig } from "../sources/fetched.js";
export { findDuplicates } from "../sources/duplicates.js";
export { isGuard } from "../limits/compare.js";
export { findLostRules, findWidenings } from "../limits/widening.js";
export { namesOf } from "../note/identity.js";
export { matchesNote } from "../note/match.js";

export { loadUserWorkspace } from "../workspace/user.js";
export { planUserHook, type UserHookOptions } from "./user-hook.js";
