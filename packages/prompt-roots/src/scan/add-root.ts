// Reads and examines one root, and puts it into a scan.
import type { Reference } from "@ws/harnesses";
import {
  LIMITS,
  MAX_CONTENT_BYTES,
  absoluteOf,
  type createReader,
  orNothing,
  pathOf,
  sha256,
  type FileContent,
} from "@ws/repo";
import { NO_CONTENT, hashLinkText, type Entry } from "./entry.js";
import { examine, type Examination } from "./examine.js";
import { hashRoot, isHousekeeping, withoutSecrets } from "./fingerprint.js";
import type { Scan, ScanOptions, ScannedRoot } from "./types.js";
import type { Found, Walk } from "./walk.js";

/** A scan that is under way. */
export interface Scanning {
  scan: Scan;
  options: ScanOptions;
  walk: Walk;
  readFromDisk: ReturnType<typeof createReader>;
  /** What the roots so far name, and nobody has followed yet. */
  pending: { from: string; reference: Reference }[];
}

const placeOf = ({ scan }: Scanning, { path, real }: Found): string => real ?? absoluteOf(scan.where, path);

export function readRoot(scanning: Scanning, found: Found): FileContent {
  if (found.noContent) return { hash: found.noContent };
  try {
    const bytes = scanning.options.readFile?.(found.path);
    // No publish takes a larger note, so its content reaches no harness.
    if (!bytes) return scanning.readFromDisk(placeOf(scanning, found), found.isNote ? LIMITS.fileBytes : Infinity);
    return bytes.length > MAX_CONTENT_BYTES ? { hash: sha256(bytes) } : { bytes, isGiven: true };
  } catch {
    return { hash: NO_CONTENT.unreadable };
  }
}

export function queue({ pending }: Scanning, from: string, references: readonly Reference[]): void {
  for (const reference of references) pending.push({ from, reference });
}

function hashLink({ scan, walk }: Scanning, { path, plainLink }: Found): string {
  const target = plainLink ?? orNothing(() => walk.snapshot.linkText(absoluteOf(scan.where, path)));
  if (target === undefined) return NO_CONTENT.unreadable;
  return hashLinkText(process.platform === "win32" ? target.replaceAll("\\", "/") : target);
}

function enrol(scanning: Scanning, found: Found, ofContent: Entry): ScannedRoot | undefined {
  const { path, isNote } = found;
  const entry = { ...ofContent };
  if (found.isLink) entry.link = hashLink(scanning, found);
  else if (isHousekeeping(path, entry.hash)) return undefined;
  const scanned: ScannedRoot = { entry, isNote };
  if (found.real) {
    scanned.real = pathOf(scanning.scan.where, found.real);
    if (scanned.real === undefined) scanned.outside = true;
    else if (found.isLink && entry.hash === NO_CONTENT.folder) entry.to = scanned.real;
  }
  scanning.scan.roots.set(path, scanned);
  return scanned;
}

/** What is in a root, from the table of stamps where that has it. */
function examineOrRecall(scanning: Scanning, found: Found, read: () => FileContent): Examination | undefined {
  const { path, real, isNote, noContent } = found;
  const { vault, known, snapshot } = scanning.options;
  function work(): Examination | undefined {
    const content = read();
    return "bytes" in content
      ? examine(path, content.bytes, isNote ? path.slice(vault.length) : undefined, known.get(path))
      : undefined;
  }
  if (noContent !== undefined || !snapshot) return work();
  const topic = `${isNote ? `note in ${vault}` : "root"}${real ? ` as ${path}` : ""}`;
  // A command line may hold a secret, and only a list of the roots has a use for those.
  return snapshot.recall(placeOf(scanning, found), topic, () => {
    const examination = work();
    return examination && { ...examination, unfollowed: undefined };
  });
}

/** `given` is the root's content, where the caller has read it. */
export function addRoot(scanning: Scanning, found: Found, given?: FileContent): ScannedRoot | undefined {
  const { scan, options } = scanning;
  const { path } = found;
  let content = given;
  const read = (): FileContent => (content ??= readRoot(scanning, found));
  const {
    entry,
    hiddenText = [],
    references = [],
    unfollowed,
  } = examineOrRecall(scanning, found, read) ?? { entry: read() as Entry };
  const scanned = enrol(scanning, found, entry);
  if (!scanned) return undefined;

  const isRecalled = content === undefined;
  const kept = !scan.contents.has(entry.hash) && options.keepContent(path, scanned.entry) ? read() : undefined;
  // The file may have been saved since its stamp was taken.
  if (kept && "bytes" in kept && (!isRecalled || hashRoot(path, kept.bytes) === entry.hash)) {
    const bytes = withoutSecrets(path, kept.bytes);
    scan.contents.set(entry.hash, kept.isBorrowed ? Buffer.from(bytes) : bytes);
  }
  for (const hidden of hiddenText) scan.hiddenText.push({ path, ...hidden });
  queue(scanning, path, references);
  if (unfollowed) scanned.unfollowed = unfollowed;
  return scanned;
}
