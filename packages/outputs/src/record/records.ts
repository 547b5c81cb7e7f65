import { MANIFEST_FILE, finding, groupBy, isSafePath, type Diagnostic } from "@ws/repo";
import { withCopiedLinks } from "./copied-links.js";
import { withPlaces, withoutDisplaced, type Surroundings } from "./places.js";
import type { FileRecord, History, Records } from "./types.js";

/** The places where ws could have written. */
export interface Ownable {
  file: (path: string) => boolean;
  link: (path: string) => boolean;
  part: (path: string) => boolean;
}

/** Anyone can edit the manifest or move a folder, so a record counts only where ws could have written, and no note lies. */
export function trustedRecords(
  history: History,
  ownable: Ownable,
  around: Surroundings,
): { records: Records; diagnostics: Diagnostic[] } {
  const diagnostics: Diagnostic[] = [];
  const trusts = (path: string, isOwnable: boolean): boolean => {
    if (isOwnable && isSafePath(path)) return true;
    diagnostics.push(
      finding("unsafe-path.record", { path: JSON.stringify(path) }, { file: MANIFEST_FILE, severity: "warning" }),
    );
    return false;
  };
  const manifests = [...history.manifests, ...(history.local ? [history.local.manifest] : [])].map((manifest) =>
    withPlaces(manifest, around.disk),
  );
  const byPath = (isLink: boolean): Map<string, FileRecord[]> => {
    const trusted = manifests
      .flatMap((manifest) => Object.entries(manifest.files))
      .filter(
        ([path, { link }]) =>
          (typeof link === "string") === isLink && trusts(path, (isLink ? ownable.link : ownable.file)(path)),
      );
    return new Map(
      Array.from(
        groupBy(trusted, ([path]) => path),
        ([path, entries]) => [path, entries.map(([, record]) => record)],
      ),
    );
  };
  const records: Records = {
    files: byPath(false),
    links: byPath(true),
    isMerged: history.isMerged === true,
    parts: manifests
      .flatMap(({ parts }) => Object.values(parts))
      .filter(({ file }) => trusts(file, ownable.part(file))),
    scaffolds: new Map(manifests.flatMap(({ shared }) => Object.entries(shared))),
  };
  const placed = withoutDisplaced(records, around);
  const copied = withCopiedLinks(placed.records, around);
  // What a killed publish has only announced may lie behind the links that it was about to remove.
  const ofPlaces = history.interrupted ? [] : placed.diagnostics;
  return { records: copied.records, diagnostics: [...diagnostics, ...ofPlaces, ...copied.diagnostics] };
}

/** The notes that the outputs on record come from. */
export function recordedNotes({ files, links, parts }: Records): Set<string> {
  return new Set([...files.values(), ...links.values(), parts].flat().flatMap(({ note, notes = [note] }) => notes));
}
