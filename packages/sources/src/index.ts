export { loadWorkspace, type Diagnostic, type Workspace } from "@ws/overrides-render/workspace";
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
