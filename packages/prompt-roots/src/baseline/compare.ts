import { posix } from "node:path";
import { isTableRoot } from "@ws/harnesses";
import { absoluteOf, isInertLitter, lstatOrNothing } from "@ws/repo";
import { compareHashes, type Finding } from "../findings.js";
import { NO_CONTENT, hasFences, looseParts, sameContent, sameHash, type Entry } from "../scan/entry.js";
import { isHousekeeping, shortHash, type Parts } from "../scan/fingerprint.js";
import type { Scan } from "../scan/types.js";
import type { RootSettings } from "../settings.js";
import type { State } from "./state.js";

const GONE: readonly string[] = [NO_CONTENT.unreadable, NO_CONTENT.dangling];

export function partsOf(entry: Entry): Parts {
  return entry.parts ?? { text: shortHash(entry.hash) };
}

export function compareEntries(
  path: string,
  before: Entry | undefined,
  after: Entry | undefined,
  { unfenced }: RootSettings,
): Finding[] {
  if (sameContent(before, after)) return [];
  const finding = (part: Finding["part"], change: Finding["change"]): Finding => ({
    path,
    change,
    part,
    baseline: "workspace",
  });
  if (!before) return [finding("file", "added")];
  if (!after) return [finding("file", "removed")];

  const findings: Finding[] = [];
  const linkChange = after.link ? "changed" : "removed";
  if (before.link !== after.link) findings.push(finding("link", before.link ? linkChange : "added"));
  if (sameHash(before, after)) return findings;
  if (GONE.includes(after.hash)) return [...findings, finding("file", "removed")];

  const isFenced = hasFences(before) && hasFences(after);
  const changes = compareHashes(partsOf(before), (before.byPieces && looseParts(after)) || partsOf(after));
  // Equal parts in an unequal file: a region has moved.
  if (changes.length === 0 && !before.partial) changes.push(["text", "changed"]);
  for (const [part, change] of changes) {
    if (part === "frontmatter") findings.push(finding("frontmatter", change));
    else if (part !== "text") findings.push({ ...finding("region", change), region: part.slice(1) });
    else if (!isFenced) findings.push(finding("file", "changed"));
    else if (unfenced === "report") findings.push(finding("unfenced", "changed"));
  }
  return findings;
}

/** True for a recorded file that is still there but no longer a root, as when the import of it was taken out. */
function isRetired(scan: Scan, path: string): boolean {
  if (scan.roots.has(path)) return false;
  if (scan.isExcluded(path) || isInertLitter(posix.basename(path))) return true;
  const stats = isTableRoot(path) ? undefined : lstatOrNothing(absoluteOf(scan.where, path));
  // A link that the walk no longer follows, such as an editor's hidden folder in the vault, has a hidden name.
  return stats !== undefined && (stats.isFile() || (stats.isSymbolicLink() && /\/\.[^/]*$/.test(path)));
}

export function compareState(scan: Scan, { entries, settings }: State): Finding[] {
  const findings: Finding[] = [];
  scan.roots.forEach(({ entry }, path) => {
    const before = entries.get(path);
    if (!sameContent(before, entry)) findings.push(...compareEntries(path, before, entry, settings));
  });
  entries.forEach((entry, path) => {
    if (scan.roots.has(path) || isRetired(scan, path) || isHousekeeping(path, entry.hash)) return;
    findings.push(...compareEntries(path, entry, undefined, settings));
  });
  return findings;
}
