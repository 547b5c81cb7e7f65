import { hashData, ownRegions, sha256, textAround } from "@ws/repo";
import { compareEntries, partsOf } from "../baseline/compare.js";
import { compareHashes, type Finding } from "../findings.js";
import type { ReviewState } from "../review.js";
import type { Entry } from "../scan/entry.js";
import type { Scan } from "../scan/types.js";
import type { SharedFile } from "./footprint.js";

// The publisher's manifest is in the repository, where anyone can claim a file for it. Only the seal is believed.

function hasSameData({ foreignData }: SharedFile, old: Entry | undefined): boolean {
  return foreignData !== undefined && foreignData === old?.foreignData;
}

/** Whether a publish changed more in a shared file than what the seal knows to be the publisher's. */
export function touchesForeign(file: SharedFile, old: Entry): boolean {
  if (old.foreign === file.foreignHash || hasSameData(file, old)) return false;
  return outsideRegions(file.before, file.regions) !== outsideRegions(file.after, file.regions);
}

/** Without blank lines, which come and go with the regions. */
function outsideRegions(bytes: Uint8Array | undefined, ids: readonly string[]): string {
  const text = Buffer.from(bytes ?? []).toString("latin1");
  const own = ownRegions(text).filter(({ id }) => ids.includes(id));
  return textAround(text, own)
    .flatMap((piece) => piece.split(/\r?\n/))
    .filter(Boolean)
    .join("\n");
}

/** Whether all that has happened to a file is that the publisher's share of it, or all of it if that was all, has gone. */
export function isWithdrawn(path: string, old: Entry, scan: Scan): boolean {
  const entry = scan.roots.get(path)?.entry;
  if (!entry) return !old.link && (old.owned === true || old.foreign === "");
  const rest = entry.link === old.link ? scan.contents.get(entry.hash) : undefined;
  return rest !== undefined && sha256(rest.toString().replaceAll("\r\n", "\n").trimEnd()) === old.foreign;
}

/** Whether all that differs from the baseline is the publisher's own. */
export function isClean(
  file: SharedFile,
  old: Entry | undefined,
  before: Entry | undefined,
  after: Entry | undefined,
  { settings }: ReviewState,
): boolean {
  const differences = (entry: Entry | undefined): Finding[] =>
    compareEntries(file.path, old, entry && { ...entry, link: old?.link }, settings);
  if (differences(before).length === 0 || differences(after).length === 0) return true;
  // "Nothing but ws's entries" is no excuse where the baseline had more: someone has deleted the rest, deny rules and all.
  if (file.foreignHash === (old ? old.foreign : "") || hasSameData(file, old)) return true;
  return differences(after).every(({ region }) => region !== undefined && file.regions.includes(region));
}

/** A tampered file keeps its accepted entry, except that the publisher's regions are not blamed on the tamperer. */
export function withOwnRegions(old: Entry, after: Entry, regions: readonly string[]): Entry {
  const isOwn = ([part]: [string, string]): boolean => part.startsWith("#") && regions.includes(part.slice(1));
  const foreign = Object.entries(partsOf(old)).filter((part) => !isOwn(part));
  const parts = Object.fromEntries([...foreign, ...Object.entries(partsOf(after)).filter(isOwn)]);
  const isSame = compareHashes(partsOf(old), parts).length === 0;
  return isSame ? old : { ...old, parts, partial: true, ...(old.byPieces && { hash: hashData(parts) }) };
}
