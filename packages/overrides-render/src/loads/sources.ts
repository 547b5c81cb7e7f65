import type { Load } from "@ws/harnesses";
import type { FileRecord, PartRecord, Records } from "@ws/outputs";
import { decodeLeniently, groupBy, hasOwnText, ownRegions, textAround, type Tree } from "@ws/repo";

/** A project's files, with what ws has on record of them. */
export interface Authorship {
  tree: Tree;
  files: ReadonlyMap<string, FileRecord>;
  parts: ReadonlyMap<string, PartRecord[]>;
}

export function authorshipOf(
  tree: Tree,
  files: Iterable<[string, FileRecord]>,
  parts: readonly PartRecord[],
): Authorship {
  const real = (path: string): string => tree.real(path) ?? path;
  return {
    tree,
    files: new Map(Array.from(files, ([path, record]) => [real(path), record])),
    parts: groupBy(parts, ({ file }) => real(file)),
  };
}

/** The notes whose text an instruction file holds, and its own path if a person's text is there too. */
function ruleSources({ tree, files, parts }: Authorship, path: string): string[] {
  const text = decodeLeniently(tree.read(path) ?? Buffer.alloc(0));
  if (!hasOwnText(text)) return [];
  const whole = files.get(path);
  if (whole) return [whole.note];
  const owned = parts.get(path) ?? [];
  const regions = ownRegions(text).filter(({ id }) => owned.some(({ at }) => at[0] === id));
  const isPersonal = !owned.some(({ type }) => type === "text") && hasOwnText(textAround(text, regions).join(""));
  const isImportLine = ({ at }: PartRecord): boolean =>
    regions.some(({ id, start, end }) => id === at[0] && !hasOwnText(text.slice(start, end)));
  return [...owned.filter((part) => !isImportLine(part)).map(({ note }) => note), ...(isPersonal ? [path] : [])];
}

/** What a load stands for, whichever file brings it: notes, or something of a person's. */
export function sourcesOf(authorship: Authorship, { kind, path, name, entry }: Load): string[] {
  if (kind === "rule") return ruleSources(authorship, path);
  if (!entry) return [authorship.files.get(path)?.note ?? path];
  // A generated plugin is one file for all hooks, and is made anew from their notes.
  if (authorship.files.has(path)) return [];
  return [authorship.parts.get(path)?.find(({ hash }) => hash === entry.hash)?.note ?? `${kind} ${name}`];
}

export function recordedAuthorship(tree: Tree, { files, parts }: Records): Authorship {
  return authorshipOf(
    tree,
    Array.from(files, ([path, known]) => [path, known.at(-1) as FileRecord]),
    parts,
  );
}

export function recordedNotes({ files, parts }: Records): Set<string> {
  return new Set([...[...files.values()].flat(), ...parts].map(({ note }) => note));
}
