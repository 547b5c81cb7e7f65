import { RUNNER_FOLDER } from "@ws/hook-runner";
import { childPath, escapeRegExp, folderOf, groupBy, once, remembered, unique, type Fields } from "@ws/repo";
import { KINDS } from "../canon/kinds.js";
import { keyedSpec, launchersOf } from "./define.js";
import type { KeyedSpec, Target } from "./target.js";

/** The instruction file that every harness reads, by itself or through an import. */
export const SHARED_INSTRUCTIONS = "AGENTS.md";
/** Where most harnesses find skills, besides their own folders. */
export const SHARED_SKILLS = ".agents/skills/{name}/SKILL.md";
/** Holds a rule's text for harnesses that are only told where to find it. */
export const RULE_TEXT_PATH = ".ws/rules/{path}.md";

export function placesOf(spec: Pick<KeyedSpec, "path" | "alsoAt">): string[] {
  return [spec.path, ...(spec.alsoAt ?? [])];
}

/** The folder that holds all that a template gives. */
export const templateFolder: (template: string) => string = remembered((template) =>
  template.replace(/\/[^/]*\{.*/, ""),
);

/** Matches the paths that a template gives; the first group is the note's id. */
export function templatePattern(template: string): string {
  return escapeRegExp(template).replace("\\{name\\}", "([^/]+)").replace("\\{path\\}", "(.+)");
}

/** Marks the scripts that ws has generated in a folder. */
export function attributesBeside(script: string): string {
  return childPath(folderOf(script), ".gitattributes");
}

/** Rules go to subfolders too. */
const IN_ANY_FOLDER = "(?:.+/)?";

/** The folder at the top in which all of a pattern's paths lie, in lower case. Empty where there is no such folder. */
const topOf = (pattern: string): string =>
  /^(?:[\w-]|\\\.)+(?=\/)/.exec(pattern)?.[0].replaceAll("\\", "").toLowerCase() ?? "";

/** One expression for all patterns would take longer to compile than to use, so each top folder has its own. */
function anyOf(patterns: readonly string[]): (path: string) => boolean {
  const byTop = once(() => groupBy(unique(patterns), topOf));
  const expressionFor = remembered((top) => {
    const all = byTop().get(top) ?? [];
    const fixed = all.filter((pattern) => !pattern.startsWith(IN_ANY_FOLDER));
    const nested = all.flatMap((pattern) => (fixed.includes(pattern) ? [] : pattern.slice(IN_ANY_FOLDER.length)));
    // Patterns that start in any folder share that start, so that a path is searched for it only once.
    const joined = nested.length > 0 ? [...fixed, `${IN_ANY_FOLDER}(?:${nested.join("|")})`] : fixed;
    return all.length > 0 ? new RegExp(`^(?:${joined.join("|")})$`, "is") : undefined;
  });
  return (path) =>
    [path.slice(0, Math.max(path.indexOf("/"), 0)).toLowerCase(), ""].some((top) => expressionFor(top)?.test(path));
}

/** A template for the files beside a skill. At the top of a repository that would be every file, so there is none. */
function besideSkill(template: string): string[] {
  return template.includes("/") ? [`${folderOf(template)}/{path}`] : [];
}

function settingsWithDocuments({ kinds: { agent, command } }: Target): string[] {
  return [agent, command].flatMap((spec) => (typeof spec === "object" ? (spec.inSettings?.paths ?? []) : []));
}

/**
 * Every place where ws may own a whole file or a link, and every file where it may own a part. Nothing else is ever
 * touched. An instruction file is never ws's whole, unless it is a link, whose removal loses no text.
 */
export function ownablePaths(targets: readonly Target[]): Record<"file" | "link" | "part", (path: string) => boolean> {
  const files = [
    templatePattern(RULE_TEXT_PATH),
    templatePattern(`${RUNNER_FOLDER}/{path}`),
    ...besideSkill(SHARED_SKILLS).map(templatePattern),
  ];
  const instructions = [IN_ANY_FOLDER + escapeRegExp(SHARED_INSTRUCTIONS)];
  const foldersOfSkill = (template: string): string[] =>
    [folderOf(template), templateFolder(template)].map(templatePattern);
  const skillFolders = foldersOfSkill(SHARED_SKILLS);
  const shared: string[] = [];
  for (const target of targets) {
    const { rule, hook, skill, permission } = target.kinds;
    for (const kind of KINDS) {
      const spec = keyedSpec(target, kind);
      if (!spec) continue;
      const isShared = kind === "mcp" || (kind === "hook" && spec.format !== "plugin");
      const templates = placesOf(spec).flatMap((path) => (kind === "skill" ? [path, ...besideSkill(path)] : path));
      (isShared ? shared : files).push(
        ...templates.map((path) => (kind === "rule" ? IN_ANY_FOLDER : "") + templatePattern(path)),
      );
    }
    shared.push(
      ...[target.kinds.mcp?.editorFile?.path ?? [], ...settingsWithDocuments(target)].flat().map(escapeRegExp),
    );
    files.push(...[permission?.file ?? []].flat().map(templatePattern));
    shared.push(...(permission?.settings ?? []).map(escapeRegExp));
    files.push(...(skill?.commandsAt ?? []).map(templatePattern));
    files.push(...Object.keys({ ...hook?.companions, ...target.kinds.mcp?.companions }).map(escapeRegExp));
    files.push(...(hook ? launchersOf(hook, Object.values(hook.events)) : []).map(({ path }) => escapeRegExp(path)));
    if (skill?.path.includes("/")) skillFolders.push(...foldersOfSkill(skill.path));
    if (hook?.format === "plugin") files.push(escapeRegExp(attributesBeside(hook.path)));
    instructions.push(
      ...unique([...(rule?.reads ?? []), ...(rule?.ownFile ? [rule.ownFile] : [])]).map(
        (path) => IN_ANY_FOLDER + escapeRegExp(path),
      ),
    );
    files.push(...[rule?.byHook?.path ?? []].flat().map((path) => IN_ANY_FOLDER + templatePattern(path)));
    files.push(...[target.kinds.agent?.grantsPlugin?.path ?? []].flat().map(escapeRegExp));
    const ruleSettings = [rule?.listedIn?.paths, rule?.byHook && hook?.path, rule?.otherNamesIn?.path].flatMap(
      (paths) => paths ?? [],
    );
    shared.push(
      ...ruleSettings.map((path) => IN_ANY_FOLDER + escapeRegExp(path)),
      ...(skill?.hideSkill?.paths ?? []).map(escapeRegExp),
    );
  }
  return {
    file: anyOf(files),
    link: anyOf([...files, ...skillFolders, ...instructions]),
    part: anyOf([...shared, ...instructions]),
  };
}

const matcherOf = remembered((template) => anyOf([templatePattern(template)]));

/** How a harness wants a shared JSON file: what a new one starts with, and how slashes are written. */
export function conventionsOf(
  file: string,
  targets: readonly Target[],
): { base: Fields | undefined; escapesSlashes: boolean } {
  const cells = targets.flatMap((target) =>
    [target.kinds.hook, target.kinds.mcp].flatMap((spec) =>
      spec && placesOf(spec).some((template) => matcherOf(template)(file)) ? [{ target, spec }] : [],
    ),
  );
  return {
    base:
      cells.find(({ spec }) => spec.base)?.spec.base ??
      targets.find(({ kinds }) => kinds.permission?.settings?.includes(file))?.kinds.permission?.base,

    escapesSlashes: cells.some(({ spec }) => "escapesSlashes" in spec && spec.escapesSlashes),
  };
}
