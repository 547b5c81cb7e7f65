import { basename, dirname, resolve } from "node:path";
import { isPlainPath } from "@ws/repo";

/** Instruction files that several teams may write to. Hashed per region. */
export const SHARED_ROOT_FILES: readonly string[] = [
  ".github/copilot-instructions.md",
  "AGENTS.md",
  ".goosehints",
  "CLAUDE.md",
  ".claude/CLAUDE.md",
];

/** Folders whose files are all hashed whole, whoever wrote them. */
export const SNAPSHOT_DIRS: readonly string[] = [".github/instructions", ".github/prompts"];

/** Each team folder, and the agent files directly inside it. */
export const TEAM_AGENT_GLOBS: Readonly<Record<string, string>> = {
  ".claude/agents": "*.md",
  ".goose/recipes": "*.yaml",
  ".github/agents": "*.agent.md",
  ".codex/agents": "*.toml",
};

/** Everything that a build log can cover, as globs. */
export const PROMPT_ROOTS: readonly string[] = [
  ...SHARED_ROOT_FILES,
  ...SNAPSHOT_DIRS.map((folder) => `${folder}/**`),
  ...Object.entries(TEAM_AGENT_GLOBS).map(([folder, glob]) => `${folder}/${glob}`),
];

/** The key of the hash map in `build-log.json`. */
export const BUILD_LOG_KEY = "prompt_root_hashes";

/** The id under which a file without usable fences is hashed. */
export const WHOLE_FILE = "*";

export function isAgentFile(path: string, teamDir: string): boolean {
  const suffix = Object.hasOwn(TEAM_AGENT_GLOBS, teamDir) ? TEAM_AGENT_GLOBS[teamDir]?.slice(1) : undefined;
  return (
    suffix !== undefined &&
    path.startsWith(`${teamDir}/`) &&
    !path.includes("/", teamDir.length + 1) &&
    path.endsWith(suffix)
  );
}

export function isSnapshotFile(path: string): boolean {
  return SNAPSHOT_DIRS.some((folder) => path.startsWith(`${folder}/`));
}

/** Whether a build log can cover this project-relative POSIX path. For the workspace's wider set, see `readersOf`. */
export function isPromptRoot(path: string): boolean {
  if (!isPlainPath(path)) return false;
  return (
    SHARED_ROOT_FILES.includes(path) ||
    isSnapshotFile(path) ||
    Object.keys(TEAM_AGENT_GLOBS).some((teamDir) => isAgentFile(path, teamDir))
  );
}

/** Where a team's output folder sits in its project. */
export interface TeamLocation {
  /** Absolute. */
  projectRoot: string;
  /** A key of `TEAM_AGENT_GLOBS`. */
  teamDir: string;
}

/** Splits a team's output folder into project and team, or gives `null` for another layout. */
export function teamProjectRoot(outputDir: string): TeamLocation | null {
  const folder = resolve(outputDir);
  const teamDir = `${basename(dirname(folder))}/${basename(folder)}`;
  return Object.hasOwn(TEAM_AGENT_GLOBS, teamDir) ? { projectRoot: dirname(dirname(folder)), teamDir } : null;
}

export function buildLogPath(teamDir: string): string {
  return `${teamDir}/references/build-log.json`;
}

/** A build log sits among the agents, but no harness loads it, and every build rewrites it. */
export function isBuildLog(path: string): boolean {
  return path.endsWith(".json") && Object.keys(TEAM_AGENT_GLOBS).some((teamDir) => path === buildLogPath(teamDir));
}
