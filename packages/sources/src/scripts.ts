// The files that a plugin's notes name through its root variable come along, and the variable is made to reach them.
import { isUtf8 } from "node:buffer";
import { HARNESSES, isTableRoot } from "@ws/harnesses";
import { childPath, escapeRegExp, folderOf, isInside, SCRIPT_NAME, unique } from "@ws/repo";
import type { Files } from "@ws/workspace";
import type { Bundle } from "./discover.js";

/** In a source's folder. It is hidden, so that no Markdown file in it is taken for a note. */
export const FILES_FOLDER = ".files";

const VARIABLES = unique(HARNESSES.flatMap(({ plugin }) => plugin?.rootVariables ?? []));
const ROOT = `(?:\\$\\{(?:${VARIABLES.join("|")})(?::?-[^}]*)?\\})+|\\$(?:${VARIABLES.join("|")})\\b`;
const PATH_AFTER = String.raw`(?:\\?["'])?((?:/[^\s"'\x60;|&<>()$*\\,\]]+)?)`;

/** Where a bundle's files lie in the source's folder. */
export const filesFolderOf = ({ plugin = "repository" }: Bundle): string => `${FILES_FOLDER}/${plugin}`;

export function usesRoot(text: string): boolean {
  return VARIABLES.some((name) => text.includes(name));
}

/** `text` with each root variable replaced. */
export function withRoot(text: string, root: string): string {
  return text.replace(/\$\{\/\}|\$\{pathSeparator\}/g, "/").replace(new RegExp(ROOT, "g"), () => root);
}

/** What the project's own test runner or Python would pick up by its name. */
export const RUN_BY_NAME =
  /(?:^|\/)(?:(?:conftest|test_[^/]*|[^/]*_test|(?:site|user)customize)\.py|[^/]*\.(?:test|spec)\.[cm]?[jt]sx?|[^/]*\.py[co]|__tests__\/.*\.[cm]?[jt]sx?)$/;

function filesOf(files: Files, { folder }: Bundle): string[] {
  const paths = [...files.keys()];
  return folder === "."
    ? paths
    : paths.flatMap((path) => (isInside(path, folder) ? path.slice(folder.length + 1) : []));
}

/** The programs that a plugin's own harness puts on the path. */
export function programsOf(files: Files, bundle: Bundle): string[] {
  return bundle.variables ? filesOf(files, bundle).flatMap((path) => /^bin\/([\w.-]+)$/.exec(path)?.[1] ?? []) : [];
}

/** What a plugin's own harness sets for its commands, as the start of a shell line. */
export function exportsFor(files: Files, bundle: Bundle, root: string): string {
  const settings = (bundle.variables ?? []).map((name) => `${name}="${root}"`);
  if (programsOf(files, bundle).length > 0) settings.push(`PATH="${root}/bin:$PATH"`);
  return settings.length > 0 ? `export ${settings.join(" ")}; ` : "";
}

/** All of a plugin, but for what git, a harness or a test runner would act on by itself once it lies in a project. */
export function wholePlugin(files: Files, bundle: Bundle): string[] {
  const isOfRepository = (path: string): boolean => /^\.(?![\w-]+-plugin\/)[^/]*\/|(?:^|\/)\.git|^tests?\//.test(path);
  const isLive = (path: string): boolean =>
    !/^\.[\w-]+-plugin\/|^[^.]+\.json$/.test(path) && isTableRoot(`${FILES_FOLDER}/${path}`);
  return filesOf(files, bundle).filter((path) => !isOfRepository(path) && !isLive(path) && !RUN_BY_NAME.test(path));
}

/**
 * The bundle's files that `text` names after `root`, from the bundle's folder. A script brings its folder along, since
 * it is likely to load its neighbours, and what those name comes too. A command that `runs` in the root needs all.
 */
export function namedFiles(files: Files, bundle: Bundle, text: string, root: string, runs: boolean): string[] {
  if (!text.includes(root)) return [];
  const [{ folder }, own] = [bundle, filesOf(files, bundle)];
  const found = new Set<string>();
  const follow = (within: string, start: string, takesAll: boolean): void => {
    for (const [, written = ""] of within.matchAll(new RegExp(`(?:${start})${PATH_AFTER}`, "g"))) {
      const path = written.replace(/^\/(?:\.\/)?|[/.:]+$/g, "");
      const isScript = SCRIPT_NAME.test(path) || files.get(childPath(folder, path))?.executable;
      const taken = isScript && path.includes("/") ? folderOf(path) : path;
      for (const name of own.filter((one) => (taken === "" ? takesAll : isInside(one, taken)) && !found.has(one))) {
        found.add(name);
        const { bytes } = files.get(childPath(folder, name)) ?? {};
        if (bytes && isUtf8(bytes)) follow(bytes.toString(), ROOT, false);
      }
    }
  };
  follow(text, escapeRegExp(root), runs);
  return [...found];
}

/** A hook or a server of a whole repository names its scripts by their place in it. Gives each the root variable. */
export function markOwnScripts(files: Files, line: string): string {
  const place = /(?<![\w./}$-])(?:\$\{?CLAUDE_PROJECT_DIR(?::-\.)?\}?(\\?")?\/|\.\/)?([\w.-]+(?:\/[\w.-]+)*)/g;
  return line.replace(place, (found, quote: string | undefined, path: string) => {
    const isScript = files.has(path) && (SCRIPT_NAME.test(path) || files.get(path)?.executable);
    return isScript ? `\${CLAUDE_PLUGIN_ROOT}${quote ?? ""}/${path}` : found;
  });
}
