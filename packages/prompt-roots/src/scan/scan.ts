import { HARNESSES, isHarnessOwnFolder, isTableRoot, type Harness, type Reference } from "@ws/harnesses";
import { LIVE, absoluteOf, createReader, isInside, lstatOrNothing } from "@ws/repo";
import { exclusionTest } from "../settings.js";
import { addRoot, queue, readRoot, type Scanning } from "./add-root.js";
import { findIncluded, findReferenced } from "./follow.js";
import { textReferences } from "./references.js";
import type { Scan, ScanOptions, ScanPlace } from "./types.js";
import { startWalk, walkAll, walkPath, type Found } from "./walk.js";

const MAX_HOPS = 6;
const MAX_SNIFFED_BYTES = 256 * 1024;

function addNew(scanning: Scanning, all: readonly Found[]): void {
  for (const found of all) if (!scanning.scan.roots.has(found.path)) addRoot(scanning, found);
}

function addKnownByContent(scanning: Scanning, { id, roots: { byContent } }: Harness): void {
  const { scan, walk } = scanning;
  const names = byContent
    ? walk.snapshot
        .list(scan.where.root)
        .map(({ name }) => name)
        .filter(byContent.mayBe)
    : [];
  for (const name of names) {
    if (scan.roots.has(name) || (lstatOrNothing(absoluteOf(scan.where, name))?.size ?? 0) > MAX_SNIFFED_BYTES) continue;
    for (const found of walkPath(walk, name, false)) {
      const content = readRoot(scanning, found);
      const scanned =
        "bytes" in content && byContent?.is(content.bytes) ? addRoot(scanning, found, content) : undefined;
      if (scanned) scanned.knownTo = id;
    }
  }
}

/** A recorded root stays one where the walk no longer reaches, such as in a folder that cannot be listed. */
function addRecorded(scanning: Scanning): void {
  const { scan, walk, options } = scanning;
  for (const path of options.known.keys()) {
    if (!scan.roots.has(path) && isTableRoot(path) && !isInside(path, options.vault))
      addNew(scanning, walkPath(walk, path, false));
  }
}

/** Adds what the roots name, and what that names in turn. */
function addReferenced(scanning: Scanning): void {
  const importsFollowed = new Set<string>();
  function pullIn(found: Found, from: string, { imports, secret }: Reference): void {
    const content = imports && !importsFollowed.has(found.path) ? readRoot(scanning, found) : undefined;
    const scanned = scanning.scan.roots.get(found.path) ?? addRoot(scanning, found, content);
    if (!scanned) return;
    (scanned.via ??= new Set()).add(from);
    if (secret) scanned.secret = true;
    if (content) importsFollowed.add(found.path);
    if (content && "bytes" in content) queue(scanning, found.path, textReferences(found.path, content.bytes, true));
  }
  for (let hop = 0; hop < MAX_HOPS; hop++) {
    for (const { from, reference } of scanning.pending.splice(0))
      for (const found of findReferenced(scanning.walk, reference)) pullIn(found, from, reference);
  }
}

/** Finds, reads and hashes every root, each once. `where.root` has its links resolved. */
export function scanRoots(where: ScanPlace, options: ScanOptions): Scan {
  const { vault, settings, skipped, snapshot = LIVE } = options;
  const isLeftOut = exclusionTest(settings);
  const isExcluded = where.isUser ? (path: string): boolean => isLeftOut(path) || isHarnessOwnFolder(path) : isLeftOut;
  const walk = startWalk(where, snapshot, { vault, isExcluded, skipped: new Set(skipped) });
  const scan: Scan = { where, roots: new Map(), contents: new Map(), hiddenText: [], sizes: walk.sizes, isExcluded };
  const scanning: Scanning = { scan, options, walk, readFromDisk: createReader(), pending: [] };

  addNew(scanning, walkAll(walk));
  if (!where.isUser) for (const harness of HARNESSES) addKnownByContent(scanning, harness);
  for (const pattern of settings.include) addNew(scanning, findIncluded(walk, pattern));
  addRecorded(scanning);
  addReferenced(scanning);
  return scan;
}
