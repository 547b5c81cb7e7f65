import text from "./text.json";
import type { Dialect } from "./types.js";

/** Holds the script, with its data in `hooks/` and `permissions/`. */
export const RUNNER_FOLDER = ".agents/ws";
export const RUNNER_PATH = `${RUNNER_FOLDER}/hook-runner.cjs`;

/** The script that people commit. `npm run docs` makes its text from this package's source. */
export function runnerText(dialects: Record<string, Dialect>): string {
  const rows = Object.entries(dialects).map(
    ([id, dialect]) => `  ${JSON.stringify(id)}: ${JSON.stringify(dialect)},\n`,
  );
  return text.replace("const DIALECTS = {};", () => `const DIALECTS = {\n${rows.join("")}};`);
}

/** What a command line asks of the script, if it calls it: a hook by its name, or else the guard. */
export function readRunnerCall(command: string): { hook: string | undefined } | undefined {
  const match = /\/hook-runner\.cjs["']? [\w-]+(?: \w+ ([\w.-]+))?(?: \|\||$)/.exec(command);
  return match ? { hook: match[1] } : undefined;
}
