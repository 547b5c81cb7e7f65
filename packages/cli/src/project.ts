import { homeRefusal, type Address } from "@ws/repo";
import { loadUserWorkspace, loadWorkspace, userAddress, type Workspace } from "@ws/workspace";
import type { Context } from "./command.js";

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
