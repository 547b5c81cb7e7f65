export { PERSONAL_RUNNER_PATH, RUNNER_FOLDER, RUNNER_PATH, readRunnerCall, runnerText } from "./text.js";
export { commandsIn, fitsCommand, fitsPattern } from "./commands.js";
export { effectsOf } from "./effects.js";
export { covers, judgeCall, meetsCondition } from "./guard.js";
export { fitsPath } from "./paths.js";
export { runScript } from "./script.js";
export { UNKNOWN, parseLine, type SimpleCommand } from "./shell.js";
export type { Call, Dialect, HookAnswer, HookData, RuleData } from "./types.js";
