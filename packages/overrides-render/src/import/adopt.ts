import { keyedSpec } from "@ws/harnesses";
import { gistOf, hashComments, joinManifests, keyRecords, recordPart, type History, type Manifest } from "@ws/outputs";
import { hashContent } from "@ws/repo";
import type { Item } from "./item.js";

/** An item that becomes ws's own, as an output of `note`. */
export interface Adoption {
  item: Item;
  note: string;
  noteTargets: string[];
}

function adopt(manifest: Manifest, { item, note, noteTargets }: Adoption, standIns: ReadonlyMap<string, string>): void {
  const { part, path, target } = item;
  const targets = part?.type === "text" ? noteTargets : [target.id];
  if (!part) {
    for (const file of item.files)
      manifest.files[file.path] = {
        hash: hashContent(file.bytes),
        gist: gistOf(file.bytes),
        note,
        targets,
        standsFor: standIns.get(file.path),
      };
    return;
  }
  const record = recordPart({ ...part, file: path, note, targets });
  manifest.parts = keyRecords([
    ...Object.values(manifest.parts),
    { ...record, adopted: true, comments: hashComments(part) },
  ]);
  if (part.type === "text") return;
  // Lists and maps that the publish empties go, and so does a side file with nothing else in it.
  const holder = part.type === "hook" ? part.at : part.at.slice(0, -1);
  const containers = Object.fromEntries(holder.map((_, depth) => [`/${holder.slice(0, depth + 1).join("/")}`, null]));
  const scaffold = manifest.shared[path];
  const created = scaffold?.created ?? (path !== keyedSpec(target, item.kind)?.path || undefined);
  manifest.shared[path] = { ...scaffold, created, containers: { ...containers, ...scaffold?.containers } };
}

/** The record with the items' files and entries as ws's own, as they are now, so that the next publish may replace them. */
export function manifestWith(
  history: History,
  adoptions: readonly Adoption[],
  standIns: ReadonlyMap<string, string> = new Map(),
): Manifest {
  const manifest = joinManifests(history);
  for (const adoption of adoptions) adopt(manifest, adoption, standIns);
  return manifest;
}
