import {
  holdsBack,
  keyedSpec,
  loadDocuments,
  parseAt,
  readingOf,
  type DocumentKind,
  type DocumentSpec,
  type Load,
  type Miss,
  type Target,
  type View,
} from "@ws/harnesses";
import type { Note } from "@ws/overrides-render";
import { findLifted, isMeantFor, keysHoldingBack, readToolLimit } from "@ws/overrides-render/internal";
import { isEmpty, nameOf, own, saysAll, type Fields } from "@ws/repo";

// The gate for "nothing is widened": the load model says which copy of a note each harness would use, and that copy is
// read as the harness reads it.

/** A note, and the files that hold it in the planned tree, by their real paths. */
export interface Suspect {
  note: Note;
  /** The harnesses that each file is there for. */
  files: ReadonlyMap<string, { owners: readonly string[]; isOriginal: boolean }>;
}

/** A harness that would get more from a file than the note allows. */
export interface Breach {
  reader: Target;
  /** How the reader takes the file. */
  spec: DocumentSpec;
  kind: DocumentKind;
  name: string;
  path: string;
  /** As a phrase. */
  effect: string;
  /** `typed`: shell text in it runs when a person types its name. */
  way: "loaded" | "typed";
}

/** Whether any copy of this note could give a harness too much. */
export function hasLimits(note: Note, targets: readonly Target[]): boolean {
  const { tools, "deny-tools": denied, manual } = note.fields;
  const hasOwnKeys = targets.some((target) => !isEmpty(keysHoldingBack(note, target)));
  return Boolean(tools ?? denied ?? manual) || note.kind === "command" || note.body.includes("!`") || hasOwnKeys;
}

/** The keys that hold a file back in its own harness, and that the reader passes over. */
function findIgnoredKeys(note: Note, view: View, spec: DocumentSpec, fields: Fields): string[] {
  const holds = (key: string): boolean =>
    view.targets.some(
      (owner) => key in keysHoldingBack(note, owner) && holdsBack(keyedSpec(owner, note.kind), key, fields[key]),
    );
  // Hooks of one name have another form in each harness.
  const isKnown = (key: string): boolean => typeof fields[key] !== "object" && holdsBack(spec, key, fields[key]);
  return Object.keys(fields).filter((key) => holds(key) && !isKnown(key));
}

function findEffect(note: Note, reader: Target, view: View, item: Load | Miss, isOwn: boolean): string | undefined {
  const { spec } = readingOf(reader, item.kind as DocumentKind) as { spec: DocumentSpec };
  const fields = parseAt(view, item.path)?.fields ?? {};
  // An override is its author's word for that harness.
  if (isOwn && !isEmpty({ ...own(note.overrides, reader.id), ...own(note.fields.native, reader.id) })) return undefined;
  const exists = (tool: string): boolean =>
    !reader.tools || tool.startsWith("mcp__") || Object.values(reader.tools.grants).flat().includes(tool);
  const mustBeManual =
    item.kind === "skill" && (note.fields.manual ?? (note.kind === "command" && !(isOwn && spec.commandKeys)));
  const [lifted] =
    item.kind === "agent"
      ? findLifted(note.fields, readToolLimit(reader, spec, fields), exists)
      : findLifted(
          { manual: mustBeManual },
          { manual: "manual" in item || (spec.manual && saysAll(fields, spec.manual)) },
        );
  const [ignored] = isMeantFor(note, reader) ? [] : findIgnoredKeys(note, view, spec, fields);
  return lifted ?? (ignored && `its "${ignored}" does nothing`);
}

/** Each way in which `reader`, started at the top, would get more of a suspect than its note allows. */
export function findBreaches(reader: Target, view: View, suspects: readonly Suspect[]): Map<Suspect, Breach> {
  const byPath = new Map(
    suspects.flatMap((suspect) => [...suspect.files.keys()].map((path) => [path, suspect] as const)),
  );
  const names = new Set(suspects.flatMap(({ note }) => [nameOf(note.id), note.id.replaceAll("/", "-"), note.name]));
  const { loads, misses } = loadDocuments(reader, view, names);
  const breaches = new Map<Suspect, Breach>();
  for (const item of [...loads, ...misses.filter(({ cause }) => cause === "hidden")]) {
    const [suspect, kind] = [byPath.get(item.path), item.kind as DocumentKind];
    const file = suspect?.files.get(item.path);
    const { spec, search } = readingOf(reader, kind) ?? {};
    if (!suspect || !file || !spec || suspect.note.fields["allow-widening"]?.includes(reader.id)) continue;
    const isOwn = file.owners.includes(reader.id);
    if (isOwn && file.isOriginal) continue;
    const isUsed = !("cause" in item) || (search?.isRace === true && loads.some(({ path }) => path === item.by));
    const effect = isUsed ? findEffect(suspect.note, reader, view, item, isOwn) : undefined;
    const hazard = spec.hazards?.find(
      ({ runsWhenTyped, pattern }) => runsWhenTyped && pattern.test(parseAt(view, item.path)?.body ?? ""),
    );
    const isTyped = hazard && !loads.some((load) => load.kind === "command" && load.name === item.name);
    const about = { reader, spec, kind, name: item.name, path: item.path };
    if (effect) breaches.set(suspect, { ...about, effect, way: "loaded" });
    else if (isTyped && !breaches.has(suspect))
      breaches.set(suspect, { ...about, effect: `${hazard.subject} would ${hazard.effect}`, way: "typed" });
  }
  return breaches;
}
