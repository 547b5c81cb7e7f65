export { acknowledgementTest, type Acknowledgement } from "./acknowledge.js";
export { plannedAuthorship, recordedAuthorship, sourcesOf } from "./authorship.js";
export { FAULT_CODES, SHARED_CODES, findFaults } from "./faults/find.js";
export { ownRules } from "./own-rules.js";
export { harnessesPresent } from "./surveys.js";
export type { Simulation, Wish } from "./advice.js";
export { reportWithAdvice } from "./report.js";
export { findOutranked } from "./faults/outranked.js";
