// What ws says that a harness rejects, against what the program does.
import { fileURLToPath } from "node:url";
import { findRejections, type Rejection } from "@ws/harnesses";
import { reportLoads } from "@ws/loads";
import { emptyTree, once, unique, type Fields } from "@ws/repo";
import { loadWorkspace, openProject } from "@ws/workspace";
import { describe, expect, test } from "vitest";
import { claude } from "./harnesses/claude.js";
import { codex } from "./harnesses/codex.js";
import { copilot } from "./harnesses/copilot.js";
import { geminiCli } from "./harnesses/gemini-cli.js";
import { opencode } from "./harnesses/opencode.js";
import type { Harness } from "./harnesses/types.js";
import type { Files } from "./support/files.js";
import { JUDGES, printed } from "./support/judges.js";
import { runSession } from "./support/session.js";

/** The faults that ws finds in these files for one harness. */
function faultsFor({ target }: Harness, files: Files): Rejection[] {
  const tree = emptyTree().with(new Map(Object.entries(files).map(([path, text]) => [path, Buffer.from(text)])));
  return findRejections(target, openProject(undefined, [target]).view(".", tree));
}

const VALUES = [true, "text", 1.5, ["text"], {}];

describe.each(JUDGES.map((judge) => [judge.harness.target.id, judge] as const))("%s", (_id, judge) => {
  const keys = once(judge.keys);

  test.concurrent.for((judge.values ?? VALUES).map((value) => [JSON.stringify(value), value] as const))(
    "refuses the same settings as ws when each is %s",
    async ([, value]) => {
      const all = unique(await keys());
      const [byProgram, byWs] = [[] as string[], [] as string[]];
      while (all.length > 0) {
        const tried = all.splice(0, judge.perRun);
        const files = { [judge.path]: judge.write(Object.fromEntries(tried.map((key) => [key, value]))) };
        byProgram.push(...judge.refusedIn(await printed(judge.harness, files, judge.args), tried));
        byWs.push(...faultsFor(judge.harness, files).map(({ at }) => String(at[0])));
      }
      expect(byProgram.length).toBeGreaterThan(3);
      expect(unique(byWs).sort()).toEqual(unique(byProgram).sort());
    },
  );
});

const touch = (name: string, more = {}): Fields => ({ type: "command", command: `touch out/${name}`, ...more });
const odd = (more = {}): Fields => ({ hooks: [touch("odd", more)] });
const server = { command: "node", args: [fileURLToPath(new URL("fixtures/mcp.mjs", import.meta.url)), "--stdio"] };

/** A sound start hook, with further entries for that event, further events, and further keys. */
const settings = (entries: unknown[], events = {}, keys = {}): string =>
  JSON.stringify({ ...keys, hooks: { SessionStart: [{ hooks: [touch("sound")] }, ...entries], ...events } });

const CLAUDE = ".claude/settings.json";
const [CODEX, GEMINI, COPILOT] = [".codex/hooks.json", ".gemini/settings.json", ".github/hooks/a.json"];
const flat = (entries: unknown[], keys = {}): string =>
  JSON.stringify({ version: 1, hooks: { sessionStart: [touch("sound"), ...entries] }, ...keys });
const servers = (oddOne: Fields): string => JSON.stringify({ mcpServers: { sound: server, odd: oddOne } });
const opencodeServers = (oddOne: Fields): string =>
  JSON.stringify({ mcp: { sound: { type: "local", command: [server.command, ...server.args] }, odd: oddOne } });

