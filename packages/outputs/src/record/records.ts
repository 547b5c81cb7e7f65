import { MANIFEST_FILE, diagnostic, groupBy, isSafePath, type Diagnostic } from "@ws/repo";
import type { History } from "./history.js";
import type { FileRecord, PartRecord, Scaffold } from "./manifest.js";

/** What ws has written before. A path has several records after an interrupted publish or a merge. */
export interface Records {
  files: Map<string, FileRecord[]>;
  parts: PartRecord[];
  scaffolds: Map<string, Scaffold>;
}

/** The places where ws could have written. */
export interface Ownable {
  file: (path: string) => boolean;
  part: (path: string) => boolean;
}

/** Anyone can edit the manifest, so a record counts only for a path where ws could have written. */
export function trustedRecords(
  { manifests }: History,
  ownable: Ownable,
): { records: Records; diagnostics: Diagnostic[] } {
  const diagnostics: Diagnostic[] = [];
  const trusts = (path: string, isOwnable: boolean): boolean => {
    if (isOwnable && isSafePath(path)) return true;
    const message = `ws never writes to ${JSON.stringify(path)}, so its record is ignored, and dropped at the next publish.`;
    diagnostics.push(diagnostic("warning", "unsafe-path", message, { file: MANIFEST_FILE }));
    return false;
  };
  const files = manifests
    .flatMap((manifest) => Object.entries(manifest.files))
    .filter(([path]) => trusts(path, ownable.file(path)));
  const byPath = [...groupBy(files, ([path]) => path)];
  const records: Records = {
    files: new Map(byPath.map(([path, entries]) => [path, entries.map(([, record]) => record)])),
    parts: manifests
      .flatMap(({ parts }) => Object.values(parts))
      .filter(({ file }) => trusts(file, ownable.part(file))),
    scaffolds: new Map(manifests.flatMap(({ shared }) => Object.entries(shared))),
  };
  return { records, diagnostics };
}
