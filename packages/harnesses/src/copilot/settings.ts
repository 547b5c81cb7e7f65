import type { SettingsFile } from "../settings/judge.js";
import { depending, entry, refused, type Shape } from "../settings/shape.js";

const hook = depending((keys): Shape => {
  const isCommand = (keys.type ?? "command") === "command";
  if (isCommand && !["command", "bash", "powershell", "exec", "windows", "linux", "osx"].some((key) => key in keys))
    return refused('needs "command", "bash" or "powershell"');
  return { type: "=command|=http|=prompt", "command bash powershell cwd": "string", "timeout timeoutSec": "number" };
});

/** It takes both its own flat entries and Claude Code's groups. */
const hooksWith = (one: Shape): Shape => ({ "*": [depending((keys) => ("hooks" in keys ? { hooks: [one] } : one))] });

const server = depending((keys): Shape => {
  if (!("command" in keys || "url" in keys)) return refused('needs "command" or "url"');
  return {
    type: "=local|=stdio|=http|=streamable-http|=sse",
    "command url cwd": "string",
    "args tools": ["string"],
    "env headers": { "*": "string" },
    timeout: "integer",
  };
});

/** It has no hooks that ask a model, which Claude Code has. */
const borrowedHook = depending(({ type }) =>
  type === "prompt" || type === "agent" ? { type: "=command|=http" } : hook,
);

export const COPILOT_SETTINGS: SettingsFile[] = [
  {
    paths: [".github/hooks/{name}.json"],
    userPaths: [".copilot/hooks/{name}.json"],
    syntax: "json",
    cost: "file",
    shape: {
      version: (value, at) => (value === 1 ? [] : [{ at, problem: "must be 1" }]),
      hooks: hooksWith(entry(hook)),
    },
  },
  {
    paths: [".github/copilot/settings.json", ".github/copilot/settings.local.json"],
    syntax: "jsonc",
    allowsEmpty: true,
    cost: "file",
    shape: {
      "disableAllHooks includeCoAuthoredBy respectGitignore": "boolean",
      "companyAnnouncements deniedUrls disabledMcpServers disabledSkills": ["string"],
      "enabledPlugins extraKnownMarketplaces": "map",
      "model effortLevel": "string",
      mergeStrategy: "=rebase|=merge",
      contextTier: "=default|=long_context",
      hooks: hooksWith(hook),
    },
  },
  {
    paths: [".claude/settings.json", ".claude/settings.local.json"],
    syntax: "json",
    allowsEmpty: true,
    cost: "file",
    shape: { hooks: hooksWith(borrowedHook) },
  },
  {
    paths: [".mcp.json", ".github/mcp.json"],
    userPaths: [".copilot/mcp-config.json"],
    syntax: "json",
    cost: "file",
    shape: { mcpServers: { "*": entry(server) } },
  },
];
