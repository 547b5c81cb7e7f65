import { existsSync, realpathSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { isTableRoot } from "@ws/harnesses";
import {
  ELSEWHERE,
  expandHome,
  insidePath,
  isInside,
  mountOf,
  openDisk,
  pathOf,
  readFolderPath,
  realPathSoFar,
  relativePath,
} from "@ws/repo";
import type { Workspace } from "@ws/workspace";
import { UsageError, type Context } from "../command.js";

/** A path typed in any folder, as a path from the workspace's root. */
export function pathInWorkspace({ cwd }: Context, workspace: Workspace, typed: string): string {
  const { root } = workspace;
  if (workspace.isUser) return pathForUser(cwd, workspace, typed);
  const path = insidePath(root, resolve(realpathSync(cwd), typed));
  if (path === undefined) throw new UsageError(`${typed} is outside the workspace, ${root}.`);
  return path || ".";
}

/** The same for a note's file. A bare name stays as it is. */
export function noteQuery({ cwd }: Context, workspace: Workspace, typed: string): string {
  const { root, config } = workspace;
  if (workspace.isUser)
    return existsSync(resolve(cwd, typed)) && /[/\\.]/.test(typed) ? pathForUser(cwd, workspace, typed) : typed;
  const path = relativePath(root, resolve(realpathSync(cwd), typed));
  return existsSync(resolve(cwd, typed)) && (path.startsWith(`${config.vault}/`) || isTableRoot(path)) ? path : typed;
}

/** In a person's own workspace: a real path, or one as its `ws.yaml` has them, such as `.claude/skills` or `vault`. */
export function pathForUser(cwd: string, workspace: Workspace, typed: string): string {
  const disk = openDisk(workspace);
  const plain = readFolderPath(typed);
  if (plain !== undefined && (mountOf(workspace, plain) ?? disk.exists(plain))) return plain;
  const absolute = expandHome(typed, workspace.home ?? "") ?? resolve(cwd, typed);
  // The workspace's own links lead into dotfiles, and a file there goes by the link's name.
  const real = pathOf(workspace, join(realPathSoFar(dirname(absolute)), basename(absolute))) || ".";
  const named = pathOf(workspace, absolute) || ".";
  const vault = disk.resolve(workspace.config.vault);
  if (isInside(real, vault)) return workspace.config.vault + real.slice(vault.length);
  if (!isInside(named, ELSEWHERE)) return named;
  const fromHome = insidePath(workspace.home ?? "", absolute);
  return fromHome !== undefined && mountOf(workspace, fromHome)?.isMoved === false ? fromHome : real;
}
