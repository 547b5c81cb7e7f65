import { sha256 } from "./data.js";
import type { SharedFile } from "./record-publish.js";
import { parseRegions } from "./regions.js";
import type { Entry } from "./scan/entry.js";
import type { Scan } from "./scan/scan.js";

// The publisher's manifest is in the repository, where anyone can claim a file for it. Only the seal is believed.

/** Whether a publish changed more in a shared file than what the seal knows to be the publisher's. */
export function touchesForeign(file: SharedFile, old: Entry): boolean {
  if (old.foreign === file.foreignHash) return false;
  return outsideRegions(file.before, file.regions) !== outsideRegions(file.after, file.regions);
}

/** Without blank lines, which come and go with the regions. */
function outsideRegions(bytes: Uint8Array | undefined, ids: readonly string[]): string {
  const text = Buffer.from(bytes ?? []).toString("latin1");
  const parsed = parseRegions(text);
  const own = parsed.ok ? parsed.regions.filter(({ family, id }) => family === "WS" && ids.includes(id)) : [];
  return [0, ...own.map(({ end }) => end)]
    .flatMap((start, index) => text.slice(start, own[index]?.start).split(/\r?\n/))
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
