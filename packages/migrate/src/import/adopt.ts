import { keyedSpec, ownablePaths } from "@ws/harnesses";
import {
  gistOf,
  hashComments,
  hashPart,
  isListed,
  joinManifests,
  keyRecords,
  realOnRecord,
  recordPart,
  type History,
  type Manifest,
  type Part,
} from "@ws/outputs";
import type { Item } from "@ws/readers";
import { hashContent, type Disk } from "@ws/repo";

/** An item that becomes ws's own, as an output of `note`. */
export interface Adoption {
  item: Item;
  note: string;
  noteTargets: string[];
}

/** What the next publish wants in the place of adopted files and entries. */
export interface Foresight {
  /** By path: the hash of the output. */
  outputs: ReadonlyMap<string, string>;
  /** By path, or for an entry by `entryKey`: the hash of an output that it already means the same as. */
  standIns: ReadonlyMap<string, string>;
}

export const NO_FORESIGHT: Foresight = { outputs: new Map(), standIns: new Map() };

export function entryKey(path: string, part: Part): string {
  return `${path}#${part.at.join("/")}#${hashPart(part)}`;
}

function adopt(
  disk: Disk,
  manifest: Manifest,
  { item, note, noteTargets }: Adoption,
  { outputs, standIns }: Foresight,
): void {
  const { part, path, target } = item;
  const targets = part?.type === "text" ? noteTargets : [target.id];
  // An entry in the settings may name a file that lies where the harness's own copy will.
  const isWhole = (file: { path: string }): boolean =>
    !part || (file.path !== path && ownablePaths([target]).file(file.path));
  for (const file of item.files.filter(isWhole))
    manifest.files[file.path] = {
      hash: hashContent(file.bytes),
      gist: gistOf(file.bytes),
      real: realOnRecord(file.path, disk.resolve(file.path)),
      note,
      targets,
      standsFor: standIns.get(file.path),
      importedAs: (outputs.get(file.path) ?? hashContent(file.bytes)).slice(0, 16),
    };
  if (!part) return;
  const record = recordPart({ ...part, file: path, note, targets, standsFor: standIns.get(entryKey(path, part)) });
  manifest.parts = keyRecords([
    ...Object.values(manifest.parts),
    { ...record, real: realOnRecord(path, disk.resolve(path)), adopted: true, comments: hashComments(part) },
  ]);
  if (part.type === "text") return;
  // Lists and maps that the publish empties go, and so does a side file with nothing else in it.
  const holder = isListed(part.type) ? part.at : part.at.slice(0, -1);
  const containers = Object.fromEntries(holder.map((_, depth) => [`/${holder.slice(0, depth + 1).join("/")}`, null]));
  const scaffold = manifest.shared[path];
  const isSideFile = path !== keyedSpec(item.editor ?? target, item.kind)?.path && !item.isInSettings;
  const created = scaffold?.created ?? (isSideFile || undefined);
  manifest.shared[path] = { ...scaffold, created, containers: { ...containers, ...scaffold?.containers } };
}

/** The record with the items' files and entries as ws's own, as they are now, so that the next publish may replace them. */
export function manifestWith(
  { history, disk }: { history: History; disk: Disk },
  adoptions: readonly Adoption[],
  foresight: Foresight = NO_FORESIGHT,
): Manifest {
  const manifest = joinManifests(history);
  for (const adoption of adoptions) {
    const { item } = adoption;
    for (const part of [item.part, ...(item.moreParts ?? [])])
      adopt(disk, manifest, { ...adoption, item: { ...item, part } }, foresight);
  }
  return manifest;
}
