import { claude } from "./claude.js";
import { codex } from "./codex.js";
import { copilot } from "./copilot.js";
import { geminiCli } from "./gemini-cli.js";
import { opencode } from "./opencode.js";
import type { Harness } from "./types.js";

export { claude, codex, copilot, geminiCli, opencode };

export const HARNESSES: readonly Harness[] = [claude, codex, geminiCli, opencode, copilot];

/** For `describe.each`: a harness's id names its tests, so that `-t codex` picks them. */
export const EACH_HARNESS = HARNESSES.map((harness) => [harness.target.id, harness] as const);
