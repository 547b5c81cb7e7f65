import type { SettingsFile } from "../settings/judge.js";
import { byType, depending, either, entry, misfitsOf, type MapShape } from "../settings/shape.js";
import { OPENCODE_CONFIGS } from "./formats.js";

const ACTION = "=allow|=ask|=deny";
const THEME_COLOUR = "=primary|=secondary|=accent|=success|=warning|=error|=info";

const permission = either(ACTION, {
  "todowrite question webfetch websearch doom_loop": ACTION,
  "*": either(ACTION, { "*": ACTION }),
});

const agent: MapShape = {
  "model variant prompt description": "string",
  "temperature top_p": "number",
  "steps maxSteps": "count",
  "disable hidden": "boolean",
  mode: "=subagent|=primary|=all",
  tools: { "*": "boolean" },
  options: "map",
  color: (value, at) => (/^#[\da-f]{6}$/i.test(String(value)) ? [] : misfitsOf(THEME_COLOUR, value, at)),
  permission,
};

const typed = byType(
  {
    local: { "command!": ["string"], cwd: "string", environment: { "*": "string" } },
    remote: { "url!": "string", headers: { "*": "string" }, oauth: "false|map" },
  },
  { enabled: "boolean", timeout: "count" },
);

/** With `enabled`, whatever else it holds passes as a mere switch for a server that is defined elsewhere. */
const server = depending((keys) => {
  if (typeof keys.enabled !== "boolean") return typed;
  return ["type", "command", "url"].some((key) => key in keys) ? entry(typed) : "any";
});

const config: MapShape = {
  "$schema shell model small_model default_agent username": "string",
  "snapshot autoshare": "boolean",
  "instructions disabled_providers enabled_providers": ["string"],
  "references reference attachment enterprise": "map",
  "formatter lsp": "boolean|map",
  plugin: ["string|list"],
  subagent_depth: "integer",
  logLevel: "=DEBUG|=INFO|=WARN|=ERROR",
  share: "=manual|=auto|=disabled",
  autoupdate: "boolean|=notify",
  layout: "=auto|=stretch",
  server: { port: "count", "hostname mdnsDomain": "string", mdns: "boolean", cors: ["string"] },
  skills: either("list", { "paths urls": ["string"] }),
  watcher: { ignore: ["string"] },
  tools: { "*": "boolean" },
  tool_output: { "max_lines max_bytes": "count" },
  compaction: { "auto prune": "boolean", "tail_turns preserve_recent_tokens reserved": "integer" },
  experimental: {
    "disable_paste_summary batch_tool openTelemetry continue_loop_on_deny": "boolean",
    primary_tools: ["string"],
    mcp_timeout: "count",
  },
  provider: { "*": { "api name id npm": "string", "env whitelist blacklist": ["string"], "options models": "map" } },
  command: { "*": { "template! description agent model variant": "string", subtask: "boolean" } },
  "agent mode": { "*": agent },
  mcp: { "*": server },
  permission,
};

export const OPENCODE_SETTINGS: SettingsFile[] = [
  {
    paths: OPENCODE_CONFIGS,
    userPaths: ["config.json", "opencode.json", "opencode.jsonc"].map((name) => `.config/opencode/${name}`),
    syntax: "jsonc",
    allowsEmpty: true,
    cost: "start",
    shape: config,
  },
  {
    paths: [".opencode/agents/{path}.md", ".opencode/agent/{path}.md"],
    userPaths: [".config/opencode/agents/{path}.md", ".config/opencode/agent/{path}.md"],
    syntax: "other",
    cost: "start",
    shape: agent,
  },
];
