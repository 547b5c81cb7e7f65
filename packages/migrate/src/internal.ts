export { plannedFiles } from "./import/plan.js";
export { inNewWorkspace, markInitialised, type CompleteOptions } from "./init/complete.js";
