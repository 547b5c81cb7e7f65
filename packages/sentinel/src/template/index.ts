export { SentinelError, type SentinelErrorCode } from "../error.js";
export { withWorkspaceLock } from "./apply.js";
export { completeInit, ignoreInGit, type CompleteOptions } from "./complete.js";
export { withoutCredentials } from "@ws/repo";
export {
  initFromTemplate,
  readAppliedTemplate,
  updateFromTemplate,
  type InitOptions,
  type UpdateOptions,
} from "./operations.js";
export type { AppliedTemplate } from "./record.js";
export { SavedTemplates, type SavedTemplate, type SavedTemplatesOptions } from "./saved.js";
export type { FetchOptions, TemplateAction, TemplateChange, TemplateResult, TemplateSource } from "./types.js";

export { mergeFile } from "./merge.js";
