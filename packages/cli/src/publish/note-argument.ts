import { existsSync, realpathSync } from "node:fs";
import { relative, resolve, sep } from "node:path";
import type { Workspace } from "@ws/overrides-render/workspace";
import type { Context } from "../command.js";

/** A path typed from a subfolder, as a path from the workspace's root. A bare name stays as it is. */
export function noteQuery({ cwd }: Context, { root, config }: Workspace, typed: string): string {
  const path = relative(root, resolve(realpathSync(cwd), typed))
    .split(sep)
    .join("/");
  return existsSync(resolve(cwd, typed)) && path.startsWith(`${config.vault}/`) ? path : typed;
}
