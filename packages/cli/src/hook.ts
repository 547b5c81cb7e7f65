import { SCOPE_VARIABLE } from "@ws/harnesses";
import { HOOK_TARGETS, hookChecks, toHookTarget, type LoadPlanner } from "@ws/publish/internal";
import { runHook as answerHarness } from "@ws/status-checks";
import { buildOfWs } from "./build.js";

/** Entry for `ws status --hook TARGET`; `args` is everything after `status`. Whatever happens, it exits with 0. */
export async function runHook(args: string[], loadPlanner: LoadPlanner): Promise<never> {
  try {
    const name = flagValue(args, "--hook") ?? "";
    const target = toHookTarget(name);
    if (!target) throw new Error(`--hook takes one of ${HOOK_TARGETS.join(", ")}, not ${JSON.stringify(name)}.`);
    // No way to set a variable works in every shell on Windows, so there it comes as a word.
    if (args.includes(`${SCOPE_VARIABLE}=user`)) process.env[SCOPE_VARIABLE] = "user";
    let saveTable = (): void => {};
    await answerHarness(target, {
      cwd: flagValue(args, "--cwd"),
      stdin: process.stdin,
      stdout: process.stdout,
      checks(context) {
        const { checks, save } = hookChecks(context, { build: buildOfWs(), loadPlanner });
        saveTable = save;
        return checks;
      },
    });
    saveTable();
  } catch (error) {
    process.stderr.on("error", () => {}).write(`ws status: ${(error as Error).message}\n`);
  }
  // A check that missed its deadline may still be at work.
  process.exit(0);
}

function flagValue(args: string[], flag: string): string | undefined {
  const index = args.indexOf(flag);
  return index >= 0 ? args[index + 1] : args.find((arg) => arg.startsWith(`${flag}=`))?.slice(flag.length + 1);
}
