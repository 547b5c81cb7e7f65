import type { Load } from "@ws/harnesses";
import { withChanges, type FileRecord, type Origin, type OutputPlan, type PartRecord, type Records } from "@ws/outputs";
import { decodeLeniently, groupBy, hasOwnText, ownRegions, textAround, type Tree } from "@ws/repo";
import type { LoadedNote } from "@ws/workspace";

/** A project's files, with what ws has on record of them. */
export interface Authorship {
  tree: Tree;
  files: ReadonlyMap<string, FileRecord>;
  parts: ReadonlyMap<string, PartRecord[]>;
  /** The mirrored note that each original, or entry in one, is read as. */
  mirrored: ReadonlyMap<string, string>;
  /** The notes that some output comes from. */
  published: ReadonlySet<string>;
}

const originalKey = (path: string, entryHash = ""): string => `${path} ${entryHash}`;

function authorshipOf(
  tree: Tree,
  files: readonly [string, FileRecord][],
  parts: readonly PartRecord[],
  notes: readonly LoadedNote[],
): Authorship {
  const real = (path: string): string => tree.real(path) ?? path;
  const originals = notes.flatMap(({ note, originals: all = [] }) =>
    all.map(({ path, entryHash }) => [originalKey(path, entryHash), note.path ?? path] as const),
  );
  return {
    tree,
    files: new Map(
      files.flatMap(([path, record]) => (record.link === undefined ? [[real(path), record] as const] : [])),
    ),
    parts: groupBy(parts, ({ file }) => real(file)),
    mirrored: new Map(originals),
    published: new Set(
      [...files.flatMap(([, record]) => (record.link === undefined ? record : [])), ...parts].flatMap(notesIn),
    ),
  };
}

const notesIn = ({ note, notes = [note] }: Origin): string[] => notes;

/** The notes whose text an instruction file holds, and its own path if a person's text is there too. */
function ruleSources({ tree, files, parts, mirrored }: Authorship, { path, entry }: Load): string[] {
  if (entry)
    return (
      parts
        .get(path)
        ?.filter(({ hash }) => hash === entry.hash)
        .flatMap(notesIn) ?? [path]
    );
  const text = decodeLeniently(tree.read(path) ?? Buffer.alloc(0));
  if (!hasOwnText(text)) return [];
  const whole = files.get(path);
  if (whole) return notesIn(whole);
  const owned = parts.get(path) ?? [];
  const regions = ownRegions(text).filter(({ id }) => owned.some(({ at }) => at[0] === id));
  const isPersonal = !owned.some(({ type }) => type === "text") && hasOwnText(textAround(text, regions).join(""));
  const isImportLine = ({ at }: PartRecord): boolean =>
    regions.some(({ id, start, end }) => id === at[0] && !hasOwnText(text.slice(start, end)));
  return [
    ...owned.filter((part) => !isImportLine(part)).flatMap(notesIn),
    ...(isPersonal ? [mirrored.get(originalKey(path)) ?? path] : []),
  ];
}

/** What a load stands for, whichever file brings it: notes, or something of a person's. */
export function sourcesOf(authorship: Authorship, load: Load): string[] {
  const { kind, path, name, entry } = load;
  if (kind === "rule") return ruleSources(authorship, load);
  const mirrored = authorship.mirrored.get(originalKey(path, entry?.hash));
  if (mirrored !== undefined) return [mirrored];
  if (!entry) return [authorship.files.get(path)?.note ?? path];
  // A generated plugin is one file for all hooks.
  const plugin = authorship.files.get(path);
  if (plugin) return notesIn(plugin);
  return [authorship.parts.get(path)?.find(({ hash }) => hash === entry.hash)?.note ?? `${kind} ${name}`];
}

export function recordedAuthorship(tree: Tree, { files, parts }: Records, notes: readonly LoadedNote[]): Authorship {
  return authorshipOf(
    tree,
    Array.from(files, ([path, known]) => [path, known.at(-1) as FileRecord]),
    parts,
    notes,
  );
}

/** The same once a plan is applied. */
export function plannedAuthorship(
  tree: Tree,
  { changes, owned }: Pick<OutputPlan, "changes" | "owned">,
  notes: readonly LoadedNote[],
): Authorship {
  return authorshipOf(withChanges(tree, changes), Object.entries(owned.files), Object.values(owned.parts), notes);
}
