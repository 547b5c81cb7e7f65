export { loadWorkspace, type Workspace } from "../workspace/load.js";
export { eject, planEject, type EjectOptions, type EjectPlan } from "./plan.js";
