import { posix } from "node:path";
import { childPath, escapeRegExp, filesInTree, folderOf, getAt, isPlainPath, listOf, splitList } from "@ws/repo";
import { scopeKeyOf } from "../model/define.js";
import { placesOf } from "../model/locations.js";
import { stringsIn } from "../model/references.js";
import type { Target } from "../model/target.js";
import { settingsAt } from "./accepted.js";
import type { InstructionReader, Taking, View, When } from "./types.js";
import { filesByTemplate, foldersDownTo, parseAt, targetsNamed } from "./view.js";

export const BELOW = "it reads a subfolder's instructions only when it starts there";

export function whereFound(folder: string, when: When): string {
  if (when === "on-demand") return `read once the work reaches ${folder}`;
  return folder === "." ? "read at every start" : `read at a start in or below ${folder}`;
}

/** Takes the first of `names` that a folder has. Gives the number of bytes taken. */
export function takeFirst(reader: InstructionReader, folder: string, names: readonly string[], how: Taking): number {
  const [first, ...others] = names.map((name) => childPath(folder, name)).filter(reader.has);
  if (first === undefined) return 0;
  for (const path of others) reader.miss(path, "hidden", `${first} is read in its place`, first);
  return reader.take(first, how);
}

/** The globs that a rule file is scoped to. None: it always applies. */
export function globsOf(view: View, path: string, key: string): string[] {
  const value = parseAt(view, path)?.fields?.[key];
  const globs = typeof value === "string" ? splitList(value) : listOf(value).map(String);
  return globs.some((glob) => glob === "**" || glob === "**/*") ? [] : globs;
}

export function scopedTaking(globs: readonly string[], folder: string, when: When): Taking {
  if (globs.length === 0) return { when, reason: whereFound(folder, when) };
  return { when: "on-demand", reason: `read for files that match ${globs.join(", ")}` };
}

/** Takes the rule files of `owner` in one folder. */
export function takeRuleFiles(reader: InstructionReader, owner: Target, folder: string, when: When): void {
  const switches = Object.entries(reader.target.kinds.rule?.skipsFilesWith ?? {});
  const { file, always = {} } = owner.kinds.rule ?? {};
  const scopeKey = scopeKeyOf(owner);
  const flags = Object.entries(always).filter(([key]) => key !== scopeKey);
  for (const path of (file ? placesOf(file) : []).flatMap((template) =>
    filesByTemplate(reader.view, folder, template),
  )) {
    const fields = { ...file?.whenAbsent, ...parseAt(reader.view, path)?.fields };
    const switchedOff = switches.find(([key, value]) => stringsIn(fields[key]).includes(value));
    if (switchedOff) {
      reader.miss(path, "hidden", `its "${switchedOff[0]}" says so`, path);
      continue;
    }
    const isAlways = flags.length > 0 && flags.every(([key, value]) => fields[key] === value);
    const globs = isAlways || scopeKey === undefined ? [] : globsOf(reader.view, path, scopeKey);
    const isOnRequest = flags.length > 0 && !isAlways && globs.length === 0;
    const how: Taking = isOnRequest
      ? { when: "on-demand", reason: "read on request" }
      : scopedTaking(globs, folder, when);
    reader.take(path, { ...how, identity: `rule ${path}` });
  }
}

/** The files that a list in the settings names. Globs are followed as far as `*` and `**`. */
export function listedFiles(
  { target, view }: Pick<InstructionReader, "target" | "view">,
  { paths, at }: { paths: string[]; at: string[] },
): { path: string; by: string }[] {
  const settings = foldersDownTo(view.start).flatMap((folder) => paths.map((path) => childPath(folder, path)));
  const matching = (pattern: string): string[] => {
    if (!pattern.includes("*")) return [pattern];
    const source = escapeRegExp(pattern).replaceAll("\\*\\*/", "(?:.+/)?").replaceAll("\\*", "[^/]*");
    const top = folderOf(pattern.slice(0, pattern.indexOf("*") + 1));
    const depth = pattern.includes("**") ? Infinity : pattern.split("/").length;
    return filesInTree(view.tree, top, depth).filter((path) => new RegExp(`^${source}$`).test(path));
  };
  // An entry is looked for in every folder from the top down to the start folder.
  const expand = (entry: string): string[] =>
    foldersDownTo(view.start)
      .map((folder) => view.pathOf?.(entry) ?? posix.join(folder, entry))
      .filter(isPlainPath)
      .flatMap(matching);
  return settings.flatMap((by) =>
    stringsIn(getAt(settingsAt(target, view, by), at))
      .flatMap(expand)
      .map((path) => ({ path, by })),
  );
}

/** Where a harness looks for instructions, if not in every folder on the way to the start folder and below it. */
export interface InstructionSearch {
  /** It reads no subfolder's once the work goes there. */
  skipsBelow?: boolean;
  skipsAbove?: boolean;
  /** The one folder whose rule files it reads. */
  rulesAt?: "top" | "start";
  /** Those of its files that it reads beside the first of the others, and in the start folder alone. */
  besides?: string[];
}

/** For a harness whose formats say the rest. */
export function readPlainly(
  reader: InstructionReader,
  { skipsBelow, skipsAbove, rulesAt, besides = [] }: InstructionSearch = {},
): void {
  const { target, view } = reader;
  const spec = target.kinds.rule;
  if (!spec) return;
  const imports = spec.importLine || spec.expandsImports ? { hops: 4 } : undefined;
  const names = spec.reads.filter((name) => !besides.includes(name));
  const owners = [target, ...targetsNamed(view.targets, spec.alsoReads ?? [])];
  for (const { folder, when } of reader.folders) {
    const how = { when, reason: whereFound(folder, when), imports, budget: spec.budgetBytes };
    if (rulesAt === undefined || folder === (rulesAt === "top" ? "." : view.start))
      for (const owner of owners) takeRuleFiles(reader, owner, folder, when);
    if (when === "on-demand" && skipsBelow)
      for (const name of names) reader.miss(childPath(folder, name), "below", BELOW);
    else if (when === "start" && skipsAbove && folder !== view.start) continue;
    else if (spec.firstFileOnly) takeFirst(reader, folder, names, how);
    else for (const name of names) reader.take(childPath(folder, name), how);
    for (const name of folder === view.start ? besides : []) reader.take(childPath(folder, name), how);
  }
  for (const { path, by } of spec.listedIn ? listedFiles(reader, spec.listedIn) : [])
    reader.take(path, { when: "start", reason: `listed in ${by}` });
}
