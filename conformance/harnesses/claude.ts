import { join } from "node:path";
import { writeFiles } from "../support/files.js";
import { PLATFORM, targetOf } from "./target.js";
import type { Harness } from "./types.js";

export const claude: Harness = {
  target: targetOf("claude"),
  npmPackage: "@anthropic-ai/claude-code",
  program: `@anthropic-ai/claude-code-${PLATFORM}/claude`,
  prepare({ project, home, url }) {
    const state = {
      hasCompletedOnboarding: true,
      customApiKeyResponses: { approved: ["dummy"] },
      projects: { [project]: { hasTrustDialogAccepted: true } },
    };
    writeFiles(home, { ".claude.json": JSON.stringify(state) });
    return {
      ANTHROPIC_BASE_URL: url,
      ANTHROPIC_API_KEY: "dummy",
      ANTHROPIC_MODEL: "claude-sonnet-4-6",
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
      DISABLE_TELEMETRY: "1",
      DISABLE_ERROR_REPORTING: "1",
      DISABLE_AUTOUPDATER: "1",
      MCP_TIMEOUT: "120000",
    };
  },
  promptArgs: (prompt, { home }) => [
    ...["-p", prompt, "--output-format", "stream-json", "--verbose", "--debug-file", join(home, "logs/debug.log")],
    ...["--permission-mode", "default", "--allowedTools", "Bash,Edit,Write,Skill,mcp__local,mcp__remote"],
  ],
  typeCommand: (id, words) => `/${id.replaceAll("/", ":")} ${words}`,
  commandArgs(id, words, site) {
    return this.promptArgs(this.typeCommand(id, words), site);
  },
  terminal: { args: [], ready: /for shortcuts|shift\+tab/ },
  models: { override: "claude-haiku-4-5", sent: "claude-haiku-4-5" },
  calls: {
    shell: (command) => ({ name: "Bash", input: { command } }),
    read: (file_path) => ({ name: "Read", input: { file_path } }),
    write: (file_path, content) => ({ name: "Write", input: { file_path, content } }),
    edit: (file_path, old_string, new_string) => ({ name: "Edit", input: { file_path, old_string, new_string } }),
    skill: (skill) => ({ name: "Skill", input: { skill } }),
    agent: (subagent_type, prompt) => ({
      name: "Agent",
      input: { subagent_type, description: "probe", prompt, run_in_background: false },
    }),
    fetch: (url) => ({ name: "WebFetch", input: { url, prompt: "Read it." } }),
    mcp: (server, tool) => ({ name: `mcp__${server}__${tool}`, input: {} }),
  },
  namesIn({ output }) {
    const init = output.split("\n").find((line) => line.includes('"subtype":"init"')) ?? "{}";
    const { skills = [], agents = [], slash_commands = [] } = JSON.parse(init) as Record<string, string[]>;
    return { skill: skills, agent: agents, command: slash_commands };
  },
  logs: ["logs"],
  complaint: /\[(?:WARN|ERROR)\]/,
  noise: /GUARD_SAYS_NO|Skill listing over budget/,
  toolNames: { read: "Read", grep: "Grep", shell: "Bash" },
};
