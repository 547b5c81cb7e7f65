import { hasCrlf, makeFolder, pathProblem, resolveInside } from "@ws/repo";
import { SentinelError } from "../error.js";
import { SENTINEL_PATH, writeSentinel } from "../sentinel.js";
import { linkAt, readState, replaceState, statAt } from "./disk.js";
import { readRecord, type AppliedTemplate } from "./record.js";
import { resolveSource } from "./source.js";

/** What goes into the sentinel. */
export interface CompleteOptions {
  /** Recorded as `ws_version`. */
  wsVersion: string;
  /** Default: the present time. */
  now?: Date;
}

/**
 * The last step of any init: git-ignores the sentinel and writes it. `override` is true when the workspace has a
 * template's record, so this also restores the sentinel in a fresh clone.
 */
export function completeInit(workspace: string, { wsVersion, now = new Date() }: CompleteOptions): void {
  const record = readRecord(workspace);
  // A file of its own, so that a template's root .gitignore stays as the admin wrote it.
  if (missingLines(workspace, ".gitignore", [SENTINEL_PATH]).length > 0) {
    ignoreInGit(workspace, ".claude/.gitignore", ["/init-complete"]);
  }
  writeSentinel(workspace, {
    completed_at: now.toISOString(),
    ws_version: wsVersion,
    override: String(record !== undefined),
    ...(record && templateFields(workspace, record)),
  });
}

export function templateFields(workspace: string, applied: AppliedTemplate): Record<string, string> {
  return { template_source: resolveSource(applied, workspace).source, template_sha: applied.sha };
}

/**
 * Appends the missing `patterns` to the ignore file at `path`, in its own line endings. Returns those that it could
 * not add, because git would not read the file (a link, a folder or UTF-16).
 */
export function ignoreInGit(workspace: string, path: string, patterns: readonly string[]): string[] {
  const folder = resolveInside(path.slice(0, path.lastIndexOf("/") + 1), (step) => linkAt(workspace, step));
  if (folder === undefined || pathProblem(path)) {
    throw new SentinelError("unsafe-path", `${path} leaves the workspace, and ws does not write there.`);
  }
  const missing = missingLines(workspace, path, patterns);
  const found = readState(workspace, path);
  const old = found?.content ?? Buffer.alloc(0);
  if (missing.length === 0 || statAt(workspace, path)?.isFile() === false || old.includes(0)) return missing;
  const lines = [...(old.length === 0 || old.at(-1) === 0x0a ? [] : [""]), ...missing, ""];
  const content = Buffer.concat([old, Buffer.from(lines.join(hasCrlf(old) ? "\r\n" : "\n"))]);
  makeFolder(workspace);
  replaceState(workspace, path, found, { executable: false, ...found, link: false, content }, true);
  return [];
}

function missingLines(workspace: string, path: string, patterns: readonly string[]): string[] {
  const bare = (line: string): string => line.trim().replace(/^\//, "");
  const present = new Set(readState(workspace, path)?.content.toString().split("\n").map(bare));
  return patterns.filter((pattern) => !present.has(bare(pattern)));
}
