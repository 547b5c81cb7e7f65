import { finding, folderOf, type Diagnostic, type Disk } from "@ws/repo";
import type { Change } from "./compare/changes.js";
import { findLeaks, withPrivacy } from "./compare/exposure.js";
import { compareFiles, type RestyledFile } from "./compare/files.js";
import { compareLinks, compareOldLinks, withoutOldLinks } from "./compare/links.js";
import { joinDifferences, orFault, type Differences, type Scope } from "./compare/scope.js";
import { compareShared, type SharedOutcome } from "./compare/shared.js";
import { keyRecords } from "./record/parts.js";
import type { Manifest } from "./record/types.js";
import type { Wanted } from "./wanted.js";

/** What it takes to make the disk hold what is wanted. */
export interface OutputPlan extends Differences {
  shared: SharedOutcome[];
  restyled: RestyledFile[];
  /** The record of the outputs once the changes are made. */
  owned: Omit<Manifest, "sources">;
}

/** A file that stands where a new output needs a folder would stop the publish halfway. */
function findBlockedFolders(disk: Disk, changes: readonly Change[]): Diagnostic[] {
  const passed = new Set(changes.filter(({ action }) => action === "remove").map(({ real }) => real));
  const blocked: string[] = [];
  for (const { real } of changes.filter(({ action }) => action === "create")) {
    for (let folder = folderOf(real); !passed.has(folder) && !disk.hasFolder(folder); folder = folderOf(folder)) {
      passed.add(folder);
      if (disk.hasFolder(folderOf(folder)) && disk.exists(folder)) blocked.push(folder);
    }
  }
  return blocked.map((file) => finding("not-a-folder.output", {}, { file }));
}

/** Holds the wanted files and parts against the disk and the records. Writes nothing. */
export function planOutputs(wanted: Wanted, given: Scope, onProgress?: (message: string) => void): OutputPlan {
  const old = compareOldLinks(given, wanted.links);
  const scope = old.changes.length > 0 ? { ...given, disk: withoutOldLinks(given.disk, old.changes) } : given;
  const whole = compareFiles(scope, wanted.files, onProgress);
  const shared = compareShared(scope, wanted.parts);
  const others = joinDifferences([old, whole, ...shared]);
  const links = compareLinks(scope, wanted.links, others.changes);
  const found = joinDifferences([others, links]);
  const blocked = orFault(undefined, () => ({ diagnostics: findBlockedFolders(scope.disk, found.changes) }));
  const parts = shared.flatMap(({ records }) => records ?? []);
  return {
    ...joinDifferences([found, blocked, { diagnostics: findLeaks(scope, wanted) }]),
    drift: withPrivacy(scope, wanted, found.drift),
    restyled: whole.restyled,
    shared: shared.flatMap(({ outcome }) => outcome ?? []),
    owned: {
      files: { ...old.files, ...whole.files, ...links.files },
      parts: keyRecords(parts),
      shared: Object.fromEntries(shared.flatMap(({ scaffold }) => (scaffold ? [scaffold] : []))),
    },
  };
}
