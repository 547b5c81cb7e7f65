import type { Reference } from "@ws/harnesses";

import { findHiddenBytes, type HiddenText } from "@ws/repo";
import { configReferences } from "./config-references.js";
import { entryOf, type Entry } from "./entry.js";
import { withoutSecrets } from "./fingerprint.js";
import { noteReferences, textReferences } from "./references.js";

/** All that follows from a root's path and its bytes. */
export interface Examination {
  entry: Entry;
  /** Each list is absent where it would be empty, as it is for most roots. */
  hiddenText?: HiddenText[];
  references?: Reference[];
  unfollowed?: string[];
}

/** `inVault` is a note's path from the vault. `known` is as for `entryOf`. */
export function examine(path: string, bytes: Buffer, inVault: string | undefined, known?: Entry): Examination {
  const searchable = withoutSecrets(path, bytes);
  const named = inVault === undefined ? configReferences(path, searchable) : noteReferences(inVault, searchable);
  const unlessEmpty = <T>(list: T[]): T[] | undefined => (list.length > 0 ? list : undefined);
  return {
    entry: entryOf(path, bytes, known),
    hiddenText: unlessEmpty(findHiddenBytes(path, searchable)),
    references: unlessEmpty([...textReferences(path, searchable, false), ...named.references]),
    unfollowed: unlessEmpty(named.unfollowed),
  };
}
