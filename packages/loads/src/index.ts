export type { Load, Loaded, Miss } from "@ws/harnesses";
export { findLoads, type LoadOptions } from "./find.js";

export { reportLoads, reportLoadsWith, type LoadReport } from "./report.js";
export { loadWorkspace, type Workspace } from "@ws/workspace";

export type { RuleStatus } from "./permissions.js";

export type { NameClash } from "./with-user.js";
