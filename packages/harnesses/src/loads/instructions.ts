import { posix } from "node:path";
import {
  childPath,
  escapeRegExp,
  filesInTree,
  folderOf,
  getAt,
  hashData,
  isInside,
  isPlainPath,
  listOf,
  nameOf,
  splitList,
} from "@ws/repo";
import { scopeKeyOf } from "../model/define.js";
import { placesOf, templateFolder, templatePattern } from "../model/locations.js";
import { stringsIn } from "../model/references.js";
import type { Target } from "../model/target.js";
import { findSwitch } from "./switches.js";
import type { InstructionText } from "./texts.js";
import type { Load, Loaded, Loading, Miss, View } from "./types.js";
import { foldersDownTo, packagesBelow, parseAt, targetsNamed } from "./view.js";

type When = Load["when"];

/** How a harness follows the `@path` lines of a file. */
export interface Imports {
  hops: number;
  /** It loads a file again for each import of it. */
  repeats?: boolean;
  /** In a linked file, paths count from where the file really is. */
  startsAtRealFile?: boolean;
  /** It follows none inside an HTML comment. */
  skipsComments?: boolean;
  /** It does not follow one that leads above the start folder. */
  staysBelowStart?: boolean;
  /** What it imports here does not count as read when another kind of file imports it too. */
  countsApart?: boolean;
}

export interface Taking {
  when: When;
  reason: string;
  imports?: Imports;
  /** What makes it the same as a file that was taken before. Default: its real path. */
  identity?: string;
  /** The text is cut after so many bytes. */
  budget?: number;
}

/** Collects the instruction files that one harness takes, each real file once. */
export interface InstructionReader {
  target: Target;
  view: View;
  /** The start folder and those above it, the top first, and then the subfolders that it would read on demand. */
  folders: { folder: string; when: When }[];
  has: (path: string) => boolean;
  text: (path: string) => InstructionText;
  isTaken: (path: string) => boolean;
  /** It is noted as a miss if so. */
  isSwitchedOff: (path: string) => boolean;
  /** Gives the number of bytes taken from the file itself. */
  take: (path: string, how: Taking) => number;
  /** Takes the text of one key in a settings file. */
  takeSetting: (path: string, key: string) => void;
  miss: (path: string, cause: Miss["cause"], reason: string, by?: string) => void;
}

export const BELOW = "it reads a subfolder's instructions only when it starts there";

export function whereFound(folder: string, when: When): string {
  if (when === "on-demand") return `read once the work reaches ${folder}`;
  return folder === "." ? "read at every start" : `read at a start in or below ${folder}`;
}

