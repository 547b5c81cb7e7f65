import { isObject } from "../files.js";

// Only faults that make a harness drop the whole file. Harnesses gain keys often, so unknown ones pass where they can.

type Settings = Record<string, unknown>;
type Rule = [keyPath: string, expected: string, fits: (value: unknown) => boolean];

const PERMISSION_MODES = ["default", "manual", "acceptEdits", "auto", "dontAsk", "plan", "bypassPermissions"];

const isString = (value: unknown): boolean => typeof value === "string";
const isBoolean = (value: unknown): boolean => typeof value === "boolean";

const CLAUDE_RULES: Rule[] = [
  ["model", "a string", isString],
  ["env", "an object", isObject],
  ["permissions", "an object", isObject],
  ["permissions.allow", "a list", Array.isArray],
  ["permissions.ask", "a list", Array.isArray],
  ["permissions.deny", "a list", Array.isArray],
  ["permissions.additionalDirectories", "a list", Array.isArray],
  [
    "permissions.defaultMode",
    `one of ${PERMISSION_MODES.join(", ")}`,
    (mode) => PERMISSION_MODES.includes(String(mode)),
  ],
  ["permissions.disableBypassPermissionsMode", '"disable"', (value) => value === "disable"],
  ["permissions.disableAutoMode", '"disable"', (value) => value === "disable"],
  ["permissions.blockReadsOutsideWorkingDirectories", "true or false", isBoolean],
  ["permissions.blockWritesOutsideWorkingDirectories", "true or false", isBoolean],
];

export function findClaudeSettingsFault(settings: Settings): string | undefined {
  for (const [keyPath, expected, fits] of CLAUDE_RULES) {
    const value = keyPath
      .split(".")
      .reduce<unknown>((parent, key) => (isObject(parent) ? parent[key] : undefined), settings);
    if (value !== undefined && !fits(value)) return `${keyPath} must be ${expected}`;
  }
  return undefined;
}

const CODEX_HOOK_TYPES = ["command", "mcp_tool", "prompt", "agent"];

export function findCodexHooksFault(file: Settings): string | undefined {
  const unknownKey = Object.keys(file).find((key) => key !== "hooks" && key !== "description");
  if (unknownKey !== undefined) return `the top-level key ${JSON.stringify(unknownKey)} is not allowed`;
  if (file.hooks === undefined) return undefined;
  if (!isObject(file.hooks)) return "hooks must be an object";
  for (const [event, groups] of Object.entries(file.hooks)) {
    const entries: unknown[] = [groups].flat().flatMap((group) => (isObject(group) ? (group.hooks ?? []) : []));
    if (entries.some((entry) => !isObject(entry) || !CODEX_HOOK_TYPES.includes(String(entry.type)))) {
      return `the type of each ${event} hook must be command or mcp_tool`;
    }
  }
  return undefined;
}
