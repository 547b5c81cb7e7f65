import { existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { MANIFEST_FILE, foldPath, foldersAbove, hasCrlf, isBehindLink, openDisk, withLineEndings } from "@ws/repo";
import { readBase } from "../engine/bases.js";
import { hashFile, isCrlfText, isText } from "../engine/content.js";
import { decide } from "../engine/decide.js";
import { mergeFile } from "../engine/merge.js";
import { readState, statAt } from "./disk.js";
import { publishedPaths } from "./published.js";
import { BASE_FOLDER, describeFile, type BaseFile } from "./record.js";
import { hasRegions, holdsOnlyRegions, mergeAroundRegions } from "./regions.js";
import type { FileState, Template, TemplateChange } from "./types.js";

const HAS_RUN_BIT = process.platform !== "win32";

/** A change, and what carrying it out takes. */
export interface Step extends TemplateChange {
  /** Goes to `path`, or for a conflict to its copy. */
  write?: FileState;
  /** What was judged to be at `path`, which `write` or a removal may replace. */
  found?: FileState;
  needsBackup?: boolean;
}

/** Lays a template over a workspace that has no base to merge against. */
export function planSeed(workspace: string, template: Template, force: boolean): Step[] {
  const [own, shipped] = [readState(workspace, MANIFEST_FILE), template.files.get(MANIFEST_FILE)];
  // Without their manifest, a publish here would take the template's outputs for hand-written files.
  const keepsManifest = own && shipped && hashFile(own.content) !== hashFile(shipped.content);
  const published = keepsManifest ? publishedPaths(template) : new Set<string>();
  return [...template.files].flatMap(([path, file]): Step[] => {
    if (published.has(path)) {
      const reason = path === MANIFEST_FILE ? "this workspace has its own" : "ws publish writes it from its note";
      return [{ path, action: "skipped", reason }];
    }
    const obstacle = findObstacle(workspace, path, new Map());
    if (obstacle) return [{ path, action: "kept", reason: obstacle }];
    const local = readState(workspace, path);
    if (!local) return [{ path, action: "added", write: file }];
    if (hashFile(local.content) === hashFile(file.content)) {
      if (!file.executable || local.executable || local.link || !HAS_RUN_BIT) return [];
      return [{ path, action: "replaced", found: local, write: { ...local, executable: true } }];
    }
    if (force) return [{ path, action: "replaced", found: local, write: file, needsBackup: true }];
    return [{ path, action: "kept", reason: "it differs from the template's" }];
  });
}

/** The three-way update. Removals come first, since a new path may need the place of an old one. */
export function planUpdate(workspace: string, template: Template, base: Map<string, BaseFile>): Step[] {
  const next = trackedFiles(template);
  const steps: Step[] = [];
  const leaving: Leaving = new Map();
  for (const [path, { hash }] of base) {
    const local = next.has(path) ? undefined : readState(workspace, path);
    if (!local) continue;
    if (isBehindLink({ root: workspace }, path))
      steps.push({ path, action: "kept", reason: "the template dropped it, but here it lies behind a link" });
    else if (decide({ base: hash, ours: hashFile(local.content), theirs: undefined }) === "removed") {
      steps.push({ path, action: "removed", found: local });
      leaving.set(foldPath(path), statAt(workspace, path)?.ino);
    } else if (!holdsOnlyRegions(local.content))
      steps.push({ path, action: "kept", reason: "the template dropped it, but you edited it" });
  }
  for (const [path, file] of next) {
    const step = updateFile(workspace, path, file, base.get(path), leaving);
    if (step) steps.push(step);
  }
  return steps;
}

/** The files that updates follow. */
export function trackedFiles(template: Template): Map<string, FileState> {
  const published = publishedPaths(template);
  return new Map([...template.files].filter(([path]) => !published.has(path)));
}

/** Files about to be removed: the inode by folded path, because `a.md` and `A.md` may or may not be one file. */
type Leaving = Map<string, number | undefined>;

function updateFile(
  workspace: string,
  path: string,
  file: FileState,
  base: BaseFile | undefined,
  leaving: Leaving,
): Step | undefined {
  const next = describeFile(file);
  if (base?.hash === next.hash && base.executable === next.executable && base.crlf === next.crlf) return undefined;
  const conflict = (reason: string): Step => ({ path, action: "conflict", reason, write: file });

  const vacated = [...foldersAbove(path), path].some((place) => isLeaving(workspace, place, leaving));
  const obstacle = vacated ? undefined : findObstacle(workspace, path, leaving);
  if (obstacle) return conflict(obstacle);
  const local = vacated ? undefined : readState(workspace, path);
  const ours = local && hashFile(local.content);
  const decision = decide({ base: base?.hash, ours, theirs: next.hash });
  if (decision === "added") return { path, action: "added", write: file };
  if (!local) return decision === "none" ? undefined : conflict("you removed it, and the template changed it");

  // The run bit and the line endings follow the template only when it changed them.
  const executable = base?.executable === next.executable || !HAS_RUN_BIT ? local.executable : file.executable;
  const crlf = base && base.crlf !== next.crlf ? isCrlfText(file.content) : isCrlfText(local.content);
  const styled = (content: Buffer): Buffer =>
    !isText(content) || crlf === hasCrlf(content) ? content : withLineEndings(content, crlf);
  const change = (action: "replaced" | "merged", content: Buffer, link: boolean): Step | undefined => {
    if (content.equals(local.content) && executable === local.executable) return undefined;
    const needsBackup = action === "merged" || isBehindLink({ root: workspace }, path);
    return { path, action, found: local, write: { content, link, executable }, needsBackup };
  };

  if (decision === "none") return change(ours === next.hash ? "replaced" : "merged", styled(local.content), local.link);
  if (!base) return conflict("the template added a file where you have one");
  const isShared = !local.link && !file.link && [local.content, file.content].some(hasRegions);
  if (decision === "replaced" && !isShared) return change("replaced", styled(file.content), file.link);
  const old = local.link || file.link ? undefined : readBase(openDisk(workspace), BASE_FOLDER, base.hash);
  if (!old) return conflict("you both changed it, and there is no earlier text to merge against");
  const merged = (isShared ? mergeAroundRegions : mergeFile)(path, local.content, old, file.content);
  return merged ? change("merged", styled(merged), false) : conflict("you both changed the same part");
}

function isLeaving(workspace: string, path: string, leaving: Leaving): boolean {
  const folded = foldPath(path);
  return leaving.has(folded) && leaving.get(folded) === statAt(workspace, path)?.ino;
}

/** Whether the removals take a whole folder with them. */
function isEmptied(workspace: string, path: string, leaving: Leaving): boolean {
  if (!statAt(workspace, path)?.isDirectory()) return isLeaving(workspace, path, leaving);
  const names = readdirSync(join(workspace, path));
  return names.length > 0 && names.every((name) => isEmptied(workspace, `${path}/${name}`, leaving));
}

/** What stops a file from being written at `path`. It is never cleared away, not even by force. */
function findObstacle(workspace: string, path: string, leaving: Leaving): string | undefined {
  for (const folder of foldersAbove(path)) {
    const stats = statAt(workspace, folder);
    if (!stats) return undefined;
    const place = join(workspace, folder);
    const isFolder = stats.isDirectory() || (existsSync(place) && statSync(place).isDirectory());
    if (!isFolder) return `${folder} is not a folder here`;
  }
  const stats = statAt(workspace, path);
  if (!stats || stats.isFile() || stats.isSymbolicLink() || isEmptied(workspace, path, leaving)) return undefined;
  return stats.isDirectory() ? "it is a folder here" : "it is not a regular file here";
}