function openReader(target: Target, view: View, found: Loaded): InstructionReader {
  const { tree, start } = view;
  const taken = new Set<string>();
  const has = (path: string): boolean => tree.kindOf(path) === "file";
  const text = (path: string): InstructionText => view.textOf(tree.read(path));
  const about = (path: string): Pick<Load, "target" | "kind" | "name" | "path"> => ({
    target: target.id,
    kind: "rule",
    name: path,
    path: tree.real(path) ?? path,
  });
  const miss: InstructionReader["miss"] = (path, cause, reason, by) => {
    if (has(path)) found.misses.push({ ...about(path), cause, reason, by });
  };

  function isSwitchedOff(path: string): boolean {
    const by = findSwitch(target, view, { kind: "rule", name: path, path });
    if (by && !found.misses.some(({ name }) => name === path)) miss(path, "hidden", `${by} switches it off`, by);
    return by !== undefined;
  }

  function add(path: string, { when, reason, budget = Infinity }: Taking, importedBy?: string): number {
    const size = tree.read(path)?.length ?? 0;
    const bytes = Math.min(size, budget);
    if (bytes < size) miss(path, "cut", `only the first ${bytes} of its ${size} bytes are read`);
    if (bytes > 0)
      found.loads.push({
        ...about(path),
        when,
        bytes,
        startBytes: when === "start" ? bytes : 0,
        reason,
        ...(importedBy && { importedBy }),
      });
    return bytes;
  }

  function follow(from: string, when: When, imports: Imports, chain: readonly string[]): void {
    if (chain.length > imports.hops) return;
    for (const written of imports.skipsComments ? text(from).importsOutsideComments : text(from).imports) {
      const path =
        view.pathOf?.(written) ??
        posix.join(folderOf(imports.startsAtRealFile ? (tree.real(from) ?? from) : from), written);
      const real = isPlainPath(path) && has(path) ? tree.real(path) : undefined;
      const identity = imports.countsApart ? `apart ${real}` : (real ?? "");
      if (real === undefined || chain.includes(real) || (!imports.repeats && (taken.has(real) || taken.has(identity))))
        continue;
      if (imports.staysBelowStart && start !== "." && !isInside(path, start)) {
        miss(
          path,
          "outside",
          `${from} imports it from outside the start folder, which needs each person's approval`,
          from,
        );
        continue;
      }
      if (!imports.repeats) taken.add(identity);
      add(path, { when, reason: `imported by ${from}` }, from);
      follow(path, when, imports, [...chain, real]);
    }
  }

  function take(path: string, how: Taking): number {
    const real = has(path) ? tree.real(path) : undefined;
    if (real === undefined || taken.has(how.identity ?? real) || isSwitchedOff(path)) return 0;
    taken.add(how.identity ?? real);
    const bytes = add(path, real === path ? how : { ...how, reason: `${how.reason}, as ${path}` });
    if (how.imports) follow(path, how.when, how.imports, [real]);
    return bytes;
  }

  function takeSetting(path: string, key: string): void {
    const value = String(parseAt(view, path)?.fields?.[key] ?? "");
    const bytes = Buffer.byteLength(value);
    const entry = { at: [key], hash: hashData(value) };
    if (bytes > 0)
      found.loads.push({ ...about(path), when: "start", bytes, startBytes: bytes, reason: `set as "${key}"`, entry });
  }

  const folders = [
    ...foldersDownTo(start).map((folder) => ({ folder, when: "start" as const })),
    ...packagesBelow(view).map((folder) => ({ folder, when: "on-demand" as const })),
  ];
  return {
    target,
    view,
    folders,
    has,
    text,
    take,
    takeSetting,
    miss,
    isSwitchedOff,
    isTaken: (path) => taken.has(tree.real(path) ?? path),
  };
}

/** Takes the first of `names` that a folder has. Gives the number of bytes taken. */
export function takeFirst(reader: InstructionReader, folder: string, names: readonly string[], how: Taking): number {
  const [first, ...others] = names.map((name) => childPath(folder, name)).filter(reader.has);
  if (first === undefined) return 0;
  for (const path of others) reader.miss(path, "hidden", `${first} is read in its place`, first);
  return reader.take(first, how);
}

/** The files in `folder` that a path template gives. */
export function filesByTemplate({ tree }: View, folder: string, template: string): string[] {
  const files = filesInTree(tree, childPath(folder, templateFolder(template)));
  if (files.length === 0) return [];
  const pattern = new RegExp(`^${templatePattern(childPath(folder, template))}$`, "s");
  return files.filter((path) => pattern.test(path));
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
  view: View,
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
    stringsIn(getAt(parseAt(view, by)?.fields, at))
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
  for (const { path, by } of spec.listedIn ? listedFiles(view, spec.listedIn) : [])
    reader.take(path, { when: "start", reason: `listed in ${by}` });
}

/** Whether a command is the one that prints a harness's rule files. Its folder may have been moved. */
export function printsRules({ kinds }: Target, command: string): boolean {
  const template = kinds.rule?.byHook?.path;
  return template !== undefined && command.includes(`/${nameOf(templateFolder(template))}`);
}

function takePrintedRules({ target, view, text, take }: InstructionReader): void {
  const { rule: { byHook } = {}, hook } = target.kinds;
  for (const folder of byHook && hook ? foldersDownTo(view.start) : [])
    if (printsRules(target, text(childPath(folder, hook?.path ?? "")).text))
      for (const path of filesByTemplate(view, folder, byHook?.path ?? ""))
        take(path, { when: "start", reason: "printed by a hook, once you have approved that" });
}

export function loadInstructions(target: Target, view: View, loading: Loading): Loaded {
  const found: Loaded = { loads: [], misses: [] };
  const reader = openReader(target, view, found);
  if (loading.instructions) loading.instructions(reader);
  else readPlainly(reader);
  takePrintedRules(reader);
  const loaded = new Set(found.loads.map(({ path }) => path));
  return { loads: found.loads, misses: found.misses.filter(({ path, cause }) => cause === "cut" || !loaded.has(path)) };
}
