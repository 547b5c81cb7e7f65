export { loadWorkspace, type Workspace } from "../workspace/load.js";
export type { Gain } from "./gains.js";
export { mirrorWorkspace, planMirror, type MirrorOptions, type MirrorPlan } from "./plan.js";
