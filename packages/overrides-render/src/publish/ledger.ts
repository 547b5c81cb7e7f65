import { diagnostic, type Diagnostic } from "../diagnostics.js";
import { ownablePaths } from "../targets/locations.js";
import type { Target } from "../targets/types.js";
import { groupBy } from "../values.js";
import { isSafePath, type Disk } from "../workspace/disk.js";
import {
  MANIFEST_FILE,
  type FileRecord,
  type History,
  type Manifest,
  type PartRecord,
  type Scaffold,
} from "../workspace/manifest.js";
import type { Change, Drift } from "./changes.js";

/** What ws has written before. A path has several records after an interrupted publish or a merge. */
export interface Records {
  files: Map<string, FileRecord[]>;
  parts: PartRecord[];
  scaffolds: Map<string, Scaffold>;
}

/** What the comparison of outputs, records and disk works from, and where it puts what it finds. */
export interface Ledger {
  disk: Disk;
  vault: string;
  targets: readonly Target[];
  /** Enabled or not. */
  allTargets: readonly Target[];
  records: Records;
  /** With `--target`: the ids to publish. Other targets' outputs and records stay as they are. */
  only: ReadonlySet<string> | undefined;
  next: Manifest;
  drift: Drift[];
  changes: Change[];
  diagnostics: Diagnostic[];
}

export function isSelected({ only }: Ledger, targets: readonly string[]): boolean {
  return !only || targets.some((id) => only.has(id));
}

/** An output that also serves an unselected target is not taken away. */
export function mayRemove({ only }: Ledger, targets: readonly string[]): boolean {
  return !only || targets.every((id) => only.has(id));
}

/** Anyone can edit the manifest, so a record counts only for a path where ws could have written. */
export function trustedRecords({ manifests }: History, targets: readonly Target[], diagnostics: Diagnostic[]): Records {
  const ownable = ownablePaths(targets);
  const trusts = (path: string, pattern: RegExp): boolean => {
    if (pattern.test(path) && isSafePath(path)) return true;
    const message = `ws never writes to ${JSON.stringify(path)}, so its record is ignored, and dropped at the next publish.`;
    diagnostics.push(diagnostic("warning", "unsafe-path", message, { file: MANIFEST_FILE }));
    return false;
  };
  const files = manifests
    .flatMap((manifest) => Object.entries(manifest.files))
    .filter(([path]) => trusts(path, ownable.files));
  return {
    files: new Map(
      [...groupBy(files, ([path]) => path)].map(([path, entries]) => [path, entries.map(([, record]) => record)]),
    ),
    parts: manifests.flatMap(({ parts }) => Object.values(parts)).filter(({ file }) => trusts(file, ownable.shared)),
    scaffolds: new Map(manifests.flatMap(({ shared }) => Object.entries(shared))),
  };
}
