import {
  MANIFEST_FILE,
  checkNesting,
  conflictSides,
  errorCode,
  finding,
  mendCommas,
  readText,
  type Disk,
} from "@ws/repo";
import { LOCAL_FILE } from "./local.js";
import { toManifest } from "./manifest.js";
import { splitByMounts } from "./mounted.js";
import type { History, Manifest } from "./types.js";

/** The manifests of publishes that began and did not finish. */
export const PENDING_FILE = ".ws/pending.json";

/** Reads what ws has written so far. Throws `newer-version`. */
export function readHistory(disk: Disk, includesAway = false): History {
  const history: History = { manifests: [], text: undefined, damaged: false, interrupted: false, diagnostics: [] };
  function keepOwn(manifest: Manifest): void {
    const { here, away } = disk.mounts ? splitByMounts(disk, manifest) : { here: manifest, away: undefined };
    history.manifests.push(here, ...(away && includesAway ? [away] : []));
    if (away && !includesAway) history.away = away;
  }

  function read(
    file: string,
    toList: (text: string) => unknown[],
    keep: (manifest: Manifest, text: string) => unknown = keepOwn,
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
      history.diagnostics.push(finding("manifest-damaged.unreadable", {}, { file }));
    }
  }
  read(MANIFEST_FILE, (text) => {
    history.text = text;
    const sides = conflictSides(text);
    history.isMerged = sides.length > 1;
    return sides.map((side): unknown => JSON.parse(history.isMerged ? mendCommas(side) : side));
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

/** The hashes of what the last publish read, one person's own notes among them. */
export function publishedSources({ manifests, local }: History): Record<string, string> {
  return { ...manifests[0]?.sources, ...local?.manifest.sources };
}
