import { PLATFORM, captures, targetOf } from "./target.js";
import type { Harness } from "./types.js";

// A title saves the request that would ask the model for one.
const run = ["run", "--title", "probe"];

export const opencode: Harness = {
  target: targetOf("opencode"),
  npmPackage: "opencode-ai",
  program: `opencode-${PLATFORM}/bin/opencode`,
  prepare({ url }) {
    const mock = {
      npm: "@ai-sdk/openai-compatible",
      options: { baseURL: `${url}/v1`, apiKey: "dummy" },
      models: { m1: { temperature: true }, m2: { temperature: true } },
    };
    const config = { model: "mock/m1", small_model: "mock/m1", enabled_providers: ["mock"], share: "disabled" };
    return {
      OPENCODE_CONFIG_CONTENT: JSON.stringify({ ...config, provider: { mock } }),
      OPENCODE_DISABLE_AUTOUPDATE: "1",
      OPENCODE_DISABLE_MODELS_FETCH: "1",
      OPENCODE_DISABLE_LSP_DOWNLOAD: "1",
      OPENCODE_DISABLE_DEFAULT_PLUGINS: "1",
      npm_config_offline: "true",
    };
  },
  promptArgs: (prompt) => [...run, prompt],
  typeCommand: (id, words) => `/${id} ${words}`,
  commandArgs: (id, words) => [...run, "--command", id, ...words.split(" ")],
  terminal: { args: [], ready: /Ask anything/ },
  models: { override: "mock/m2", sent: "m2" },
  calls: {
    shell: (command) => ({ name: "bash", input: { command, description: "probe" } }),
    read: (filePath) => ({ name: "read", input: { filePath } }),
    write: (filePath, content) => ({ name: "write", input: { filePath, content } }),
    edit: (filePath, oldString, newString) => ({ name: "edit", input: { filePath, oldString, newString } }),
    skill: (name) => ({ name: "skill", input: { name } }),
    agent: (subagent_type, prompt) => ({ name: "task", input: { subagent_type, description: "probe", prompt } }),
    fetch: (url) => ({ name: "webfetch", input: { url, format: "text" } }),
    mcp: (server, tool) => ({ name: `${server}_${tool}`, input: {} }),
  },
  listing: () => ({ args: ["debug", "config"] }),
  namesIn({ request, listing }) {
    const { agent = {}, command = {} } = JSON.parse(listing) as Record<string, object>;
    return {
      skill: captures(request, /<skill>\s*<name>(.+)<\/name>/g),
      agent: Object.keys(agent),
      command: Object.keys(command),
    };
  },
  logs: [".local/share/opencode/log"],
  complaint: /\b(?:ERROR|WARN)\b/,
  // It finds every skill in Claude Code's folder too, and keeps one of the two.
  noise: /background dependency install failed|duplicate skill name/,
  toolNames: { read: "read", grep: "grep", shell: "bash" },
};
