import type { SettingsFile } from "../settings/judge.js";
import { allOf, byType, depending, entry, misfitsOf, refused, type MapShape, type Shape } from "../settings/shape.js";
import { GEMINI_KEYS } from "./setting-keys.js";

const hook = byType({ command: { "command!": "word" }, runtime: {} });

/** A matcher that is no string stops all hooks of its event. */
const event: Shape = (groups, at) => [
  ...misfitsOf(entry([{ matcher: "string" }]), groups, at),
  ...(Array.isArray(groups) ? misfitsOf([entry({ "hooks!": [entry(hook)] })], groups, at) : []),
];

const hooks: Shape = {
  ...allOf(
    event,
    `SessionStart SessionEnd BeforeAgent AfterAgent BeforeTool AfterTool Notification PreCompress BeforeModel
    AfterModel BeforeToolSelection`,
  ),
  "enabled disabled notifications": "any",
  "*": entry(refused("is no event that it knows; its own have names such as BeforeTool and AfterTool")),
};

const serverKeys: MapShape = {
  "command cwd url httpUrl tcp description": "string",
  "args includeTools excludeTools": ["string"],
  "env headers": { "*": "string" },
  type: "=stdio|=sse|=http",
  timeout: "amount",
  trust: "flag",
};

const server = depending((keys) =>
  ["command", "url", "httpUrl", "tcp"].some((key) => key in keys)
    ? serverKeys
    : entry(refused('needs "command", "url" or "httpUrl"')),
);

export const GEMINI_SETTINGS: SettingsFile = {
  paths: [".gemini/settings.json"],
  userPaths: [".gemini/settings.json"],
  syntax: "comments",
  needsPlainUtf8: true,
  cost: "start",
  onlyComplains: true,
  shape: { ...GEMINI_KEYS, hooks, mcpServers: { "*": server } },
};
