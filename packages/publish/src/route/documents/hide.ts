import { loadingOf, type DocumentSpec, type Target } from "@ws/harnesses";
import { readSettingsFile, textFile, type PartOutput } from "@ws/outputs";
import type { Note } from "@ws/overrides-render";
import { emitDocument, fillPath } from "@ws/overrides-render/internal";
import { covers } from "@ws/readers";
import { absoluteOf, getAt, isMap, unlessFaulty, withTilde, type Fields } from "@ws/repo";
import { chooseFile, type RouteContext } from "@ws/workspace";
import type { Breach } from "../../limits/breaches.js";
import { origin, type Routed } from "../routing.js";
import type { SearchPaths } from "./search-paths.js";

// The ways to keep a harness from a copy that it would find in another's folder.

/** Outputs that hide a copy from one harness. */
export interface Shield extends Partial<Routed> {
  reader: Target;
  way: Breach["way"];
  /** What ws does, as a clause. */
  how: string;
  /** Nothing could be done. */
  isLost?: boolean;
}

/** The setting that keeps a skill from the reader's model, unless the shape of its settings defeats that. */
export function hidingSetting(context: RouteContext, note: Note, reader: Target, name: string): PartOutput | undefined {
  const { hideSkill, hidesSkillsByList } = reader.kinds.skill ?? {};
  if (!hideSkill) return undefined;
  const { paths, at, value } = hideSkill;
  const file = chooseFile(context.project.tree, paths);
  if (hidesSkillsByList) return { file, type: "item", at, value: name, ...origin(note, [reader]) };
  // The setting goes into this file, so the comparison reports one that cannot be read.
  const settings = unlessFaulty(() => readSettingsFile(context.disk, file));
  const levels = at.map((_, depth) => getAt(settings, at.slice(0, depth + 1)) ?? {});
  const isOverruled = (rules: Fields, key: string): boolean => {
    const later = Object.entries(rules).slice(Object.keys(rules).indexOf(key) + 1);
    return key in rules && later.some(([other, action]) => action !== value && covers(other, key.replace(/\*$/, "")));
  };
  if (!levels.every((rules, depth) => isMap(rules) && !isOverruled(rules, at[depth + 1] ?? name))) return undefined;
  if ((getAt(settings, [...at, name]) ?? value) !== value) return undefined;
  return { file, type: "key", at: [...at, name], value, ...origin(note, [reader]) };
}

/** Whether ws can put a file there that no other harness finds through a link. */
export function isFreePlace({ base }: RouteContext, searchPaths: SearchPaths, path: string): boolean {
  return searchPaths.real(path) === path && base().kindOf(path) === undefined;
}

/** Something that takes the copy's place for the reader, if the reader has a form for that. */
export function shieldFor(
  context: RouteContext,
  searchPaths: SearchPaths,
  note: Note,
  breach: Breach,
): Shield | undefined {
  const { reader, spec, kind, name, way } = breach;
  const standIn = (format: DocumentSpec, id: string, keys: Fields, body: string, what: string): Shield | undefined => {
    const path = fillPath(format.path, id);
    const file = textFile(path, emitDocument(note, format, keys, body), origin(note, [reader]));
    return isFreePlace(context, searchPaths, path) ? { reader, way, files: [file], how: `${path} ${what}` } : undefined;
  };
  const { command } = reader.kinds;
  if (way === "typed") {
    // The skill's name alone, so that an edit to its text needs no publish.
    const where =
      context.home === undefined ? breach.path : withTilde(absoluteOf(context.disk, breach.path), context.home);
    const body = `\nRead the file \`${where}\`, and do what it says.\n\n$ARGUMENTS\n`;
    return typeof command === "object"
      ? standIn(command, name, { description: `Uses the skill ${name}.` }, body, "takes its place as a command")
      : undefined;
  }
  const setting = kind === "skill" ? hidingSetting(context, note, reader, name) : undefined;
  if (setting) return { reader, way, parts: [setting], how: `ws denies the skill in ${setting.file}` };
  const description = `Do not use this ${kind}. ${reader.label} could not keep its limits.`;
  const keys = { name, description, ...spec.manual, ...spec.blockingKeys };
  const isFirst = spec.ownCopyWins ?? loadingOf(reader)[kind]?.order !== undefined;
  return isFirst && spec.format === "markdown"
    ? standIn(
        spec,
        note.id,
        keys,
        `\nThis file only hides the ${kind} of this name. Do nothing, and say so.\n`,
        "hides it",
      )
    : undefined;
}
