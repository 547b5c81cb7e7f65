import { existsSync } from "node:fs";
import { emptyManifest, publishedSources, readHistory } from "@ws/outputs";
import {
  CONFIG_FILE,
  MANIFEST_FILE,
  absoluteOf,
  hashContent,
  isInside,
  isSafePath,
  lstatOrNothing,
  openDisk,
  own,
  unique,
  unlessFaulty,
} from "@ws/repo";
import type { Config } from "./config/parse.js";
import { hashSettings } from "./config/settings-hash.js";
import { listNotes } from "./vault/files.js";

export interface DueOptions {
  /** The SHA-256 of a file that the caller has read in this run. A file is not read again if that matches its record. */
  hashOf?: (path: string) => string | undefined;
}

/**
 * The notes, settings and outputs that differ from what the last publish recorded. This compares hashes and renders
 * nothing, so it is quick enough for a start-up hook; `planPublish` gives the full answer.
 */
export function findDueOutputs(root: string, config: Config, options: DueOptions = {}): string[] {
  const disk = openDisk(root);
  // Whatever cannot be read counts as due, and the publish then says why.
  const history = unlessFaulty(() => readHistory(disk));
  if (!history || history.interrupted || history.isMerged || history.diagnostics.length > 0) return [MANIFEST_FILE];
  const { files, parts } = history.manifests[0] ?? emptyManifest();
  const sources = publishedSources(history);
  const vaultFiles = new Set(listNotes(disk, config.vault).notes.flatMap(({ path, assets }) => [path, ...assets]));
  const differs = (path: string, recorded: string | undefined): boolean => {
    if (recorded !== undefined && options.hashOf?.(path) === recorded) return false;
    if (!isSafePath(path) && !vaultFiles.has(path)) return false;
    const bytes = unlessFaulty(() => disk.read(path))?.bytes;
    return (bytes && hashContent(bytes)) !== recorded;
  };
  const neverNeeded = history.text === undefined && vaultFiles.size === 0 && !config.status.hook;
  return unique([
    ...[...vaultFiles].filter((path) => differs(path, own(sources, path))),
    ...Object.keys(sources).filter(
      (path) =>
        path !== CONFIG_FILE && !vaultFiles.has(path) && (isInside(path, config.vault) || differs(path, sources[path])),
    ),
    ...(neverNeeded || sources[CONFIG_FILE] === hashSettings(config) ? [] : [CONFIG_FILE]),
    ...Object.entries(files).flatMap(([path, { hash, link, pieces }]) =>
      (link || pieces ? isSafePath(path) && !lstatOrNothing(absoluteOf(disk, path)) : differs(path, hash)) ? path : [],
    ),
    ...Object.values(parts).flatMap(({ file }) =>
      isSafePath(file) && !existsSync(absoluteOf(disk, file)) ? [file] : [],
    ),
  ]);
}
