import { diagnostic, type Diagnostic } from "../diagnostics.js";
import { attempt } from "../errors.js";
import { KIND_FOLDERS, keyOf, type FieldName } from "../note/fields.js";
import { parseNote } from "../note/parse.js";
import { isNeutralKey } from "../note/read-keys.js";
import { findFrontmatter } from "../note/split.js";
import type { Note } from "../note/types.js";
import { writeNote, type NoteChange } from "../note/write.js";
import type { Asset, LoadedNote } from "../publish/load-notes.js";
import { startRouting } from "../publish/outputs.js";
import { routeNotes } from "../publish/route.js";
import type { Settings } from "../publish/settings.js";
import { overrideBlockPath } from "../render/overrides.js";
import { keySpec, keyedSpec } from "../targets/define.js";
import { foldCase, splice } from "../text.js";
import { getAt, isEmpty, own, sameData, unique } from "../values.js";
import { emitMarkdown } from "../yaml/emit.js";
import { findRestraint } from "./exposure.js";
import { fitItem, type Fit } from "./fit.js";
import { notImported, type Item, type Scan } from "./item.js";
import { findSecret } from "../shared/secrets.js";

/** Holds imported keys that would mislead if they stood bare. It reaches no output. */
const UNUSED_KEY = "imported";

export interface BuiltNote {
  path: string;
  text: string;
  note: Note;
  assets: Asset[];
  /** The items that the note now stands for. */
  items: Item[];
}

type Fitted = { item: Item; fit: Fit };

function draft(first: Item, body: string, { render }: Settings): { path: string; text: string } {
  const { kind, id, fields, assets } = first;
  const keys = Object.entries(fields).flatMap(([field, value]) =>
    value === undefined ? [] : [[keyOf(field as FieldName, render.stem ?? ""), value]],
  );
  const folder = `${render.vault}/${KIND_FOLDERS[kind]}`;
  const needsFolder = kind === "skill" && (assets.length > 0 || /^(?:skill|readme)$/i.test(id));
  return {
    path: needsFolder ? `${folder}/${id}/SKILL.md` : `${folder}/${id}.md`,
    text: emitMarkdown(Object.fromEntries(keys), body),
  };
}

function sameAssets(a: readonly Asset[], b: readonly Asset[]): boolean {
  const [first, second] = [a, b].map((assets) => Object.fromEntries(assets.map(({ name, hash }) => [name, hash])));
  return Object.entries(second ?? {}).every(([name, hash]) => own(first, name) === hash);
}

/** A note holds one version per harness. If it already holds another, adopting this one would lose it. */
function isSpokenFor({ records }: Scan, note: Note, { item, fit }: Fitted, fitted: readonly Fitted[]): boolean {
  const written = own(note.overrides, item.target.id);
  const isOtherVersion = (other: Item): boolean =>
    !sameData([other.native, other.part?.at], [item.native, item.part?.at]);
  return (
    fitted.some((other) => other.item.target === item.target && isOtherVersion(other.item)) ||
    Object.entries(fit.override).some(([key, value]) => !sameData(own(written, key) ?? value, value)) ||
    (item.kind === "hook" && records.parts.some((record) => record.note === note.path && record.file === item.path))
  );
}

/** Where an item restricts in a way that no canonical field can say, other harnesses would get it unrestricted. */
function pinOf({ item, fit }: Fitted): Item["pinned"] {
  const spec = keyedSpec(item.target, item.kind);
  const key = Object.keys(fit.override).find((name) => spec && keySpec(spec, name)?.restricts);
  return (
    item.pinned ??
    (key === undefined ? undefined : { targets: [item.target.id], reason: `no other harness could keep its "${key}"` })
  );
}

function chooseTargets(
  scan: Scan,
  path: string,
  fitted: readonly Fitted[],
  differing: readonly Item[],
  found: Diagnostic[],
): string[] | undefined {
  const pins = fitted.map(pinOf);
  const had = unique(fitted.flatMap(({ item }, index) => pins[index]?.targets ?? item.target.id));
  const reason = pins.find(Boolean)?.reason;
  if (reason && !pins.includes(undefined)) {
    found.push(
      diagnostic("info", "kept-to-source", `${path} goes to ${had.join(", ")} only: ${reason}.`, {
        file: fitted[0]?.item.path,
      }),
    );
    return had;
  }
  const [{ item: first }] = fitted as [Fitted];
  const twins = scan.left.filter(({ kind, id }) => kind === first.kind && foldCase(id) === foldCase(first.id));
  const excluded = [...differing, ...twins].map(({ target }) => target.id).filter((id) => !had.includes(id));
  for (const { item, fit } of fitted) {
    const restraint = findRestraint(scan, item, fit);
    const message = `Only ${item.target.label} holds this ${item.kind} back, by ${restraint}. If that matters, give its note a limit or fewer targets.`;
    if (restraint)
      found.push(diagnostic("warning", "unshared-restriction", message, { file: item.path, target: item.target.id }));
  }
  return excluded.length > 0 ? scan.enabled.map(({ id }) => id).filter((id) => !excluded.includes(id)) : undefined;
}

