import { existsSync, lstatSync, realpathSync } from "node:fs";
import { dirname, join } from "node:path";
import { findHarness, isDefaultTarget } from "@ws/harnesses";
import { TARGETS, canonicalTargets } from "@ws/overrides-render";
import {
  RenderError,
  finding,
  insidePath,
  openDisk,
  realPathOrNothing,
  rewriteFile,
  walkFolders,
  type Diagnostic,
} from "@ws/repo";
import { SENTINEL_PATH } from "@ws/sentinel";
import { detectTargets, loadWorkspace, writeConfigSchema } from "@ws/workspace";
import { ignoreInGit } from "./complete.js";
import { configFile, starterNotes } from "./starter-files.js";

const NESTED_SEARCH_DEPTH = 4;
const DEFAULT_TARGETS = TARGETS.filter(isDefaultTarget).map(({ id }) => id);

export interface DefaultsPlan {
  targets: string[];
  /** Harnesses that have files here which no publish wrote. */
  importable: string[];
  /** In the order of writing. `ws.yaml` is first, so that a resumed init keeps its targets. */
  files: Map<string, string>;
  /** Those of `files` that git must ignore. */
  personal: string[];
  diagnostics: Diagnostic[];
}

/** What a workspace without a template starts with. */
export function planDefaults(root: string, force: boolean): DefaultsPlan {
  const has = (path: string): boolean => existsSync(join(root, path));
  const workspace = has("ws.yaml") ? loadWorkspace(root) : undefined;
  const published = has(".ws/published.json");
  const found = existsSync(root) && !published ? detectTargets(root) : [];
  const targets = workspace?.config.targets ?? (found.length > 0 ? found : DEFAULT_TARGETS);
  const diagnostics = [...(workspace?.diagnostics ?? [])];
  const files = new Map([["ws.yaml", configFile(targets)]]);
  const starters = canonicalTargets(targets).flatMap((id) => findHarness(id)?.starter ?? []);
  const personal: string[] = [];

  // A teammate's fresh clone has no sentinel, and must not get back the defaults that the team deleted.
  if (force || !published) {
    const vault = workspace?.config.vault ?? "vault";
    for (const [path, text] of Object.entries(starterNotes(vault))) files.set(`${vault}/${path}`, text);
    for (const [path, text] of starters.flatMap(({ teamFiles }) => Object.entries(teamFiles))) files.set(path, text);
  }
  for (const starter of starters) {
    const file = starter.personalFile({ has, findNested: (name) => findNested(root, name) });
    if ("text" in file) {
      files.set(file.path, file.text);
      personal.push(file.path);
    } else {
      diagnostics.push(finding("stub-skipped", { path: file.path, skipped: file.skipped }, { file: file.because }));
    }
  }
  for (const path of [...files.keys(), SENTINEL_PATH, ".ws/.gitignore"]) requireRealFolder(root, dirname(path));
  return { targets, importable: workspace ? [] : found, files, personal, diagnostics };
}

/** Writes the planned files that do not exist. */
export function applyDefaults(
  root: string,
  plan: Pick<DefaultsPlan, "files" | "personal">,
): { changes: { path: string; action: "added" }[]; diagnostics: Diagnostic[] } {
  // First, so that a personal file is never there to be committed.
  const missed = ignoreInGit(root, ".gitignore", [SENTINEL_PATH, ...plan.personal]);
  const changes = [...plan.files].flatMap(([path, text]) => {
    if (lstatSync(join(root, path), { throwIfNoEntry: false })) return [];
    rewriteFile(openDisk(root), path, text);
    return [{ path, action: "added" as const }];
  });
  const schema = writeConfigSchema({ root });
  if (schema) changes.push({ path: schema, action: "added" });
  if (missed.length === 0) return { changes, diagnostics: [] };
  return { changes, diagnostics: [finding("gitignore-unusable", { missed }, { file: ".gitignore" })] };
}

function findNested(root: string, name: string): string | undefined {
  const enters = (path: string, folder: string): boolean =>
    !/^(\.|node_modules$)/.test(folder) && path.split("/").length <= NESTED_SEARCH_DEPTH;
  for (const { folder, entries } of walkFolders(root, ".", enters)) {
    if (folder !== "." && entries.some((entry) => entry.name === name)) return `${folder}/${name}`;
  }
  return undefined;
}

/** Refuses a folder that is, or lies below, a file or a link to somewhere else. */
function requireRealFolder(root: string, folder: string): void {
  if (folder === ".") return;
  requireRealFolder(root, dirname(folder));
  const place = join(root, folder);
  if (!lstatSync(place, { throwIfNoEntry: false })) return;
  const real = realPathOrNothing(place);
  if (real && insidePath(realpathSync(root), real) !== undefined && lstatSync(real).isDirectory()) return;
  throw new RenderError(finding("unsafe-path.init", { folder }));
}
