export { checkOutdated, shortCommit } from "./outdated.js";
export { describeCredentials, describeTemplate } from "./template/findings.js";
export { followTemplate, type Followed } from "./template/follow.js";
export { findInitRoot } from "./template/root.js";
export { skillBudgets } from "./budgets.js";
