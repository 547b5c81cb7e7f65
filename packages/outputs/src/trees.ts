import {
  OPEN,
  childPath,
  decode,
  folderOf,
  groupBy,
  nameOf,
  unlessFaulty,
  type Disk,
  type Planned,
  type Tree,
} from "@ws/repo";
import type { Change } from "./compare/changes.js";
import { holdsLink } from "./compare/links.js";
import type { Scope } from "./compare/scope.js";
import { compareShared } from "./compare/shared.js";
import { hashPart, placeKey } from "./editors/editor.js";
import { openEditor } from "./editors/open.js";
import type { Records } from "./record/types.js";
import type { FileRecord } from "./record/types.js";
import type { Wanted } from "./wanted.js";

// The repository as it would be without ws's outputs, with other outputs, or after a plan.

/** Where a write to `path` lands: a link above it is followed, one at the path itself is not. */
export function placeIn(tree: Tree, path: string): string {
  return childPath(tree.real(folderOf(path)) ?? folderOf(path), nameOf(path));
}

/** Where ws has written through a person's link to a file, the file is its own and the link is not. */
function placeOfOutput(tree: Tree, path: string, { real, copyOf }: Partial<FileRecord> = {}): string {
  return real !== undefined && !copyOf && tree.real(path) === real ? real : placeIn(tree, copyOf?.path ?? path);
}

/** What people and other tools have put there: all but the files, regions and entries that ws has on record. */
export function withoutOutputs(tree: Tree, disk: Disk, records: Records): Tree {
  if (records.files.size === 0 && records.links.size === 0 && records.parts.length === 0) return tree;
  const scope: Scope = {
    disk,
    records,
    only: undefined,
    checkPlace: () => {},
    findEarlier: () => undefined,
    wasRead: () => false,
    exposureOf: () => OPEN,
    exposureAt: () => OPEN,
    isOutOfGit: () => false,
    baseOf: () => undefined,
    escapesSlashes: () => false,
    meansTheSame: () => false,
  };
  const stripped = compareShared(scope, []).flatMap(({ outcome }) => outcome?.file ?? []);
  return tree.with(
    new Map<string, Planned>([
      ...[...records.files].map(([path, known]) => [placeOfOutput(tree, path, known.at(-1)), null] as const),
      // A link that cannot be looked at is reported by the comparison.
      ...[...records.links].flatMap(([path, known]) =>
        unlessFaulty(() => holdsLink(disk, path, known)) ? [[placeIn(tree, path), null] as const] : [],
      ),
      ...stripped.map(({ path, after }) => [path, after ?? null] as const),
    ]),
  );
}

/** `tree` with these outputs added. A shared file that cannot be edited stays as it is; the comparison reports it. */
export function withOutputs(tree: Tree, { files = [], parts = [], links = [] }: Partial<Wanted>): Tree {
  const edited = [...groupBy(parts, ({ file }) => tree.real(file) ?? file)].flatMap(([path, added]) => {
    const text = unlessFaulty(() => {
      const editor = openEditor(path, decode(tree.read(path) ?? Buffer.alloc(0)).text, {});
      const missing = [...groupBy(added, placeKey).values()].flatMap((here) => {
        const there = new Set(editor.find(here[0].type, here[0].at).map(hashPart));
        return [...groupBy(here, hashPart)].flatMap(([hash, [part]]) => (there.has(hash) ? [] : part));
      });
      for (const part of missing) editor.add(part);
      return editor.text();
    });
    return text === undefined ? [] : [[path, Buffer.from(text)] as const];
  });
  return tree.with(
    new Map<string, Planned>([
      ...files.map(({ path, bytes }) => [tree.real(path) ?? path, bytes] as const),
      ...edited,
      ...links.map(({ path, link }) => [placeIn(tree, path), { link }] as const),
    ]),
  );
}

export function withChanges(tree: Tree, changes: readonly Change[]): Tree {
  return tree.with(
    new Map(changes.map(({ real, after, link }) => [real, link === undefined ? (after ?? null) : { link }])),
  );
}
