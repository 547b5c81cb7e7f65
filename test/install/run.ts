import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

export const checkout = fileURLToPath(new URL("../..", import.meta.url));
export const pnpm = ["--yes", JSON.parse(readFileSync(`${checkout}/package.json`, "utf8")).packageManager as string];

/** The Node that runs what was installed. Set `WS_TEST_NODE` to try another version. */
export const node = process.env.WS_TEST_NODE ?? process.execPath;

/** A user's shell: nothing of the `npm run` and vitest around this process, and none of the checkout's tools. */
function userEnv(): NodeJS.ProcessEnv {
  const ours = /^(?:npm_(?!config_)|npm_config_(?:local_prefix|user_agent)$|WS_|VITEST|NODE_(?:ENV|PATH)$|INIT_CWD$)/;
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !ours.test(name)));
  const path = env.PATH?.split(":").filter((folder) => !folder.includes("node_modules/.bin"));
  return { ...env, PATH: path?.join(":"), NO_COLOR: "1", npm_config_audit: "false", npm_config_fund: "false" };
}

/** Gives stdout. Rejects, with all output, unless the exit code is 0. */
export function run(cwd: string, command: string, args: string[], env: NodeJS.ProcessEnv = {}): Promise<string> {
  return new Promise((resolve, reject) => {
    execFile(command, args, { cwd, env: { ...userEnv(), ...env }, maxBuffer: 1 << 26 }, (error, stdout) =>
      error ? reject(new Error(`${error.message}\n${stdout}`)) : resolve(stdout),
    );
  });
}
