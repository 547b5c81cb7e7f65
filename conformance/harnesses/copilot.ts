import { writeFiles } from "../support/files.js";
import { captures, targetOf } from "./target.js";
import type { Harness } from "./types.js";

export const copilot: Harness = {
  target: targetOf("copilot"),
  npmPackage: "@github/copilot",
  program: ".bin/copilot",
  prepare({ project, home, url }) {
    writeFiles(home, { ".copilot/config.json": JSON.stringify({ trustedFolders: [project] }) });
    return {
      COPILOT_OFFLINE: "true",
      COPILOT_AUTO_UPDATE: "false",
      COPILOT_PROVIDER_BASE_URL: `${url}/v1`,
      COPILOT_PROVIDER_API_KEY: "dummy",
      COPILOT_MODEL: "m1",
    };
  },
  promptArgs: (prompt) => ["-p", prompt, "--allow-all-tools"],
  typeCommand: (id, words) => `/${id.replaceAll("/", "-")} ${words}`,
  terminal: { args: [], ready: /\/ commands/ },
  models: { override: "m2", sent: "m2" },
  calls: {
    shell: (command) => ({ name: "bash", input: { command, description: "probe" } }),
    read: (path) => ({ name: "view", input: { path } }),
    write: (path, file_text) => ({ name: "create", input: { path, file_text } }),
    edit: (path, old_str, new_str) => ({ name: "edit", input: { path, old_str, new_str } }),
    skill: (skill) => ({ name: "skill", input: { skill } }),
    agent: (agent_type, prompt) => ({
      name: "task",
      input: { agent_type, name: "probe", description: "probe", prompt, mode: "sync" },
    }),
    fetch: (url) => ({ name: "web_fetch", input: { url } }),
    mcp: (server, tool) => ({ name: `${server}-${tool}`, input: {} }),
  },
  listing: () => ({ args: ["skill", "list", "--json"] }),
  namesIn({ request, listing }) {
    const skills = (JSON.parse(listing) as { name: string }[]).map(({ name }) => name);
    return { skill: skills, agent: captures(request, /^- \*\*(.+?)\*\*: /gm), command: skills };
  },
  logs: [".copilot/logs"],
  complaint: /\[(?:WARNING|WARN|ERROR)\]/,
  // It also parses Claude Code's agents, whose keys it does not know, before its own copies hide them.
  noise:
    /built-in catalog|managed hooks|session host|in prompt mode|tls_certs|SessionClient|\.claude\/agents\/.*unknown field/,
  toolNames: { read: "view", grep: "grep", shell: "bash" },
};
