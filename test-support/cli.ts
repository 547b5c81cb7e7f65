import { spawn, spawnSync, type ChildProcessWithoutNullStreams } from "node:child_process";
import { fileURLToPath } from "node:url";

export const bin = process.env.WS_BIN ?? fileURLToPath(new URL("../packages/cli/dist/bin.js", import.meta.url));

export interface RunOptions {
  env?: Record<string, string | undefined>;
  input?: string;
  nodeFlags?: string[];
}

/** Only the scratch home and PATH get through, so that the machine's own settings cannot sway a test. */
function childEnv(extra: RunOptions["env"]) {
  const kept = Object.entries(process.env).filter(([name]) => /^(?:PATH|HOME|USERPROFILE|XDG_\w+_HOME)$/.test(name));
  return { ...Object.fromEntries(kept), ...extra };
}

/** Runs the built `ws` to its end. */
export function ws(cwd: string, args: string[], { env, input, nodeFlags = [] }: RunOptions = {}) {
  const options = { cwd, input, env: childEnv(env), encoding: "utf8", maxBuffer: 1 << 28, timeout: 100_000 } as const;
  const { status, stdout, stderr } = spawnSync(process.execPath, [...nodeFlags, bin, ...args], options);
  return { status, stdout, stderr };
}

/** Runs the built `ws` with `--json`; gives its object, the exit code and the diagnostics' codes. */
export function wsJson(cwd: string, args: string[], options?: RunOptions) {
  const { status, stdout } = ws(cwd, [...args, "--json"], options);
  const result = JSON.parse(stdout);
  return { ...result, status, codes: result.diagnostics.map(({ code }: { code: string }) => code) };
}

export function startWs(
  cwd: string,
  args: string[],
  { env, nodeFlags = [] }: RunOptions = {},
): ChildProcessWithoutNullStreams {
  return spawn(process.execPath, [...nodeFlags, bin, ...args], { cwd, env: childEnv(env) });
}

/** Options under which ws is killed just before its rename or removal with this number, counted from 0. */
export function killedAtRename(count: number, env: RunOptions["env"]): RunOptions {
  const nodeFlags = ["--require", fileURLToPath(new URL("kill-at-rename.cjs", import.meta.url))];
  return { env: { ...env, KILL_AT: String(count) }, nodeFlags };
}
