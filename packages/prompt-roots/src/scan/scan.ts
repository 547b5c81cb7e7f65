import { readdirSync, readlinkSync } from "node:fs";
import { isAbsolute, posix } from "node:path";
import { HARNESSES, isHarnessOwnFolder, isTableRoot, type Harness, type Reference } from "@ws/harnesses";
import {
  DEPENDENCY_FOLDERS,
  ELSEWHERE,
  LIMITS,
  MAX_CONTENT_BYTES,
  absoluteOf,
  childPath,
  createReader,
  folderOf,
  insidePath,
  isInside,
  isPlainPath,
  lstatOrNothing,
  orNothing,
  pathOf,
  pathOfWritten,
  sha256,
  walkFolders,
  type FileContent,
} from "@ws/repo";
import picomatch from "picomatch";
import { exclusionTest, type RootSettings } from "../settings.js";
import { NO_CONTENT, hashLinkText, type Entry } from "./entry.js";
import { examine, type Examination } from "./examine.js";
import { isHousekeeping, withoutSecrets } from "./fingerprint.js";
import { textReferences } from "./references.js";
import type { Scan, ScannedRoot, ScanPlace } from "./types.js";
import { createWalker, type Found } from "./walk.js";

export interface ScanOptions {
  settings: RootSettings;
  vault: string;
  known: ReadonlyMap<string, Entry>;
  keepContent(path: string, entry: Entry): boolean;
  readFile?: (path: string) => Buffer | undefined;
  /** The roots of a scan with the same vault. What was found in the very same bytes is not looked for again. */
  earlier?: Scan["roots"];
  /** Folders that the search for roots leaves out. */
  skipped?: readonly string[];
}

const MAX_HOPS = 6;
const MAX_SNIFFED_BYTES = 256 * 1024;

