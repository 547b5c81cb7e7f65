import { createHash } from "node:crypto";
import { appendFileSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { writeFiles } from "../support/files.js";
import type { Call } from "../support/protocols.js";
import { captures, targetOf } from "./target.js";
import type { Harness } from "./types.js";

/** Its default model reaches most tools from a script. */
const scripted = (tool: string, input: unknown): Call => ({
  name: "exec",
  input: `text(await tools.${tool}(${JSON.stringify(input)}));`,
});
const shell = (cmd: string): Call => scripted("exec_command", { cmd, login: false, yield_time_ms: 30_000 });
const patch = (change: string): Call => scripted("apply_patch", `*** Begin Patch\n${change}\n*** End Patch\n`);

// Stands for the approval that a person gives each hook with /hooks.
const approveHooks = "--dangerously-bypass-hook-trust";

interface HooksFile {
  hooks: { SessionStart: { hooks: { command: string; timeout?: number }[] }[] };
}

/** The tables that /hooks adds to `config.toml`, for start hooks without a matcher. */
function approvalsOf(path: string): string[] {
  if (!existsSync(path)) return [];
  return (JSON.parse(readFileSync(path, "utf8")) as HooksFile).hooks.SessionStart.flatMap(({ hooks }, group) =>
    hooks.map(({ command, timeout = 600 }, index) => {
      const entry = { event_name: "session_start", hooks: [{ async: false, command, timeout, type: "command" }] };
      const hash = createHash("sha256").update(JSON.stringify(entry)).digest("hex");
      return `\n[hooks.state."${path}:session_start:${group}:${index}"]\ntrusted_hash = "sha256:${hash}"\n`;
    }),
  );
}

export const codex: Harness = {
  target: targetOf("codex"),
  npmPackage: "@openai/codex",
  program: ".bin/codex",
  prepare({ project, home, url }) {
    const config = `model_provider = "mock"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false

[model_providers.mock]
name = "mock"
base_url = "${url}/v1"
wire_api = "responses"
env_key = "MOCK_API_KEY"
request_max_retries = 0
stream_max_retries = 0

[projects.${JSON.stringify(project)}]
trust_level = "trusted"
`;
    writeFiles(home, { ".codex/config.toml": config });
    return { MOCK_API_KEY: "dummy" };
  },
  approveStartHooks({ project, home }) {
    const approvals = [project, home].flatMap((folder) => approvalsOf(join(folder, ".codex/hooks.json")));
    appendFileSync(join(home, ".codex/config.toml"), approvals.join(""));
  },
  promptArgs: (prompt) => ["exec", "--json", "--sandbox", "workspace-write", approveHooks, prompt],
  typeCommand: (id, words) => `$${id.replaceAll("/", "-")} ${words}`,
  commandArgs(id, words, site) {
    return this.promptArgs(this.typeCommand(id, words), site);
  },
  terminal: { args: [approveHooks], ready: /for shortcuts|context left/ },
  models: { override: "gpt-5.4", sent: "gpt-5.4" },
  calls: {
    shell,
    write: (path, text) => patch(`*** Add File: ${path}\n+${text}`),
    edit: (path, from, to) => patch(`*** Update File: ${path}\n@@\n-${from}\n+${to}`),
    // The model is given a skill's path, and reads the file itself.
    skill: (name) => shell(`cat .codex/skills/${name}/SKILL.md`),
    agent: (agent_type, message) => ({
      namespace: "collaboration",
      name: "spawn_agent",
      input: { task_name: message.toLowerCase().replace(/\W/g, "_"), message, agent_type, fork_turns: "none" },
    }),
    mcp: (server, tool) => scripted(`mcp__${server}__${tool}`, {}),
  },
  detachedAgents: true,
  // It puts the text of each skill that a prompt names into the request.
  listing: (names) => ({ args: ["exec", names.map((name) => `$${name}`).join(" ")] }),
  namesIn: ({ request, listing }) => ({
    skill: captures(request, /^- (.+?): \(file: /gm),
    agent: captures(request, /^(.+): \{$/gm),
    command: captures(listing, /<skill>\s*<name>(.+)<\/name>/g),
  }),
  logs: [],
  complaint: /"type":"error"|\b(?:ERROR|WARN)\b/,
  noise: /bypass-hook-trust|blocked by PreToolUse/,
  toolNames: { shell: "exec" },
};
