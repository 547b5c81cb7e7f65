export { checkSources } from "@ws/publish/internal";
export type { Diagnostic } from "@ws/repo";
export { finishInterrupted, loadUserWorkspace, loadWorkspace, type SourceSpec, type Workspace } from "@ws/workspace";
export { addSource, listSource, removeSource, updateSources } from "./operations.js";
export { findOutdated, type Outdated } from "./outdated.js";
export type { AddOptions, FetchOptions, SourceChange, SourceItem, SourceOutcome, SourcesResult } from "./types.js";
