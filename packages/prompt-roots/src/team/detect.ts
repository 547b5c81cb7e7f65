import { compareText, isMap, isPlainPath } from "@ws/repo";
import type { PromptRootsError } from "../error.js";
import { compareHashes, describeFindings, sortFindings, type Finding, type TextSink } from "../findings.js";
import { formatWarning } from "../notices.js";
import { agentFiles, hashFile, snapshotFiles } from "./hashes.js";
import { SHARED_ROOT_FILES, TEAM_AGENT_GLOBS, WHOLE_FILE, isAgentFile, isSnapshotFile } from "./layout.js";
import { hashMapOf, readBuildLog } from "./log.js";

interface TeamLog {
  teamDir: string;
  generatedAt: string;
  map: Record<string, unknown>;
}

export function compareWithBuildLogs(projectRoot: string): {
  findings: Finding[];
  problems: PromptRootsError[];
  hasLogs: boolean;
} {
  const { logs, problems } = readLogsNewestFirst(projectRoot);
  const findings: Finding[][] = [];
  const compare = (log: TeamLog, present: string[], belongs: (path: string) => boolean): void => {
    // A log names its own paths, so one that leaves the project must never be opened.
    const recorded = Object.keys(log.map).filter((path) => isPlainPath(path) && belongs(path));
    for (const path of new Set([...present, ...recorded])) findings.push(compareFile(projectRoot, path, log));
  };

  for (const log of logs) compare(log, agentFiles(projectRoot, log.teamDir), (path) => isAgentFile(path, log.teamDir));
  for (const path of SHARED_ROOT_FILES) {
    const log = logs.find(({ map }) => Object.hasOwn(map, path));
    if (log) findings.push(compareFile(projectRoot, path, log));
  }
  if (logs[0]) compare(logs[0], snapshotFiles(projectRoot), isSnapshotFile);
  return { findings: sortFindings(findings.flat()), problems, hasLogs: logs.length > 0 };
}

function readLogsNewestFirst(projectRoot: string): { logs: TeamLog[]; problems: PromptRootsError[] } {
  const logs: TeamLog[] = [];
  const problems: PromptRootsError[] = [];
  for (const teamDir of Object.keys(TEAM_AGENT_GLOBS)) {
    try {
      const log = readBuildLog(projectRoot, teamDir);
      const map = hashMapOf(log);
      if (map) logs.push({ teamDir, map, generatedAt: typeof log?.generated_at === "string" ? log.generated_at : "" });
    } catch (error) {
      problems.push(error as PromptRootsError);
    }
  }
  logs.sort((a, b) => compareTimes(b.generatedAt, a.generatedAt) || compareText(b.teamDir, a.teamDir));
  return { logs, problems };
}

/** By instant, since writers spell offsets and fractions differently; by text within one millisecond. */
function compareTimes(a: string, b: string): number {
  return (Date.parse(a) || 0) - (Date.parse(b) || 0) || compareText(a, b);
}

function compareFile(projectRoot: string, path: string, log: TeamLog): Finding[] {
  const whole = { path, part: "file", baseline: "build-log", team: log.teamDir } as const;
  const current = hashFile(projectRoot, path);
  if (!Object.hasOwn(log.map, path)) return current ? [{ ...whole, change: "added" }] : [];
  if (!current) return [{ ...whole, change: "removed" }];
  const recorded = log.map[path];
  if (!isMap(recorded)) return [{ ...whole, change: "changed" }];
  // A recorded value that is not 64 lowercase hex digits equals no real hash, so it counts as a change.
  return compareHashes(recorded, current).map(([id, change]) =>
    id === WHOLE_FILE ? { ...whole, change: "changed" } : { ...whole, part: "region", region: id, change },
  );
}

/** What differs from the teams' build logs, as data. A log that is unreadable or has no hash map is skipped. */
export function findPromptRootChanges(projectRoot: string): Finding[] {
  return compareWithBuildLogs(projectRoot).findings;
}

/** What differs from the teams' build logs, as sorted, unique, escaped lines. */
export function detectPromptRootChanges(projectRoot: string): string[] {
  return describeFindings(findPromptRootChanges(projectRoot));
}

/** Writes the warning block, if there is anything to warn of, and returns what `detectPromptRootChanges` would. */
export function printPromptRootWarnings(projectRoot: string, { stderr }: { stderr: TextSink }): string[] {
  const findings = findPromptRootChanges(projectRoot);
  if (findings.length > 0) stderr.write(formatWarning(findings));
  return describeFindings(findings);
}
