import { posix } from "node:path";
import { attempt } from "../errors.js";
import type { RenderedDocument } from "../render/document.js";
import { mayWiden, withhold } from "../render/job.js";
import { isDelivered, type Rendering } from "../render/render.js";
import { readSettingsFile } from "../shared/open.js";
import { templateFolder } from "../targets/locations.js";
import type { DocumentSpec, Target } from "../targets/types.js";
import { foldCase } from "../text.js";
import { getAt, isMap, merge, own } from "../values.js";
import { decode } from "../workspace/disk.js";
import { emitYaml } from "../yaml/emit.js";
import { readYaml } from "../yaml/read.js";
import {
  addFile,
  chooseFile,
  origin,
  reportCrossRead,
  reportFindings,
  reportLeak,
  type RenderedNote,
  type Routing,
} from "./outputs.js";
import { keepOuterPermissions } from "./route-permissions.js";

type Copy = Rendering & { document: RenderedDocument };

const isCopy = (rendering: Rendering): rendering is Copy => isDelivered(rendering) && rendering.document !== undefined;

/** A command that goes out as a skill, or the reverse, gives way to a note that is of that kind by itself. */
function yieldToNativeNotes(notes: readonly RenderedNote[]): void {
  const copies = notes.flatMap(({ renderings }) => renderings.filter(isCopy));
  const isConverted = ({ note, target, document }: Copy): boolean => target.kinds[note.kind] !== document.spec;
  const native = new Map(
    copies.filter((copy) => !isConverted(copy)).map((copy) => [foldCase(copy.document.path), copy.note]),
  );
  for (const copy of copies.filter(isConverted)) {
    const other = native.get(foldCase(copy.document.path));
    if (other)
      withhold(copy, `here it would be a ${other.kind}, and ${other.path} has that name`, "Rename one of the two.");
  }
}

function addCopy(routing: Routing, { note, assets }: RenderedNote, { target, document }: Copy): void {
  const from = origin(note, [target]);
  const folder = posix.dirname(document.path);
  addFile(routing, document.path, document.text, from);
  const beside = new Map(
    document.spec === target.kinds.skill ? assets.map((asset) => [`${folder}/${asset.name}`, asset]) : [],
  );
  for (const { path, text, fields } of document.sidecars) {
    // A sidecar that the author wrote keeps its keys, under the ones that ws must set.
    const written = beside.get(path);
    const file = written && posix.join(posix.dirname(from.note), written.name);
    const parsed = written && attempt(routing.diagnostics, file, () => readYaml(decode(written.bytes).text, { file }));
    routing.diagnostics.push(...(parsed?.diagnostics ?? []));
    addFile(routing, path, parsed?.ok ? emitYaml(merge(parsed.data, fields)) : text, from);
    beside.delete(path);
  }
  for (const [path, { bytes, hash, mode }] of beside) routing.files.push({ path, bytes, hash, mode, ...from });
}

/** Keeps a manual skill from the model through the reader's settings. Gives their path, unless their shape defeats that. */
function hideSkill(routing: Routing, reader: Target, spec: DocumentSpec, copy: Copy): string | undefined {
  if (!spec.hideSkill) return undefined;
  const { paths, at, value } = spec.hideSkill;
  const file = chooseFile(routing.disk, paths);
  const settings = attempt([], file, () => readSettingsFile(routing.disk, file));
  const name = String(copy.document.fields.name ?? copy.note.name);
  const levels = at.map((_, depth) => getAt(settings, at.slice(0, depth + 1)) ?? {});
  const isOverruled = (rules: unknown, key: string | undefined): boolean => {
    const keys = Object.keys(rules as object);
    return keys.includes(key ?? "") && keys.slice(keys.indexOf(key ?? "") + 1).some((later) => later.includes("*"));
  };
  if (!levels.every((rules, depth) => isMap(rules) && !isOverruled(rules, at[depth + 1] ?? name))) return undefined;
  if ((getAt(settings, [...at, name]) ?? value) !== value) return undefined;
  routing.parts.push({ file, type: "key", at: [...at, name], value, ...origin(copy.note, [reader]) });
  return file;
}

