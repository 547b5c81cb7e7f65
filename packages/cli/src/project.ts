import { loadWorkspace, type Workspace } from "@ws/overrides-render/workspace";
import { homeRefusal } from "@ws/repo";
import type { Context } from "./command.js";

/** The workspace around the current folder, for a command that would otherwise search all of the home folder. */
export function loadProject({ cwd }: Context): Workspace {
  const workspace = loadWorkspace(cwd);
  if (workspace.isHome) throw homeRefusal();
  return workspace;
}
