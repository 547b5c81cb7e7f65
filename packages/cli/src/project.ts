import { statSync } from "node:fs";
import { resolve } from "node:path";
import { homeRefusal, insidePath, realPathOrNothing, type Address } from "@ws/repo";
import { loadUserWorkspace, loadWorkspace, userAddress, type Workspace } from "@ws/workspace";
import { UsageError, type Context } from "./command.js";

/** The workspace that a command is for: the person's own with `--user`, else the one around the current folder. */
export function chosenWorkspace(context: Context): Workspace {
  return context.user ? loadUserWorkspace(context) : loadWorkspace(context.cwd);
}

/** The same, for a command that would otherwise search all of the home folder. */
export function loadProject(context: Context): Workspace {
  const workspace = chosenWorkspace(context);
  if (workspace.isHome) throw homeRefusal();
  return workspace;
}

export function addressFor(context: Context): Address {
  return userAddress(loadUserWorkspace(context));
}

/** The folder that `--at` names, from the workspace's top. */
export function startFolderOf({ cwd }: Context, { root }: Workspace, typed = "."): string {
  const folder = realPathOrNothing(resolve(cwd, typed));
  const at = folder && statSync(folder).isDirectory() ? insidePath(root, folder) : undefined;
  if (at === undefined) throw new UsageError(`${typed} is not a folder inside ${root}. Give --at one that is.`);
  return at;
}
