import { encodeText } from "@ws/appdata";
import { SHARED_SKILLS, type Target } from "@ws/harnesses";
import { composeNote, notImported, type BuildContext, type BuiltNote, type Group, type Item } from "@ws/readers";
import {
  attempt,
  childPath,
  decode,
  folderOf,
  leastExposure,
  modeWithin,
  unique,
  type Diagnostic,
  type Exposure,
} from "@ws/repo";
import type { LoadedNote } from "@ws/workspace";
import type { Adoption } from "./adopt.js";
import { buildNote } from "./build-note.js";
import type { ImportedNote, NoteWrite } from "./types.js";

/** What importing one group comes to. */
export interface Step {
  diagnostics: Diagnostic[];
  built?: BuiltNote;
  files?: NoteWrite[];
  /** The note is one person's own, since git ignores all that it is made from. */
  isPersonal?: boolean;
  listed?: ImportedNote;

  adoptions?: Adoption[];
  /** The targets whose items stay the user's, since they are switched off. */
  idle?: Target[];
}

function exposureOf({ exposureAt }: BuildContext, { path, reads = [] }: Item): Exposure {
  return leastExposure([path, ...reads].map(exposureAt));
}

/** Each file is no more exposed than what it is made from. */
function filesOf(
  context: BuildContext,
  { path, note, assets, items }: BuiltNote,
  action: ImportedNote["action"],
  isPersonal: boolean,
): NoteWrite[] {
  const { disk, exposureAt } = context;
  if (action === "adopt") return [];
  const real = disk.resolve(path);
  const exposure = leastExposure(items.map((item) => exposureOf(context, item)));
  const old = action === "update" ? disk.read(real) : undefined;
  if (old) {
    const after = encodeText(note.text, decode(old.bytes).encoding);
    return [{ real, before: old.bytes, after, mode: modeWithin(exposure, old.mode), isPrecious: true }];
  }
  const beside = assets.map(({ name, bytes, mode }): NoteWrite => {
    const own = exposureAt(childPath(folderOf(items[0]?.path ?? ""), name));
    const place = disk.resolve(`${folderOf(path)}/${name}`);
    return {
      real: place,
      before: undefined,
      after: bytes,
      mode: modeWithin(own, mode),
      isPersonal: isPersonal || own.isIgnored,
    };
  });
  return [
    { real, before: undefined, after: Buffer.from(note.text), mode: modeWithin(exposure, undefined), isPersonal },
    ...beside,
  ];
}

/** The team's note is made from the team's files. One that git ignores joins it only if it adds nothing. */
function withoutPersonalItems(group: Group, context: BuildContext): { group?: Group; diagnostics: Diagnostic[] } {
  const { items, existing } = group;
  const ignored = items.filter((item) => exposureOf(context, item).isIgnored);
  const [first, ...others] = items.filter((item) => !ignored.includes(item));
  const isTeams = existing ? !context.exposureAt(existing.note.path ?? "").isIgnored : first !== undefined;
  if (ignored.length === 0 || !isTeams) return { group, diagnostics: [] };
  const shared: Group | undefined = first && { existing, items: [first, ...others] };
  const all: Group = { existing, items: [...(shared?.items ?? []), ...ignored] as Group["items"] };
  const textOf = (one: Group | undefined): string | undefined =>
    (one ? composeNote(one, context).built : existing)?.note.text;
  if (textOf(all) === textOf(shared)) return { group: all, diagnostics: [] };
  const reason = "git ignores it, and it differs from what the team has under its name.";
  return { group: shared, diagnostics: ignored.map(({ path, target }) => notImported(path, reason, target)) };
}

function actionFor({ note }: BuiltNote, existing: LoadedNote | undefined): ImportedNote["action"] {
  if (!existing) return "create";
  return note.text === existing.note.text ? "adopt" : "update";
}

export function importGroup(given: Group, context: BuildContext): Step {
  const { group, diagnostics } = withoutPersonalItems(given, context);
  const step = group ? importWhole(group, context) : { diagnostics: [] };
  return { ...step, diagnostics: [...diagnostics, ...step.diagnostics] };
}

function importWhole(group: Group, context: BuildContext): Step {
  const { disk, targets } = context;
  const { built, diagnostics } = buildNote(group, context);
  if (!built) return { diagnostics };
  const { path, note, items } = built;
  const action = actionFor(built, group.existing);
  const inTheWay = action === "create" && [path, path.replace(/\/SKILL\.md$/, "")].find((place) => disk.exists(place));
  if (inTheWay) {
    const reason = `${inTheWay} is in the way, and is not a valid note of that name.`;
    return { diagnostics: [...diagnostics, notImported(group.items[0].path, reason)] };
  }
  const isPersonal = group.existing
    ? context.exposureAt(path).isIgnored
    : items.every((item) => exposureOf(context, item).isIgnored);
  const files = attempt(diagnostics, path, () => filesOf(context, built, action, isPersonal));
  if (!files) return { diagnostics };

  // Adopting the files of a target that is switched off would make the next publish remove them.
  const noteTargets = note.targets ?? targets.map(({ id }) => id);
  const isServed = (target: Target): boolean =>
    targets.includes(target) || (context.layout === "shared" && target.kinds.skill?.path === SHARED_SKILLS);
  const adoptions = items.filter(({ target }) => isServed(target)).map((item) => ({ item, note: path, noteTargets }));
  const listed = { path, kind: note.kind, action, from: unique(items.map((item) => item.path)) };
  return {
    diagnostics,
    built,
    files,
    adoptions,
    // Rules that stay in their own file give nothing to adopt.
    listed: action !== "adopt" || adoptions.some(({ item }) => item.part ?? item.files.length > 0) ? listed : undefined,
    isPersonal,
    idle: items.map(({ target }) => target).filter((target) => !isServed(target)),
  };
}
