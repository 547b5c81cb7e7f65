// The notes that `ws pack` keeps beside its plugins name their files through one word.
import { posix } from "node:path";
import { PACKED_NOTES } from "@ws/harnesses";
import { folderOf, isInside } from "@ws/repo";
import type { Files } from "@ws/workspace";

const ROOT = PACKED_NOTES.root;

/**
 * The text of the note at `path` in the scratch vault, for the source's folder `home`, where its files lie in `inHome`.
 * A link counts from the note, a hook from the project's variable, and all else from the project's top.
 */
export function withPackedRoot(text: string, path: string, home: string, inHome: string): string {
  const fromNote = posix.relative(folderOf(path), `vault/${inHome}`);
  const start = { hooks: "${CLAUDE_PROJECT_DIR}/", mcp: "./" }[path.split("/")[1] ?? ""] ?? "";
  return text
    .replace(/(?<=\]\(<?|\]: +<?)\$\{WS_PLUGIN_ROOT\}/g, () => fromNote)
    .replaceAll(ROOT, () => `${start}${home}/${inHome}`);
}

/** They hold only what some note needs, so all of them come with any note that names one. */
export function packedFiles(files: Files, text: string, inHome: string): string[] {
  if (!text.includes(`${inHome}/`)) return [];
  const { folder, vault, manifest } = PACKED_NOTES;
  return [...files.keys()]
    .filter(
      (path) =>
        isInside(path, folder) && path !== manifest && ![vault, `${folder}/.ws`].some((own) => isInside(path, own)),
    )
    .map((path) => path.slice(folder.length + 1));
}
