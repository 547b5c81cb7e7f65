/**
 * How an output on disk stands to its note. `stale`: as ws wrote it, but the note has moved on. `edited`: changed by
 * hand since. `orphaned`: its note is gone. `foreign`: in an output's place, but ws never wrote it.
 */
export type OutputState = "missing" | "stale" | "edited" | "orphaned" | "foreign";

/** One file, region or entry that is not as the notes say. */
export interface Drift {
  /** Its note is a mirrored file, which ws never writes. */
  isOfMirrored?: boolean;
  state: OutputState;
  path: string;
  /** The region or entry, in a shared file. */
  part?: string;
  note: string;
  targets: string[];
  /** Nothing of ws's has changed. The files around it have, so that it would now be written elsewhere. */
  isRerouted?: boolean;
  /** The file has git's conflict markers, which a publish settles. */
  isConflicted?: boolean;
  /** Git ignores it, so a fresh clone lacks it. */
  isLocal?: boolean;
  /** It or its note is git-ignored, or readable by its owner alone. Show its text only to someone who asks for it. */
  isPrivate?: boolean;
  /** It is a copy of this file, and stands where ws had a link. */
  copyOf?: string;
  /** It is as its note says, but more people can read it than can read the note. */
  isTooOpen?: boolean;
  before: Buffer | string | undefined;
  after: Buffer | string | undefined;
}

/** One write or removal. */
export interface Change {
  action: "create" | "update" | "remove";
  path: string;
  /** Where the bytes go once links are followed. */
  real: string;
  before: Buffer | undefined;
  after: Buffer | undefined;
  mode?: number;
  /** It makes a symbolic link to this. `after` is the same text. */
  link?: string;
  /** It removes or replaces a symbolic link. `before` is what that pointed to. */
  wasLink?: boolean;
  /** It also holds people's content, so it is flushed to the disk. */
  shared: boolean;
  /** `before` holds something that ws did not write, so a copy is kept. */
  backUp: boolean;
  targets: string[];
}

/** The `part` of a drift in text that import has adopted. */
export const IMPORTED_TEXT = "the imported text";
