import { opencode } from "./opencode.js";
import { PLATFORM, targetOf } from "./target.js";
import type { Launcher } from "./types.js";

const SWITCHED_OFF =
  "AUTOUPDATE MODELS_FETCH LSP_DOWNLOAD DEFAULT_PLUGINS CODEBASE_INDEXING PRESENCE SESSION_INGEST SHARE";
const run = ["run", "--auto", "--title", "probe"];

export const kilo: Launcher = {
  target: targetOf("kilo"),
  npmPackage: `@kilocode/cli-${PLATFORM}`,
  program: `@kilocode/cli-${PLATFORM}/bin/kilo`,
  prepare: (site) => ({
    ...Object.fromEntries(SWITCHED_OFF.split(" ").map((name) => [`KILO_DISABLE_${name}`, "1"])),
    KILO_CONFIG_CONTENT: opencode.prepare(site).OPENCODE_CONFIG_CONTENT ?? "",
    KILO_TELEMETRY_LEVEL: "off",
    npm_config_offline: "true",
  }),
  promptArgs: (prompt) => [...run, prompt],
  typeCommand: opencode.typeCommand,
  commandArgs: (id, words) => [...run, "--command", id, ...words.split(" ")],
  terminal: opencode.terminal,
  calls: opencode.calls,
  logs: [],
  complaint: /\b(?:[Ww]arning|[Ii]nvalid|[Ff]ailed to|[Ss]kipp)/,
  noise: /denies this|SAYS_NO/,
  toolNames: opencode.toolNames,
};
