export type { CompleteOptions } from "@ws/migrate/internal";
export { completeInit } from "./complete.js";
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
