export {
  TARGETS,
  allTargets,
  canonicalTarget,
  canonicalTargets,
  findTarget,
  findTargets,
  isProgram,
  resolveTarget,
  unknownTarget,
} from "./registry.js";
