export {
  TARGETS,
  allTargets,
  canonicalTarget,
  canonicalTargets,
  findTarget,
  findTargets,
  resolveTarget,
  unknownTarget,
} from "./registry.js";
