import { MANIFEST_FILE, checkNesting, diagnostic, errorCode, readText, type Diagnostic, type Disk } from "@ws/repo";
import { LOCAL_FILE } from "./local.js";
import { toManifest, type Manifest } from "./manifest.js";

/** The manifests of publishes that began and did not finish. */
export const PENDING_FILE = ".ws/pending.json";

/** Both sides of a file with git's conflict markers. Each says truly what some publish wrote. */
function conflictSides(text: string): string[] {
  const conflict = /^<{7}.*\r?\n([^]*?)(?:^\|{7}.*\r?\n[^]*?)?^={7}\r?\n([^]*?)^>{7}.*\r?\n?/gm;
  const mendCommas = (side: string): string =>
    side.replace(/,(\s*\n\s*\})/g, "$1").replace(/([}"])(\r?\n\s*")/g, "$1,$2");
  const hasConflicts = text.includes("<<<<<<<") && /^<{7}/m.test(text);
  return hasConflicts ? ["$1", "$2"].map((side) => mendCommas(text.replace(conflict, side))) : [text];
}

export interface History {
  /** Every manifest whose records count as ws's own writes, oldest first. */
  manifests: Manifest[];
  /** The manifest file's text. */
  text: string | undefined;
  /** The record of the outputs that git ignores. */
  local?: { manifest: Manifest; text: string };
  damaged: boolean;
  interrupted: boolean;
  diagnostics: Diagnostic[];
}

/** Reads what ws has written so far. Throws `newer-version`. */
export function readHistory(disk: Disk): History {
  const history: History = { manifests: [], text: undefined, damaged: false, interrupted: false, diagnostics: [] };
  function read(
    file: string,
    toList: (text: string) => unknown[],
    keep = (manifest: Manifest, _text: string): unknown => history.manifests.push(manifest),
  ): void {
    try {
      const text = readText(disk, file);
      for (const data of text === undefined ? [] : toList(text)) {
        checkNesting(data);
        keep(toManifest(data), text ?? "");
      }
    } catch (error) {
      if (!(error instanceof SyntaxError) && errorCode(error) !== "invalid-encoding") throw error;
      history.damaged ||= file === MANIFEST_FILE;
      const message = "This file is damaged. A publish rebuilds it from the outputs that match their notes.";
      history.diagnostics.push(diagnostic("warning", "manifest-damaged", message, { file }));
    }
  }
  read(MANIFEST_FILE, (text) => {
    history.text = text;
    const sides = conflictSides(text);
    const message = "This file has merge conflicts. A publish resolves them.";
    if (sides.length > 1)
      history.diagnostics.push(diagnostic("warning", "manifest-damaged", message, { file: MANIFEST_FILE }));
    return sides.map((side): unknown => JSON.parse(side));
  });
  read(
    LOCAL_FILE,
    (text): unknown[] => [JSON.parse(text)],
    (manifest, text) => (history.local = { manifest, text }),
  );
  read(PENDING_FILE, (text) => {
    history.interrupted = true;
    return [JSON.parse(text)].flat();
  });
  return history;
}