/** Skills hide each other by name. A command file counts by its file name, and in a subfolder is not found at all. */
function nameAsSkill({ note, target, document }: Copy): string | undefined {
  if (document.spec === target.kinds.skill) return String(document.fields.name ?? note.name);
  return note.id.includes("/") ? undefined : note.id;
}

function differs(mine: Copy, other: Copy): boolean {
  const keys = ["name", "description", ...Object.keys(own(mine.note.overrides, mine.target.id) ?? {})];
  return mine.note.kind === "agent"
    ? false
    : keys.some((key) => getAt(mine.document.fields, [key]) !== getAt(other.document.fields, [key]));
}

/** Says where `reader` will load another target's copy in a way that matters. True if it was not to have the note. */
function checkCrossRead(routing: Routing, { note, renderings }: RenderedNote, reader: Target): boolean {
  const mine = renderings.find(({ target }) => target === reader);
  for (const copy of renderings.filter(isCopy)) {
    const kind = copy.document.spec === copy.target.kinds.agent ? "agent" : "skill";
    const spec = reader.kinds[kind];
    // A harness without commands takes other harnesses' commands for skills.
    const isRead =
      copy.document.spec === copy.target.kinds[kind] || (reader.kinds.command === "skill" && spec?.ownCopyWins);
    if (!spec?.alsoReads?.includes(copy.target.id) || !isRead) continue;
    const hasOwn = mine !== undefined && isCopy(mine) && mine.document.spec === spec;
    const where = templateFolder(copy.document.spec.path);
    if (hasOwn && spec.ownCopyWins) {
      const name = kind === "skill" ? nameAsSkill(copy) : undefined;
      if (name === undefined || name === nameAsSkill(mine)) return false;
      const message = `${reader.label} also reads ${where}, where this ${note.kind} is called "${name}", so it lists it twice. Give both copies that name.`;
      return (reportCrossRead(routing, note, reader, message), false);
    }
    if (note.fields.manual && !(spec.manual && copy.document.spec.manual) && !(mine && mayWiden(mine))) {
      const file = hideSkill(routing, reader, spec, copy);
      const ignores = `${reader.label} also reads ${where}, where nothing keeps this manual skill from its model`;
      if (file) reportCrossRead(routing, note, reader, `${ignores}, so ws denies the skill in ${file}.`, "info");
      else
        reportCrossRead(
          routing,
          note,
          reader,
          `${ignores}. Leave that copy out with "${note.stem}-targets", or accept it with "${note.stem}-allow-widening".`,
        );
      return !file;
    }
    if (!mine || mine.withheld) return (reportLeak(routing, note, reader, where, mine), true);
    if (hasOwn && spec.listsEveryCopy) {
      reportCrossRead(
        routing,
        note,
        reader,
        `${reader.label} also reads ${where}, so it lists this skill twice. One of the two targets is enough.`,
      );
      return false;
    }
    if (hasOwn && differs(mine, copy)) {
      reportCrossRead(
        routing,
        note,
        reader,
        `${reader.label} also reads ${where} and may prefer that copy, which an override makes different.`,
      );
      return false;
    }
  }
  return false;
}

/** Skills, agents and commands: a file each, per target. */
export function routeDocuments(routing: Routing, notes: readonly RenderedNote[]): void {
  yieldToNativeNotes(notes);
  for (const rendered of notes) {
    reportFindings(
      routing,
      rendered.renderings,
      new Set(routing.targets.filter((reader) => checkCrossRead(routing, rendered, reader))),
    );
  }
  // After the skills that are hidden through settings, since an agent must not get those back.
  keepOuterPermissions(
    routing,
    notes.flatMap(({ renderings }) => renderings.filter(isCopy)),
  );
  for (const rendered of notes) for (const copy of rendered.renderings.filter(isCopy)) addCopy(routing, rendered, copy);
}