/** Each has a part called `sound`, and may have one called `odd`. */
const CASES: [harness: Harness, title: string, files: Files, cost: Rejection["cost"] | "nothing"][] = [
  [
    claude,
    "an unknown key, and a wrong theme",
    { [CLAUDE]: settings([odd()], {}, { unknown: 1, theme: 4 }) },
    "nothing",
  ],
  [claude, "a comment", { [CLAUDE]: `// Ours\n${settings([])}` }, "file"],
  [claude, "a flag in quotes", { [CLAUDE]: settings([], {}, { includeCoAuthoredBy: "false" }) }, "file"],
  [claude, "an unknown mode", { [CLAUDE]: settings([], {}, { permissions: { defaultMode: "accept-edits" } }) }, "file"],
  [
    claude,
    "a wrong value in the sandbox",
    { [CLAUDE]: settings([], {}, { sandbox: { network: { allowedDomains: "x" } } }) },
    "file",
  ],
  [claude, "a guard with no wrapper", { [CLAUDE]: settings([], { PreToolUse: [touch("guard")] }) }, "file"],
  [claude, "a guard with a timeout of 0", { [CLAUDE]: settings([], { PreToolUse: [odd({ timeout: 0 })] }) }, "file"],
  [claude, "another hook with no wrapper", { [CLAUDE]: settings([touch("odd")]) }, "entry"],
  [claude, "an unknown event", { [CLAUDE]: settings([], { sessionStart: [odd()] }) }, "entry"],
  [claude, "a server with a url and no type", { ".mcp.json": servers({ url: "http://127.0.0.1:9" }) }, "entry"],
  [
    claude,
    "a server with a number in its environment",
    { ".mcp.json": servers({ ...server, env: { A: 1 } }) },
    "entry",
  ],
  [codex, "an unknown key", { [CODEX]: settings([odd()]), ".codex/config.toml": "unknown = 1\n" }, "nothing"],
  [codex, "a timeout in quotes", { [CODEX]: settings([odd({ timeout: "30" })]) }, "file"],
  [
    codex,
    "an unknown sandbox",
    { [CODEX]: settings([]), ".codex/config.toml": 'sandbox_mode = "readonly"\n' },
    "start",
  ],
  [
    codex,
    "a missing instruction file",
    { [CODEX]: settings([]), ".codex/config.toml": 'model_instructions_file = "gone.md"\n' },
    "start",
  ],
  [
    geminiCli,
    "a comment, and a timeout in quotes",
    { [GEMINI]: `// Ours\n${settings([odd({ timeout: "3000" })])}` },
    "nothing",
  ],
  [geminiCli, "a trailing comma", { [GEMINI]: settings([]).replace(/\}$/, ",}") }, "start"],
  [
    geminiCli,
    "a type in capitals, and Claude Code's event",
    { [GEMINI]: settings([odd({ type: "Command" })], { UserPromptSubmit: [odd()] }) },
    "entry",
  ],
  [
    copilot,
    "an unknown event",
    { [COPILOT]: flat([touch("odd")]).replace('"hooks":{', '"hooks":{"other":[],') },
    "nothing",
  ],
  [copilot, "a comment", { [COPILOT]: `// Ours\n${flat([touch("odd")])}` }, "file"],
  [copilot, "another version", { [COPILOT]: flat([], { version: 2 }) }, "file"],
  [copilot, "a timeout in quotes", { [COPILOT]: flat([touch("odd", { timeoutSec: "3" })]) }, "entry"],
  [copilot, "a timeout in quotes in Claude Code's file", { [CLAUDE]: settings([odd({ timeout: "3" })]) }, "file"],
  [
    copilot,
    "a prompt hook in Claude Code's file",
    { [CLAUDE]: settings([odd()], { Stop: [{ hooks: [{ type: "prompt", prompt: "Done?" }] }] }) },
    "file",
  ],
  [copilot, "a server whose arguments are no list", { ".mcp.json": servers({ ...server, args: "x" }) }, "entry"],
  [
    opencode,
    "a sound server",
    { "opencode.json": opencodeServers({ type: "local", command: [server.command, ...server.args] }) },
    "nothing",
  ],
  [
    opencode,
    "a command that is a string",
    { "opencode.json": opencodeServers({ type: "local", command: "node" }) },
    "start",
  ],
  [
    opencode,
    "the same, switched on",
    { "opencode.json": opencodeServers({ type: "local", command: "node", enabled: true }) },
    "entry",
  ],
  [
    opencode,
    "an agent with Claude Code's tools",
    {
      "opencode.json": opencodeServers({ enabled: false }),
      ".opencode/agents/a.md": "---\ndescription: A\ntools: Read, Grep\n---\nA\n",
    },
    "start",
  ],
];

test.concurrent.for(CASES.map(([harness, title, ...rest]) => [harness.target.id, title, harness, ...rest] as const))(
  "%s: what it loses for %s is what ws says",
  async ([id, , harness, files, cost]) => {
    let modelled: string[] = [];
    const { requests, out, output } = await runSession(harness, {
      label: "rejected",
      files: () => files,
      skipsPublish: true,
      mayFail: true,
      beforeStart({ project }) {
        const report = reportLoads(loadWorkspace(project), { only: [id] });
        modelled = report.ok ? report.loads.flatMap(({ name }) => /sound|odd/.exec(name) ?? []) : [];
      },
    });
    // Claude Code tells of its servers at the start, and offers their tools later.
    const offered = [...requests.flatMap(({ tools }) => tools), ...(output.match(/"mcp_servers":\[.*?\]/) ?? [])].join(
      " ",
    );
    const arrived = ["odd", "sound"].filter((name) => name in out || new RegExp(`(?:\\b|_)${name}["_-]`).test(offered));
    expect(unique(faultsFor(harness, files).map((fault) => fault.cost))).toEqual(cost === "nothing" ? [] : [cost]);
    expect({ arrived, starts: requests.length > 0 }).toEqual({
      arrived: { nothing: ["odd", "sound"], entry: ["sound"] }[cost as string] ?? [],
      starts: cost !== "start",
    });
    expect(modelled.sort()).toEqual(arrived);
  },
);
