import type { Reference } from "@ws/harnesses";

import { findHiddenBytes, type HiddenText } from "@ws/repo";
import { configReferences } from "./config-references.js";
import { entryOf, type Entry } from "./entry.js";
import { withoutSecrets } from "./fingerprint.js";
import { noteReferences, textReferences } from "./references.js";

/** All that follows from a root's path and its bytes. */
export interface Examination {
  entry: Entry;
  hiddenText: HiddenText[];
  references: Reference[];
  unfollowed: string[];
}

/** `inVault` is a note's path from the vault. `known` is as for `entryOf`. */
export function examine(path: string, bytes: Buffer, inVault: string | undefined, known?: Entry): Examination {
  const searchable = withoutSecrets(path, bytes);
  const named = inVault === undefined ? configReferences(path, searchable) : noteReferences(inVault, searchable);
  return {
    entry: entryOf(path, bytes, known),
    hiddenText: findHiddenBytes(path, searchable),
    references: [...textReferences(path, searchable, false), ...named.references],
    unfollowed: named.unfollowed,
  };
}
