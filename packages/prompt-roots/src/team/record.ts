import { realpathSync } from "node:fs";
import { join } from "node:path";
import { finding, openDisk, quote, rewriteFile, statOrNothing, unlessFaulty } from "@ws/repo";
import { PromptRootsError } from "../error.js";
import { describeFinding, type Finding, type TextSink } from "../findings.js";
import { formatRebaseline } from "../notices.js";
import { requireInside, requireNoLink, withBaselineLock } from "../safe-write.js";
import { findPromptRootChanges } from "./detect.js";
import { computePromptRootHashes, type PromptRootHashes } from "./hashes.js";
import { BUILD_LOG_KEY, SHARED_ROOT_FILES, TEAM_AGENT_GLOBS, buildLogPath, teamProjectRoot } from "./layout.js";
import { hashMapOf, readBuildLog } from "./log.js";

export interface BuildLogOptions {
  /** What the caller detected before it generated. The new map absorbs it, so it is named in a notice first. */
  findings?: readonly (Finding | string)[];
  /** Where the notice goes. Default: `process.stderr`, since a silent re-baseline would defeat the log. */
  stderr?: TextSink;
}

/**
 * Sets the hash map on `log`, which the caller then writes to `<teamDir>/references/build-log.json`.
 * A run that emitted nothing keeps the old map. Does nothing for an output folder of another layout.
 */
export function addToBuildLog(
  log: object,
  outputDir: string,
  emittedAbsPaths: Iterable<string>,
  options: BuildLogOptions = {},
): void {
  const team = teamProjectRoot(outputDir);
  if (!team) return;
  const emitted = [...emittedAbsPaths];
  const previous = previousMap(team.projectRoot, team.teamDir);
  if (emitted.length === 0 && previous) {
    Object.assign(log, { [BUILD_LOG_KEY]: previous });
    return;
  }
  if (options.findings?.length) (options.stderr ?? process.stderr).write(formatRebaseline(options.findings));
  Object.assign(log, { [BUILD_LOG_KEY]: computePromptRootHashes(team.projectRoot, team.teamDir, emitted, previous) });
}

function previousMap(projectRoot: string, teamDir: string): Record<string, unknown> | undefined {
  try {
    return hashMapOf(readBuildLog(projectRoot, teamDir));
  } catch {
    // The caller is about to replace the damaged log.
    return undefined;
  }
}

export interface RecordTeamOptions {
  /** The time to put in `generated_at`. Default: the clock's. */
  now?: Date;
}

export interface RecordedTeam {
  /** Project-relative path of the build log. */
  log: string;
  hashes: PromptRootHashes;
  /** The findings that the new map has absorbed. */
  accepted: Finding[];
  remaining: Finding[];
}

/** Records a team's files as they are now, and every shared file, in its build log. The log's other keys are kept. */
export function recordTeam(outputDir: string, options: RecordTeamOptions = {}): RecordedTeam {
  const team = teamProjectRoot(outputDir);
  if (!team || !statOrNothing(outputDir)?.isDirectory()) {
    const folders = Object.keys(TEAM_AGENT_GLOBS).join(", ");
    throw new PromptRootsError(finding("not-a-team-folder", { outputDir: quote(outputDir), folders }));
  }
  const root = realpathSync(team.projectRoot);
  const path = buildLogPath(team.teamDir);
  return withBaselineLock(root, () => {
    requireInside(root, path);
    requireNoLink(root, path);
    const disk = openDisk(root);
    // Read here too, so that the write finds the log as it was.
    unlessFaulty(() => disk.read(path));
    const log = readBuildLog(root, team.teamDir);
    const before = findPromptRootChanges(root);
    const hashes = computePromptRootHashes(
      root,
      team.teamDir,
      SHARED_ROOT_FILES.map((file) => join(root, file)),
    );
    // A newer log also overrules other teams' logs, so findings are a reason to write even the same map.
    if (before.length > 0 || JSON.stringify(hashMapOf(log)) !== JSON.stringify(hashes)) {
      const generatedAt = (options.now ?? new Date()).toISOString();
      rewriteFile(
        disk,
        path,
        `${JSON.stringify({ ...log, generated_at: generatedAt, [BUILD_LOG_KEY]: hashes }, null, 2)}\n`,
      );
    }
    const remaining = findPromptRootChanges(root);
    const left = new Set(remaining.map(describeFinding));
    return { log: path, hashes, accepted: before.filter((finding) => !left.has(describeFinding(finding))), remaining };
  });
}
