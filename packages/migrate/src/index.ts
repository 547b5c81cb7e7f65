export { loadWorkspace, type Workspace } from "@ws/workspace";
export { applyImport, importWorkspace } from "./import/apply.js";
export { detectTargets, targetsInUse } from "@ws/workspace";
export { planImport, plannedFiles } from "./import/plan.js";
export type { ImportOptions, ImportPlan, ImportedNote } from "./import/types.js";
export { absorbEdits, planAbsorb, type AbsorbOptions, type AbsorbPlan, type Absorbed } from "./absorb/plan.js";
export { eject, planEject, type EjectOptions, type EjectPlan } from "./eject/plan.js";
export type { Gain } from "./mirror/gains.js";
export { mirrorWorkspace, planMirror, type MirrorOptions, type MirrorPlan } from "./mirror/plan.js";
