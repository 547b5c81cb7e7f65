import { isMap, listOf } from "@ws/repo";
import { CLAUDE_EVENTS } from "../canon/tools.js";
import type { SettingsFile } from "../settings/judge.js";
import { allOf, byType, depending, entry, misfitsOf, refused, type MapShape, type Shape } from "../settings/shape.js";
import { CLAUDE_KEYS } from "./setting-keys.js";

const hook = byType(
  {
    command: {
      "command!": "string",
      args: ["string"],
      shell: "=bash|=powershell",
      "async asyncRewake": "boolean",
      onFailure: "=continue|=block",
    },
    prompt: { "prompt! model": "string" },
    agent: { "prompt! model": "string" },
    http: { "url!": "string", headers: { "*": "string" }, allowedEnvVars: ["string"] },
    mcp_tool: { "server! tool!": "string", input: "map" },
  },
  { "if statusMessage": "string", timeout: "positive", once: "boolean" },
);

const events: Shape = {
  ...allOf(entry([entry({ matcher: "string", "hooks!": [entry(hook)] })]), CLAUDE_EVENTS),
  // Such a hook may be what holds the file's own allow rules in check, so nothing beside a broken one applies.
  "PreToolUse PermissionRequest": [{ matcher: "string", "hooks!": [hook] }],
  "*": entry(refused("is no event that it knows")),
};

/** What is no object costs the whole file only if it may hold a guard. */
const hooks: Shape = (value, at) =>
  misfitsOf(isMap(value) || listOf(value).some(isMap) ? events : entry("map"), value, at);

const MALFORMED_RULES: [pattern: RegExp, problem: string][] = [
  [/^[^(]*\(.*[^)\s]\s*$|^[^(]*\(\s*$/s, "must end with its closing parenthesis"],
  [/^[a-z]+(?:\(|$)/, "must start with a tool's name in its own spelling, as Bash does"],
  [/^\w+\(\)$/, "must have a pattern in its parentheses, or no parentheses"],
  [/^WebFetch\((?!domain:)https?:/, "must name a domain, as WebFetch(domain:example.com) does"],
];

const rule: Shape = (value, at) => {
  const [, problem] = MALFORMED_RULES.find(([pattern]) => pattern.test(String(value))) ?? [];
  return misfitsOf(problem ? refused(problem) : "string", value, at);
};

const permissions: Shape = {
  "allow ask deny": [entry(rule)],
  additionalDirectories: ["string"],
  defaultMode: "=default|=manual|=acceptEdits|=auto|=dontAsk|=plan|=bypassPermissions",
  "disableAutoMode disableBypassPermissionsMode": "=disable",
  "blockReadsOutsideWorkingDirectories blockWritesOutsideWorkingDirectories": "boolean",
  "denyInsteadOfPrompting webFetchAllowRulesSkipAsk": "boolean",
};

const local: MapShape = { "command!": "word", args: ["string"], env: { "*": "string" } };
const remote: MapShape = { "url!": "string", headers: { "*": "string" } };
const typed = byType(
  { stdio: local, http: remote, "streamable-http": remote, sse: remote, ws: remote },
  { timeout: "number" },
);
const server = depending((keys) => {
  if ("type" in keys) return typed;
  return "url" in keys && !("command" in keys)
    ? refused('needs "type": "http" beside its "url"')
    : { ...local, timeout: "number" };
});

export const CLAUDE_SETTINGS: SettingsFile = {
  paths: [".claude/settings.json", ".claude/settings.local.json"],
  userPaths: [".claude/settings.json"],
  syntax: "json",
  allowsEmpty: true,
  cost: "file",
  shape: { ...CLAUDE_KEYS, permissions, hooks },
};

export const CLAUDE_SERVERS: SettingsFile = {
  paths: [".mcp.json"],
  userPaths: [".claude.json"],
  syntax: "json",
  cost: "file",
  shape: { mcpServers: { "*": entry(server) } },
};
