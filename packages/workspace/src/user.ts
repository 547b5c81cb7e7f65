import { join } from "node:path";
import { configDir, stateDir } from "@ws/appdata";
import { RULE_TEXT_PATH, harnessMounts, templateFolder } from "@ws/harnesses";
import { RUNNER_FOLDER } from "@ws/hook-runner";
import { ELSEWHERE, absoluteOf, homeFolder, isInside, mountOf, realPathSoFar, withTilde, type Address } from "@ws/repo";
import { readWorkspace, type Workspace } from "./load.js";

export interface UserOptions {
  /** Its variables move the folders. Default: `process.env`. */
  env?: Readonly<Record<string, string | undefined>>;
  /** Default: the user's home folder. */
  home?: string;
}

/**
 * A person's own workspace: `ws.yaml` and the vault in ws's config folder. Its outputs go to the harnesses' user-level
 * folders, under their usual paths from the home folder, and its state to ws's state folder. Creates nothing.
 */
export function loadUserWorkspace({ env = process.env, home = homeFolder(env) }: UserOptions = {}): Workspace {
  const state = realPathSoFar(join(stateDir("ws", { env, home }), "user"));
  const own = [
    { path: ".ws", at: join(state, "record") },
    // Harnesses use these two, also after ws has left.
    { path: templateFolder(RULE_TEXT_PATH), at: join(state, "rules") },
    { path: RUNNER_FOLDER, at: join(state, "runner") },
  ];
  return readWorkspace({
    root: realPathSoFar(configDir("ws", { env, home })),
    isUser: true,
    mounts: [...own, ...harnessMounts(env, home)],
    home: realPathSoFar(home),
  });
}

/** A path of the workspace as a person should see it. For their own workspace that is the real one, from `~`. */
export function showPath({ root, mounts, home }: Workspace, path: string): string {
  return home === undefined ? path : withTilde(absoluteOf({ root, mounts }, path), home);
}

/** For a person's own workspace, advice needs `--user`, and paths need the real folders. */
export function userAddress(workspace: Workspace): Address {
  return {
    ws: (command) => `ws ${command} --user`,
    path: (text) => (mountOf(workspace, text) || isInside(text, ELSEWHERE) ? showPath(workspace, text) : text),
  };
}
