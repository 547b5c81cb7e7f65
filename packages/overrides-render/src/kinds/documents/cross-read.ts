import { templateFolder, type DocumentSpec, type Target } from "@ws/harnesses";
import { readSettingsFile, type PartOutput } from "@ws/outputs";
import { getAt, isMap, own, unlessFaulty, type Disk, type Fields, type Severity } from "@ws/repo";
import { keyOf } from "../../note/fields.js";
import { mayWiden } from "../../render/draft.js";
import type { Rendering } from "../../render/rendering.js";
import { crossRead, leak } from "../../route/findings.js";
import { chooseFile, origin, type Routed } from "../../route/routing.js";
import { isCopy, type Copy } from "./copy.js";

/** What follows from a harness reading other targets' copies of one note. */
export interface CrossReading extends Partial<Routed> {
  /** It gets the note although it was not to. */
  isLeak?: boolean;
}

/** A harness, looking at another target's copy. */
interface Encounter {
  reader: Target;
  /** How the reader takes files of that kind. */
  spec: DocumentSpec;
  /** What the reader was to get, if the note is meant for it. */
  mine: Rendering | undefined;
  copy: Copy;
  where: string;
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

/** The setting that keeps a manual skill from the reader's model, unless the shape of its settings defeats that. */
function hidingSetting(disk: Disk, { reader, spec, copy }: Encounter): PartOutput | undefined {
  if (!spec.hideSkill) return undefined;
  const { paths, at, value } = spec.hideSkill;
  const file = chooseFile(disk, paths);
  // The setting goes into this file, so the comparison reports one that cannot be read.
  const settings = unlessFaulty(() => readSettingsFile(disk, file));
  const name = String(copy.document.fields.name ?? copy.note.name);
  const levels = at.map((_, depth) => getAt(settings, at.slice(0, depth + 1)) ?? {});
  const isOverruled = (rules: Fields, key: string): boolean => {
    const keys = Object.keys(rules);
    return keys.includes(key) && keys.slice(keys.indexOf(key) + 1).some((later) => later.includes("*"));
  };
  if (!levels.every((rules, depth) => isMap(rules) && !isOverruled(rules, at[depth + 1] ?? name))) return undefined;
  if ((getAt(settings, [...at, name]) ?? value) !== value) return undefined;
  return { file, type: "key", at: [...at, name], value, ...origin(copy.note, [reader]) };
}

function warning({ reader, copy, where }: Encounter, consequence: string, severity?: Severity): CrossReading {
  return { diagnostics: [crossRead(copy.note, reader, `${reader.label} also reads ${where}${consequence}`, severity)] };
}

/** The reader's own copy hides the other, as long as the two have one name. */
function judgeHidden(encounter: Encounter, own: Copy): CrossReading {
  const { copy, spec, reader } = encounter;
  const name = spec === reader.kinds.skill ? nameAsSkill(copy) : undefined;
  if (name === undefined || name === nameAsSkill(own)) return {};
  return warning(
    encounter,
    `, where this ${copy.note.kind} is called "${name}", so it lists it twice. Give both copies that name.`,
  );
}

function judgeExposed(disk: Disk, encounter: Encounter): CrossReading {
  const exposed = ", where nothing keeps this manual skill from its model";
  const setting = hidingSetting(disk, encounter);
  if (setting)
    return {
      ...warning(encounter, `${exposed}, so ws denies the skill in ${setting.file}.`, "info"),
      parts: [setting],
    };
  const { stem } = encounter.copy.note;
  const fix = `Leave that copy out with "${keyOf("targets", stem)}", or accept it with "${keyOf("allow-widening", stem)}".`;
  return { ...warning(encounter, `${exposed}. ${fix}`), isLeak: true };
}

/** Undefined when this copy makes no difference to the reader. */
function judge(disk: Disk, encounter: Encounter): CrossReading | undefined {
  const { reader, spec, mine, copy, where } = encounter;
  const { note } = copy;
  const own = mine && isCopy(mine) && mine.document.spec === spec ? mine : undefined;
  if (own && spec.ownCopyWins) return judgeHidden(encounter, own);
  const staysManual = spec.manual && copy.document.spec.manual;
  if (note.fields.manual && !staysManual && !(mine && mayWiden(mine))) return judgeExposed(disk, encounter);
  if (!mine || mine.withheld) return { diagnostics: [leak(note, reader, where, mine)], isLeak: true };
  if (own && spec.listsEveryCopy)
    return warning(encounter, ", so it lists this skill twice. One of the two targets is enough.");
  if (own && differs(own, copy))
    return warning(encounter, " and may prefer that copy, which an override makes different.");
  return undefined;
}

/** How `reader` takes another target's copy, if it reads that folder at all. */
function specForCopy(reader: Target, { target, document }: Copy): DocumentSpec | undefined {
  const kind = document.spec === target.kinds.agent ? "agent" : "skill";
  const spec = reader.kinds[kind];
  // A harness without commands takes other harnesses' commands for skills.
  const isRead = document.spec === target.kinds[kind] || (reader.kinds.command === "skill" && spec?.ownCopyWins);
  return isRead && spec?.alsoReads?.includes(target.id) ? spec : undefined;
}

/** The first way in which it matters that `reader` loads another target's copy. */
export function checkCrossRead(disk: Disk, renderings: readonly Rendering[], reader: Target): CrossReading {
  const mine = renderings.find(({ target }) => target === reader);
  for (const copy of renderings.filter(isCopy)) {
    const spec = specForCopy(reader, copy);
    const verdict = spec && judge(disk, { reader, spec, mine, copy, where: templateFolder(copy.document.spec.path) });
    if (verdict) return verdict;
  }
  return {};
}
