import { dirname, join } from "node:path";
import { isMap, sha256, type Fields } from "@ws/repo";
import type { InstalledHook } from "../model/harness.js";

const CODEX_HOOK_TYPES = ["command", "mcp_tool", "prompt", "agent"];

export function findCodexHooksFault(file: Fields): string | undefined {
  const unknownKey = Object.keys(file).find((key) => key !== "hooks" && key !== "description");
  if (unknownKey !== undefined) return `the top-level key ${JSON.stringify(unknownKey)} is not allowed`;
  if (file.hooks === undefined) return undefined;
  if (!isMap(file.hooks)) return "hooks must be an object";
  for (const [event, groups] of Object.entries(file.hooks)) {
    const entries: unknown[] = [groups].flat().flatMap((group) => (isMap(group) ? (group.hooks ?? []) : []));
    if (entries.some((entry) => !isMap(entry) || !CODEX_HOOK_TYPES.includes(String(entry.type)))) {
      return `the type of each ${event} hook must be command or mcp_tool`;
    }
  }
  return undefined;
}

/** Codex skips a hook without a word unless the user has approved that very entry, and has left it switched on. */
export function isApproved(
  hooksFile: string,
  { command, entry, position }: InstalledHook,
  readText: (path: string) => string | undefined,
): boolean {
  const { async = false, statusMessage, timeout = 600 } = entry;
  // Codex hashes these keys, sorted.
  const identity = {
    event_name: "session_start",
    hooks: [{ async, command, statusMessage, timeout, type: "command" }],
  };
  const config = readText(join(dirname(hooksFile), "config.toml")) ?? "";
  const header = `[hooks.state.${JSON.stringify(`${hooksFile}:session_start:${position}`)}]`;
  const table = config.split(/^[ \t]*(?=\[)/m).find((text) => text.startsWith(header)) ?? "";
  const trusted = /^\s*trusted_hash\s*=\s*["']sha256:(\w+)/m.exec(table)?.[1];
  return trusted === sha256(JSON.stringify(identity)) && !/^\s*enabled\s*=\s*false/m.test(table);
}
