import { existsSync, realpathSync } from "node:fs";
import { resolve } from "node:path";
import { isTableRoot } from "@ws/harnesses";
import type { Workspace } from "@ws/overrides-render/workspace";
import { insidePath, relativePath } from "@ws/repo";
import { UsageError, type Context } from "../command.js";

/** A path typed in any folder, as a path from the workspace's root. */
export function pathInWorkspace({ cwd }: Context, { root }: Workspace, typed: string): string {
  const path = insidePath(root, resolve(realpathSync(cwd), typed));
  if (path === undefined) throw new UsageError(`${typed} is outside the workspace, ${root}.`);
  return path || ".";
}

/** The same for a note's file. A bare name stays as it is. */
export function noteQuery({ cwd }: Context, { root, config }: Workspace, typed: string): string {
  const path = relativePath(root, resolve(realpathSync(cwd), typed));
  return existsSync(resolve(cwd, typed)) && (path.startsWith(`${config.vault}/`) || isTableRoot(path)) ? path : typed;
}
