import { RenderError, absoluteOf, finding, folderOf, openDisk, sha256, statusAt, type Disk } from "@ws/repo";
import { realOnRecord, released, wasWrittenAt } from "../record/places.js";
import type { FileRecord, Manifest } from "../record/types.js";
import type { LinkOutput } from "../wanted.js";
import type { Change } from "./changes.js";
import {
  holdsOthersWork,
  isSelected,
  joinDifferences,
  mayRemove,
  orFault,
  type Differences,
  type Scope,
} from "./scope.js";

interface LinkComparison extends Partial<Differences> {
  record?: [path: string, record: FileRecord];
}

/** What stands at a link's place. Where git cannot make links, it checks one out as a file that holds the link's text. */
type Occupant = { is: "link" | "file"; text: Buffer } | { is: "folder" };

function occupantOf(disk: Disk, real: string): Occupant | undefined {
  const absolute = absoluteOf(disk, real);
  const stats = disk.hasFolder(folderOf(real)) ? statusAt(disk, real) : undefined;
  if (!stats) return undefined;
  if (stats.isSymbolicLink())
    return { is: "link", text: Buffer.from(disk.snapshot.linkText(absolute).replaceAll("\\", "/")) };
  const plain = disk.plainLinkAt(real);
  if (plain !== undefined) return { is: "link", text: Buffer.from(plain) };
  return stats.isDirectory() ? { is: "folder" } : { is: "file", text: disk.read(real)?.bytes ?? Buffer.alloc(0) };
}

function isOneOf(
  occupant: Occupant | undefined,
  links: readonly { link?: string }[],
): occupant is Occupant & { text: Buffer } {
  return occupant !== undefined && "text" in occupant && links.some(({ link }) => link === occupant.text.toString());
}

/** Whether the link at `path` is there, and is one of these. */
export function holdsLink(disk: Disk, path: string, links: readonly { link?: string }[]): boolean {
  return isOneOf(occupantOf(disk, disk.resolveFolderOf(path)), links);
}

const shown = (link: Buffer | string): string => `a link to ${link.toString()}\n`;

function compareOldLink(scope: Scope, path: string, records: readonly FileRecord[]): LinkComparison {
  const record = records.at(-1) as FileRecord;
  if (!mayRemove(scope, record)) return { record: [path, record] };
  const real = scope.disk.resolveFolderOf(path);
  const occupant = occupantOf(scope.disk, real);
  if (!occupant) return {};
  if (!isOneOf(occupant, records) || !records.some((one) => wasWrittenAt(path, real, one)))
    return {
      diagnostics: [
        released(path, "No note goes here any more, but ws did not make the link that is here now", "warning"),
      ],
    };
  scope.checkPlace(path, real);
  const { note, targets } = record;
  const gone = { path, after: undefined, targets };
  return {
    drift: [{ state: "orphaned", ...gone, note, before: shown(occupant.text) }],
    changes: [{ action: "remove", ...gone, real, before: occupant.text, wasLink: true, shared: false, backUp: false }],
  };
}

function joinComparisons(compared: readonly LinkComparison[]): Differences & Pick<Manifest, "files"> {
  return {
    ...joinDifferences(compared),
    files: Object.fromEntries(compared.flatMap(({ record }) => (record ? [record] : []))),
  };
}

/** The links on record that are no longer wanted. They are judged first, so that nothing is written through one. */
export function compareOldLinks(scope: Scope, wanted: readonly LinkOutput[]): Differences & Pick<Manifest, "files"> {
  const paths = new Set(wanted.map(({ path }) => path));
  const old = [...scope.records.links].filter(([path]) => !paths.has(path));
  return joinComparisons(old.map(([path, records]) => orFault(path, () => compareOldLink(scope, path, records))));
}

function isEmptiedBy(disk: Disk, real: string, removed: ReadonlySet<string>): boolean {
  if (removed.has(real)) return true;
  if (!statusAt(disk, real)?.isDirectory()) return false;
  return disk.snapshot.list(absoluteOf(disk, real)).every(({ name }) => isEmptiedBy(disk, `${real}/${name}`, removed));
}

function compareLink(
  scope: Scope,
  { path, link, note, targets }: LinkOutput,
  removed: ReadonlySet<string>,
): LinkComparison {
  const { disk } = scope;
  const known = scope.records.links.get(path) ?? [];
  const last = known.at(-1);
  if (!isSelected(scope, targets)) return { record: last && [path, last] };
  const real = disk.resolveFolderOf(path);
  scope.checkPlace(path, real);
  const recordAt = (place: string | undefined): LinkComparison["record"] => [
    path,
    { hash: sha256(link), real: place, link, note, targets },
  ];
  const isProven = known.some((one) => wasWrittenAt(path, real, one));
  const found = isEmptiedBy(disk, real, removed) ? undefined : occupantOf(disk, real);
  if (isOneOf(found, [{ link }])) return { record: recordAt(isProven ? realOnRecord(path, real) : undefined) };
  const occupant = found as Occupant | undefined;
  if (occupant?.is === "folder") throw new RenderError(finding("not-a-file.folder-in-the-way", { note }));
  const [before, wasLink] = [occupant?.text, occupant?.is === "link"];
  const others = last ? "edited" : "foreign";
  const present = isOneOf(occupant, known) ? "stale" : others;
  const state = before ? present : "missing";
  const change = { path, real, before, after: Buffer.from(link), link, wasLink, shared: false, targets };
  return {
    record: recordAt(realOnRecord(path, real)),
    drift: [{ state, path, note, targets, before: before && wasLink ? shown(before) : before, after: shown(link) }],
    changes: [
      {
        action: before ? "update" : "create",
        ...change,
        backUp: holdsOthersWork(state) || (before !== undefined && !isProven),
      },
    ],
  };
}

/** Holds each wanted link against the disk. `earlier` are the other changes, whose removals may make room for one. */
export function compareLinks(
  scope: Scope,
  wanted: readonly LinkOutput[],
  earlier: readonly Change[],
): Differences & Pick<Manifest, "files"> {
  const removed = new Set(earlier.flatMap(({ action, real }) => (action === "remove" ? real : [])));
  return joinComparisons(wanted.map((output) => orFault(output.path, () => compareLink(scope, output, removed))));
}

/** The disk as it is once these changes have taken their links away. */
export function withoutOldLinks(root: Parameters<typeof openDisk>[0], changes: readonly Change[]): Disk {
  return openDisk(root, new Set(changes.flatMap(({ wasLink, real }) => (wasLink ? real : []))));
}
