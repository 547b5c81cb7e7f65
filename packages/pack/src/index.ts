export { loadWorkspace, type Workspace } from "@ws/workspace";
export type { Diagnostic } from "@ws/repo";
export { applyPack, pack, type Packed } from "./apply.js";
export { checkPack, planPack } from "./plan.js";
export type { PackOptions, PackPlan, PackedPlugin } from "./types.js";
export { updateManifests, type ManifestUpdate } from "./in-place.js";
