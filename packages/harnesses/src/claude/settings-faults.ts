import { getAt, isMap, type Fields } from "@ws/repo";

type Rule = [keyPath: string, expected: string, fits: (value: unknown) => boolean];

const PERMISSION_MODES = ["default", "manual", "acceptEdits", "auto", "dontAsk", "plan", "bypassPermissions"];

const isString = (value: unknown): boolean => typeof value === "string";

const isBoolean = (value: unknown): boolean => typeof value === "boolean";

const CLAUDE_RULES: Rule[] = [
  ["model", "a string", isString],
  ["env", "an object", isMap],
  ["permissions", "an object", isMap],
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

export function findClaudeSettingsFault(settings: Fields): string | undefined {
  for (const [keyPath, expected, fits] of CLAUDE_RULES) {
    const value = getAt(settings, keyPath.split("."));
    if (value !== undefined && !fits(value)) return `${keyPath} must be ${expected}`;
  }
  return undefined;
}