/** Finds, reads and hashes every root, each once. `root` has its links resolved. */
export function scanRoots(where: ScanPlace, options: ScanOptions): Scan {
  const { root, isUser, home } = where;
  const isLeftOut = exclusionTest(options.settings);
  const isExcluded = isUser ? (path: string): boolean => isLeftOut(path) || isHarnessOwnFolder(path) : isLeftOut;
  const walker = createWalker(where, options.vault, isExcluded, new Set(options.skipped));
  const scan: Scan = { where, roots: new Map(), contents: new Map(), hiddenText: [], sizes: walker.sizes, isExcluded };
  const readFromDisk = createReader();
  const importsFollowed = new Set<string>();
  let pending: { from: string; reference: Reference }[] = [];

  function read({ path, real, noContent, isNote }: Found): FileContent {
    if (noContent) return { hash: noContent };
    try {
      const bytes = options.readFile?.(path);
      // No publish takes a larger note, so its content reaches no harness.
      if (!bytes) return readFromDisk(real ?? absoluteOf(where, path), isNote ? LIMITS.fileBytes : Infinity);
      return bytes.length > MAX_CONTENT_BYTES ? { hash: sha256(bytes) } : { bytes, isGiven: true };
    } catch {
      return { hash: NO_CONTENT.unreadable };
    }
  }

  function queue(from: string, references: Reference[]): void {
    for (const reference of references) pending.push({ from, reference });
  }

  function examineOnce({ path, isNote }: Found, bytes: Buffer): Examination {
    const earlier = options.earlier?.get(path);
    if (earlier?.examination && earlier.given === bytes && earlier.isNote === isNote) return earlier.examination;
    return examine(path, bytes, isNote ? path.slice(options.vault.length) : undefined, options.known.get(path));
  }

  function enrol(found: Found, ofContent: Entry): ScannedRoot | undefined {
    const { path, isNote } = found;
    const entry = { ...ofContent };
    if (found.isLink)
      entry.link = found.plainLink === undefined ? hashLink(absoluteOf(where, path)) : hashLinkText(found.plainLink);
    else if (isHousekeeping(path, entry.hash)) return undefined;
    const scanned: ScannedRoot = { entry, isNote };
    if (found.real) {
      scanned.real = pathOf(where, found.real);
      if (scanned.real === undefined) scanned.outside = true;
      else if (found.isLink && entry.hash === NO_CONTENT.folder) entry.to = scanned.real;
    }
    scan.roots.set(path, scanned);
    return scanned;
  }

  function add(found: Found, content: FileContent = read(found)): ScannedRoot | undefined {
    if ("hash" in content) return enrol(found, { hash: content.hash });
    const { path } = found;
    const examination = examineOnce(found, content.bytes);
    const scanned = enrol(found, examination.entry);
    if (!scanned) return undefined;

    if (content.isGiven) Object.assign(scanned, { given: content.bytes, examination });
    if (!scan.contents.has(scanned.entry.hash) && options.keepContent(path, scanned.entry)) {
      const bytes = withoutSecrets(path, content.bytes);
      scan.contents.set(scanned.entry.hash, content.isBorrowed ? Buffer.from(bytes) : bytes);
    }
    for (const hidden of examination.hiddenText) scan.hiddenText.push({ path, ...hidden });
    queue(path, examination.references);
    if (examination.unfollowed.length > 0) scanned.unfollowed = examination.unfollowed;
    return scanned;
  }

  function addNew(founds: Found[]): void {
    for (const found of founds) if (!scan.roots.has(found.path)) add(found);
  }

  function expand(pattern: string): Found[] {
    const paths = /[*?[{(]/.test(pattern) ? [pattern, ...glob(root, pattern)] : [pattern];
    return paths.filter(isPlainPath).flatMap((path) => walker.path(path, true));
  }

  function isPersons(path: string): boolean {
    return !isInside(path, ELSEWHERE) || insidePath(home ?? root, absoluteOf(where, path)) !== undefined;
  }

  function includedByUser(written: string): Found[] {
    const path = pathOfWritten(where, written, home ?? "") ?? written;
    return isPlainPath(path) ? walker.path(path, true) : [];
  }

  function resolve({ path: target, kind }: Reference): Found[] {
    const fromHome = home === undefined ? undefined : pathOfWritten(where, target, home);
    if (fromHome === undefined && target.startsWith("~/")) return [];
    const path =
      fromHome ?? (isAbsolute(target) ? insidePath(root, target) : posix.normalize(target).replace(/\/$/, ""));
    // Of the rest of a person's files, only one that is named counts. The system's own programs do not.
    if (isUser)
      return path !== undefined && isPlainPath(path) && kind !== "name" && isPersons(path)
        ? walker.path(path, false)
        : [];
    if (path === undefined || !isPlainPath(path)) return [];
    if (kind === "name") return isTableRoot(`any/${path}`) ? walker.path(path, false) : expand(`**/${path}`);
    if (kind === "glob") return expand(path);
    if (kind === "script" && path.split("/").some((name) => DEPENDENCY_FOLDERS.includes(name))) return [];
    return walker.path(path, kind === "tree");
  }

  function pullIn(from: string, reference: Reference): void {
    for (const found of resolve(reference)) {
      const followImports = reference.imports && !importsFollowed.has(found.path);
      const content = followImports ? read(found) : undefined;
      const scanned = scan.roots.get(found.path) ?? add(found, content);
      if (!scanned) continue;
      (scanned.via ??= new Set()).add(from);
      if (reference.secret) scanned.secret = true;
      if (followImports) importsFollowed.add(found.path);
      if (content && "bytes" in content) queue(found.path, textReferences(found.path, content.bytes, true));
    }
  }

  function addKnownByContent({ id, roots: { byContent } }: Harness): void {
    for (const name of byContent ? readdirSync(root).filter(byContent.mayBe) : []) {
      if (scan.roots.has(name) || (lstatOrNothing(absoluteOf(where, name))?.size ?? 0) > MAX_SNIFFED_BYTES) continue;
      for (const found of walker.path(name, false)) {
        const content = read(found);
        const scanned = "bytes" in content && byContent?.is(content.bytes) ? add(found, content) : undefined;
        if (scanned) scanned.knownTo = id;
      }
    }
  }

  addNew(walker.project());
  if (!isUser) HARNESSES.forEach(addKnownByContent);
  for (const pattern of options.settings.include) addNew(isUser ? includedByUser(pattern) : expand(pattern));
  // A recorded root stays one where the walk no longer reaches, such as in a folder that cannot be listed.
  for (const path of options.known.keys()) {
    if (!scan.roots.has(path) && isTableRoot(path) && !isInside(path, options.vault)) addNew(walker.path(path, false));
  }
  for (let hop = 0; hop < MAX_HOPS && pending.length > 0; hop++) {
    const batch = pending;
    pending = [];
    for (const { from, reference } of batch) pullIn(from, reference);
  }
  return scan;
}

function hashLink(path: string): string {
  try {
    const target = readlinkSync(path);
    return hashLinkText(process.platform === "win32" ? target.replaceAll("\\", "/") : target);
  } catch {
    return NO_CONTENT.unreadable;
  }
}

function glob(root: string, pattern: string): string[] {
  // Braces could spell a path outside the project, which must not be walked.
  if (/(?:^|[{,(|])\/|\.\./.test(pattern)) return [];
  const names = pattern.split("/");
  const depth = pattern.includes("**") ? Infinity : names.length;
  const enters = (path: string, name: string): boolean =>
    path.split("/").length < depth &&
    path !== ".ws/backups" &&
    (names.includes(name) || !DEPENDENCY_FOLDERS.includes(name));
  // A pattern that is too long is of no use to a harness either.
  const matches = orNothing(() => picomatch(pattern, { dot: true, nonegate: true }));
  if (!matches) return [];
  const { base, isGlob } = picomatch.scan(pattern, { nonegate: true, unescape: true });
  return [...walkFolders(root, (isGlob ? base : folderOf(base)) || ".", enters)]
    .flatMap(({ folder, entries }) => entries.map(({ name }) => childPath(folder, name)))
    .filter((path) => matches(path));
}
