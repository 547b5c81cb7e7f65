import { dirname, join } from "node:path";
import { sha256 } from "@ws/repo";
import type { InstalledHook } from "../model/harness.js";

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
