import { placeForUser, type Target } from "@ws/harnesses";
import type { Mount } from "@ws/repo";
import type { Workspace } from "../load.js";

/** Somewhere that outputs go. */
export interface Destination {
  /** The folder that the outputs' paths start from. It must exist. */
  root: string;
  /** The folder whose `.ws/` holds the record, the lock and the backups. It must exist. */
  stateRoot: string;
  /** A target as it is laid out here: its paths, and whose files it reads. */
  place: (target: Target) => Target;
  /** What lies elsewhere than below the two roots. */
  mounts?: readonly Mount[];
  /** An output may be a symbolic link. Default: true. */
  canLink?: boolean;
  /** Tells the commands of hooks that are there without a record, and count as ws's own all the same. */
  takesOver?: (command: string) => boolean;
  /** The outputs in folders that are not mounted now count too, as when a harness had another home. */
  includesAway?: boolean;
}

/** The workspace's own folder, where every target has its usual paths. */
export function projectDestination({ root }: Workspace): Destination {
  return { root, stateRoot: root, place: (target) => target };
}

/** The harnesses' own folders, for the workspace of `loadUserWorkspace`. */
export function userDestination({ root, mounts = [] }: Workspace): Destination {
  return { root, stateRoot: root, mounts, canLink: false, place: (target) => placeForUser(target, mounts) };
}

export function usualDestination(workspace: Workspace): Destination {
  return (workspace.isUser ? userDestination : projectDestination)(workspace);
}
