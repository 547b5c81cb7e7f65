export { loadWorkspace, type Workspace } from "../workspace/load.js";
export { applyImport, importWorkspace } from "./apply.js";
export { detectTargets } from "./detect.js";
export { planImport, type ImportOptions, type ImportPlan, type ImportedNote } from "./plan.js";
