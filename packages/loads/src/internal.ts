export { plannedAuthorship, recordedAuthorship, sourcesOf } from "./authorship.js";
export { ownRules } from "./own-rules.js";
