export type { Load, Loaded, Miss, TargetName } from "@ws/harnesses";
export type { Diagnostic } from "@ws/repo";
export { loadUserWorkspace, loadWorkspace, type Workspace } from "@ws/workspace";
export { findLoads, type LoadOptions } from "./find.js";
export type { RuleStatus } from "./permissions.js";
export { reportLoads, type LoadReport, type ReportOptions } from "./report.js";
export type { NameClash } from "./with-user.js";
export { diffLoads, type DiffOptions, type LoadDiff, type Sentence } from "./diff/diff.js";
export type { LoadChange } from "./diff/types.js";
