export { loadWorkspace, type Workspace } from "@ws/workspace";
export type { Diagnostic } from "@ws/repo";
export { addSource, checkSources, findOutdated, listSource, removeSource, updateSources } from "./operations.js";
export { finishInterrupted } from "./journal.js";
export type {
  AddOptions,
  FetchOptions,
  SourceChange,
  SourceItem,
  SourceOutcome,
  SourceSpec,
  SourcesResult,
} from "./types.js";
