import type { PromptRootsError } from "../error.js";
import type { Finding } from "../findings.js";
import type { Entry } from "../scan/entry.js";

/** A file in which the publisher owns only some regions or entries. */
export interface SharedFile {
  path: string;
  before: Uint8Array | undefined;
  after: Uint8Array | undefined;
  /** The ids of the regions that the publisher owns or has just removed. */
  regions: readonly string[];
  /** A hash of the file with the publisher's planned regions or entries taken out; "" when nothing is left. */
  foreignHash: string;
  /** The same for the data and comments alone, so that a change of layout is none. */
  foreignData?: string;
}

/** What one publish read and wrote. Paths are project-relative POSIX. */
export interface Footprint {
  /** Every vault file that it read, and `ws.yaml`. */
  sources: readonly string[];
  /** Every file that it owns whole, as planned, whether or not it was rewritten. `hash`, as from `hashOf`, saves work. */
  files: readonly { path: string; content: Uint8Array; hash?: string }[];
  removed: readonly string[];
  shared: readonly SharedFile[];
  /** Every output's path, also those that this run left alone. With it, earlier removals of its own are accepted. */
  planned?: readonly string[];
  /** People's files that it has taken over, as they were. A write there is accepted only if those bytes had been. */
  adopted?: readonly { path: string; content: Uint8Array }[];
  /** Paths that it used to own and wants no more. Where one is gone, the team's baseline forgets it. */
  retired?: readonly string[];
  /** The symbolic links that it owns, after those that it has removed, which have no `target`. */
  links?: readonly { path: string; target: string | undefined }[];
}

/** What moving the baseline did. */
export interface Recorded {
  /** There was no baseline, so everything was recorded unseen. */
  first: boolean;
  /** The changes to name under the re-baseline notice. A write is, if it undid content that was not the publisher's. */
  accepted: Finding[];
  /** What the next review will still report. */
  remaining: Finding[];
  /** For `acceptChanges`: the committed baseline was written, which it can be with nothing newly accepted. */
  wroteBaseline?: boolean;
  /** How many roots there are now. */
  rootCount: number;
  /** Why the seal did not move, as in a sandbox. The committed baseline did. */
  sealProblem?: PromptRootsError;
}

/** What a publish did to one root, and what the baseline makes of that. */
export interface Write {
  path: string;
  /** What is there now. */
  onDisk: Entry | undefined;
  /** Present when the baseline moves. Its entry is undefined for a file that is gone. */
  accepted?: { entry: Entry | undefined };
  /** The write undid accepted content that was not the publisher's, so it is named. */
  displaces?: Entry;
}
