// npm runs this when it installs the repository from git: it builds the `ws` that package.json's `bin` names.
import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";

const { env } = process;
if (env.WS_IN_SETUP || !env.npm_config_user_agent?.startsWith("npm/")) process.exit(0);

// npm would link `ws` to its temporary clone, delete that clone, and report success.
const isGlobal = env.npm_config_global === "true" || env.npm_config_location === "global";
if (isGlobal && env.npm_config_install_links !== "true" && /[\\/]git-clone[^\\/]*$/.test(process.cwd())) {
  console.error("A global install from git needs one more flag: npm install --global --install-links URL");
  process.exit(1);
}

const setup = fileURLToPath(new URL("setup.mjs", import.meta.url));
process.exit(spawnSync(process.execPath, [setup, "cli"], { stdio: "inherit" }).status ?? 1);
