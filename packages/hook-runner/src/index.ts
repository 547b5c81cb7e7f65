export { PERSONAL_RUNNER_PATH, RUNNER_FOLDER, RUNNER_PATH, readRunnerCall, runnerText } from "./text.js";
export { commandsIn, fitsPattern } from "./commands.js";
export { UNKNOWN } from "./shell.js";
export type { Dialect, HookData, RuleData } from "./types.js";

// For OpenCode's plugin, which is made of these and its own source.
