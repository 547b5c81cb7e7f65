import { existsSync, realpathSync } from "node:fs";
import { resolve } from "node:path";
import type { Workspace } from "@ws/overrides-render/workspace";
import { relativePath } from "@ws/repo";
import type { Context } from "../command.js";

/** A path typed from a subfolder, as a path from the workspace's root. A bare name stays as it is. */
export function noteQuery({ cwd }: Context, { root, config }: Workspace, typed: string): string {
  const path = relativePath(root, resolve(realpathSync(cwd), typed));
  return existsSync(resolve(cwd, typed)) && path.startsWith(`${config.vault}/`) ? path : typed;
}
