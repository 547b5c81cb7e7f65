export { loadWorkspace, type Workspace } from "../workspace/load.js";
export { absorbEdits, planAbsorb, type AbsorbOptions, type AbsorbPlan, type Absorbed } from "./plan.js";