function describeFit(
  note: Note,
  { item, fit }: Fitted,
  all: readonly Fitted[],
  settings: Settings,
  found: Diagnostic[],
): NoteChange[] {
  const { target, path } = item;
  const place = { file: path, target: target.id };
  const block = overrideBlockPath({ note, target, options: settings.render });
  const changes: NoteChange[] = Object.entries(fit.override).flatMap(([key, value]) =>
    getAt(note.frontmatter, [...block, key]) === undefined ? [{ path: [...block, key], value }] : [],
  );
  for (const [key, value] of Object.entries(fit.unused)) {
    // Two harnesses may share a file, each with keys of its own.
    if (all.some((other) => other.item.path === path && !Object.hasOwn(other.fit.unused, key))) continue;
    const isFree =
      all.every((other) => sameData(own(other.fit.unused, key) ?? value, value)) &&
      sameData(own(note.frontmatter, key) ?? value, value);
    changes.push({
      path:
        isFree && key !== UNUSED_KEY && isNeutralKey(key, note.kind, note.stem) ? [key] : [UNUSED_KEY, target.id, key],
      value,
    });
    found.push(
      diagnostic(
        "warning",
        "dropped-field",
        `${target.label} does not act on "${key}" as written. It stays in the note and reaches no output.`,
        place,
      ),
    );
  }
  for (const field of fit.gained) {
    found.push(
      diagnostic(
        "warning",
        "import-conflict",
        `Here "${note.name}" gains "${field}" entries that it had only in another harness.`,
        place,
      ),
    );
  }
  const secret =
    findSecret(item.native, [], item.kind === "hook") ??
    item.assets.find(({ name }) => /(?:^|\/)\.env(?:\.local)?$/.test(name))?.name;
  if (secret)
    found.push(
      diagnostic(
        "warning",
        "literal-secret",
        `"${secret}" looks like a secret, and is copied into the note. Put a variable in its place.`,
        place,
      ),
    );
  return changes;
}

function addComments(text: string, comments: readonly string[]): string {
  const lines = unique(comments)
    .filter((comment) => !text.includes(comment))
    .map((comment) => `${comment}\n`)
    .join("");
  if (lines === "") return text;
  const end = findFrontmatter(text)?.end;
  return end === undefined ? `---\n${lines}---\n${text}` : splice(text, end, end, lines);
}

/** A note that a publish would refuse must not be made: it would block every other note. */
function findRefusal(scan: Scan, settings: Settings, { note, assets }: BuiltNote): Diagnostic | undefined {
  const routing = startRouting(scan.disk, scan.enabled, settings.render, []);
  routeNotes(routing, [{ note, assets }]);
  return routing.diagnostics.find(({ severity }) => severity === "error");
}

/** One note for the same item in several harnesses: the first (or the note that exists) is canonical, the rest overrides. */
export function buildNote(
  scan: Scan,
  settings: Settings,
  items: readonly [Item, ...Item[]],
  existing?: LoadedNote,
): BuiltNote | undefined {
  const [first] = items;
  const giveUp = (reason = "its body cannot be written as a note and come back the same."): undefined =>
    void scan.diagnostics.push(...items.map(({ path, target }) => notImported(path, reason, target)));
  const drafts = existing
    ? []
    : first.noteBodies
        .map((body) => draft(first, body, settings))
        .map(({ path, text }) => parseNote(text, { ...settings.render, path }));
  const base =
    existing?.note ??
    drafts.flatMap((parsed) => (parsed.ok ? parsed.note : [])).find((note) => fitItem(note, first, settings.render));
  if (!base?.path) return giveUp(drafts[0]?.diagnostics.find(({ severity }) => severity === "error")?.message);
  const { path, stem } = base;
  const assets = existing?.assets ?? first.assets;

  const fitted: Fitted[] = [];
  for (const item of items) {
    const fit = sameAssets(assets, item.assets) ? fitItem(base, item, settings.render) : undefined;
    if (fit && !isSpokenFor(scan, base, { item, fit }, fitted)) fitted.push({ item, fit });
  }
  const differing = items.filter((item) => !fitted.some((other) => other.item === item));
  for (const item of differing) {
    const fix = existing ? "Rename one of the two, or make them agree." : "The note is not published over it.";
    const message = `This ${item.kind} differs from ${existing ? path : first.path}, which has its name, so it is left as it is. ${fix}`;
    scan.diagnostics.push(
      diagnostic("warning", "import-conflict", message, { file: item.path, target: item.target.id }),
    );
  }
  if (fitted.length === 0) return undefined;

  const found: Diagnostic[] = [];
  const widened = unique([
    ...(base.fields["allow-widening"] ?? []),
    ...fitted.flatMap(({ item, fit }) => (fit.widen ? item.target.id : [])),
  ]);
  const joined = base.targets && unique([...base.targets, ...fitted.map(({ item }) => item.target.id)]);
  const targets = existing
    ? joined?.length === base.targets?.length
      ? undefined
      : joined
    : chooseTargets(scan, path, fitted, differing, found);
  const changes: NoteChange[] = [
    ...(targets ? [{ path: [keyOf("targets", stem)], value: targets }] : []),
    ...(widened.length > (base.fields["allow-widening"]?.length ?? 0)
      ? [{ path: [keyOf("allow-widening", stem)], value: widened }]
      : []),
    ...fitted.flatMap((one) => describeFit(base, one, fitted, settings, found)),
  ];
  const problems: Diagnostic[] = [];
  const text = attempt(problems, path, () =>
    addComments(
      writeNote(base, changes),
      fitted.flatMap(({ item }) => item.comments),
    ),
  );
  const parsed =
    text === undefined
      ? undefined
      : text === base.text
        ? { ok: true as const, note: base, diagnostics: [] }
        : parseNote(text, { ...settings.render, path });
  if (text === undefined || !parsed?.ok)
    return giveUp((parsed?.diagnostics ?? problems).find(({ severity }) => severity === "error")?.message);
  const built = { path, text, note: parsed.note, assets, items: fitted.map(({ item }) => item) };
  const refusal = findRefusal(scan, settings, built);
  if (refusal) return giveUp(refusal.message);
  if (!existing || !isEmpty(changes)) scan.diagnostics.push(...found);
  return built;
}
