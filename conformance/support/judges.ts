// Each program's own word on a settings file, without a session.
import { findHarness } from "@ws/harnesses";
import { emitToml } from "@ws/outputs";
import { getAt, type Fields } from "@ws/repo";
import { claude } from "../harnesses/claude.js";
import { codex } from "../harnesses/codex.js";
import { copilot } from "../harnesses/copilot.js";
import { geminiCli } from "../harnesses/gemini-cli.js";
import { opencode } from "../harnesses/opencode.js";
import type { Harness } from "../harnesses/types.js";
import type { Files } from "./files.js";
import { runSession } from "./session.js";

interface Judge {
  harness: Harness;
  path: string;
  args: string[];
  /** How many faults it names in one run. */
  perRun: number;
  /** The values that each key is given, where not all are worth the time. */
  values?: unknown[];
  write(settings: Fields): string;
  /** The top-level keys that it refuses. `tried` are those in the file. */
  refusedIn(output: string, tried: string[]): string[];
  /** The settings that it knows, as it lists them itself. */
  keys(): Promise<string[]>;
}

const captured = (text: string, pattern: RegExp): string[] => Array.from(text.matchAll(pattern), ([, key = ""]) => key);

export async function printed(harness: Harness, files: Files, args: string[]): Promise<string> {
  return (
    await runSession(harness, {
      label: "judge",
      files: () => files,
      skipsPublish: true,
      mayFail: true,
      args: () => args,
    })
  ).output;
}

const keysOfShape = (id: string, index = 0): string[] =>
  Object.keys(findHarness(id)?.settingsFiles?.[index]?.shape ?? {}).flatMap((names) => names.split(" "));

const json = (settings: Fields): string => JSON.stringify(settings);

export const JUDGES: Judge[] = [
  {
    harness: claude,
    path: ".claude/settings.json",
    args: ["doctor"],
    perRun: Infinity,
    write: json,
    refusedIn: (output) =>
      captured(
        output,
        /settings\.json › ([\w$]+)[^:\n]*: (?:Expected|Invalid (?:value|input)|Number|Too )(?!.*(?:ignored|skipped|removed))/g,
      ),
    async keys() {
      // Its own skill for settings carries their schema.
      const { requests } = await runSession(claude, {
        label: "schema",
        files: () => ({}),
        skipsPublish: true,
        args: (site) => claude.promptArgs("/update-config x", site),
      });
      const schema = /\{\s*"\$schema": "https:\/\/json-schema[^]*?\n\}/.exec(
        requests.map(({ text }) => text).join("\n"),
      )?.[0];
      // With its twin in the same file, an alias is passed over.
      return Object.keys((JSON.parse(schema ?? "") as { properties: Fields }).properties).filter(
        (key) => !/^(?:additional|allowed)Marketplaces$/.test(key),
      );
    },
  },
  {
    harness: codex,
    path: ".codex/config.toml",
    args: ["mcp", "list"],
    perRun: 1,
    write: (settings) => emitToml(settings),
    refusedIn: (output, tried) => (output.includes("Error") ? tried : []),
    // Any text in these names something that must exist.
    keys: async () =>
      keysOfShape("codex").filter(
        (key) => !/_(?:file|json)$|^default_permissions$|^experimental_thread_store$|managed_auth/.test(key),
      ),
  },
  {
    harness: geminiCli,
    path: ".gemini/settings.json",
    args: ["mcp", "list"],
    perRun: 5,
    values: [1.5],
    write: json,
    refusedIn: (output) => captured(output, /Error in: (\w+)/g),
    keys: async () => keysOfShape("gemini-cli"),
  },
  {
    harness: opencode,
    path: "opencode.json",
    args: ["debug", "config"],
    perRun: Infinity,
    write: json,
    refusedIn: (output) => captured(output, /↳ .* ([\w$]+)[\w.]*$/gm),
    async keys() {
      const api = JSON.parse((await printed(opencode, {}, ["generate"])).replace(/^[^{]*/, "")) as Fields;
      return Object.keys(Object(getAt(api, ["components", "schemas", "Config", "properties"])));
    },
  },
  {
    harness: copilot,
    path: ".github/copilot/settings.json",
    args: ["mcp", "list"],
    perRun: Infinity,
    write: json,
    refusedIn: (output) => captured(output, /(?:^|config error: )(\w+)[\w.[\]]*: (?:Expected|Invalid)/gm),
    keys: async () => [
      ...keysOfShape("copilot", 1),
      ...captured(await printed(copilot, {}, ["help", "config"]), /^ +`(\w+)`/gm),
    ],
  },
];
