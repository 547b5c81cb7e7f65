import type { Target } from "@ws/harnesses";
import type { Workspace } from "../workspace/load.js";

/** Somewhere that outputs go. */
export interface Destination {
  /** The folder that the outputs' paths start from. It must exist. */
  root: string;
  /** The folder whose `.ws/` holds the record, the lock and the backups. It must exist. */
  stateRoot: string;
  /** A target as it is laid out here: its paths, and whose files it reads. */
  place: (target: Target) => Target;
}

/** The workspace's own folder, where every target has its usual paths. */
export function projectDestination({ root }: Workspace): Destination {
  return { root, stateRoot: root, place: (target) => target };
}
