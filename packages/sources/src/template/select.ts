import { checkLimits, refuseUnsafe, type Archive, type ArchiveEntry } from "@ws/fetch";
import { MANIFEST_FILE, RenderError, finding, foldPath, foldersAbove, isWorkspaceState, pathProblem } from "@ws/repo";
import { SENTINEL_PATH } from "@ws/sentinel";
import { hashFile } from "../engine/content.js";
import type { FileState, Template, TemplateChange } from "./types.js";

/** A template that has this folder delivers nothing else. */
export const DELIVERED_FOLDER = "workspace";
const PREFIX = `${DELIVERED_FOLDER}/`;

/** Picks what is delivered, checks it, and only then reads it. */
export async function selectTemplate<Entry extends ArchiveEntry>(archive: Archive<Entry>): Promise<Template> {
  const prefix = archive.entries.some(({ path }) => path.startsWith(PREFIX)) ? PREFIX : "";
  const offered = archive.entries
    .filter(({ path }) => path.startsWith(prefix))
    .map((entry) => ({ ...entry, path: entry.path.slice(prefix.length), original: entry }))
    .sort((a, b) => (a.path < b.path ? -1 : 1));
  const bytes = offered.reduce((sum, { size, skip }) => sum + (skip ? 0 : size), 0);
  checkLimits(offered.length, bytes);
  refuseUnsafe(nameProblems(offered.filter(({ skip }) => !skip).map(({ path }) => path)));

  const skipped = new Map<string, TemplateChange>();
  const delivered = offered.filter(({ path, skip, link }) => {
    const state = isWorkspaceState(path) && (path !== MANIFEST_FILE || link);
    const shown = state ? path.split("/", 2).join("/") : path;
    const reason = state ? "it is the state of another workspace" : skip;
    if (reason) skipped.set(shown, { path: shown, action: "skipped", reason });
    return !reason;
  });
  if (delivered.length === 0) throw new RenderError(finding("template-invalid.empty"));

  const contents = await archive.read(delivered.map(({ original }) => original));
  const files = new Map<string, FileState>();
  delivered.forEach(({ path, link, executable }, index) => {
    files.set(path, { content: contents[index] as Buffer, link, executable: executable && !link });
  });
  return { files, skipped: [...skipped.values()], sha: archive.commit ?? hashFiles(files) };
}

function* nameProblems(paths: string[]): Generator<[string, string]> {
  const seen = new Map<string, string>();
  const folders = new Set(paths.flatMap((path) => foldersAbove(foldPath(path))));
  for (const path of paths) {
    const folded = foldPath(path);
    const problem = pathProblem(path);
    if (problem) yield [path, problem];
    else if (`${folded}/`.startsWith(`${SENTINEL_PATH}/`)) yield [path, "is written by init, so remove it there"];
    else if (folders.has(folded)) yield [path, "is both a folder and a file or link"];
    else if (seen.has(folded)) yield [path, `is the same file as ${JSON.stringify(seen.get(folded))} on some systems`];
    seen.set(folded, path);
  }
}

function hashFiles(files: Map<string, FileState>): string {
  const listing = [...files].map(([path, file]) => [path, hashFile(file.content), file.link, file.executable]);
  return `sha256:${hashFile(Buffer.from(JSON.stringify(listing)))}`;
}
