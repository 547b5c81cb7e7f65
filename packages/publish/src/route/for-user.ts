import { resolve } from "node:path";
import { SOURCES_FOLDER } from "@ws/harnesses";
import type { Note } from "@ws/overrides-render";
import { pathFrom, respellMentions } from "@ws/readers";
import {
  absoluteOf,
  decodeLeniently,
  escapeRegExp,
  expandHome,
  folderOf,
  importsIn,
  isInside,
  mapTexts,
  pathOf,
  secretInFile,
  toLf,
  trimLines,
  unique,
  withTilde,
} from "@ws/repo";
import type { LoadedNote, RouteContext } from "@ws/workspace";

// In the home folder each harness has a folder of its own, which may be anywhere, and most follow no import out of it.

const MOST_HOPS = 4;

function fileNamed({ disk, base, home = "" }: RouteContext, folder: string, written: string): string | undefined {
  const path = pathOf(disk, expandHome(written, home) ?? resolve(absoluteOf(disk, folder), written));
  return path && base().kindOf(path) ? path : undefined;
}

/** `text` without its imports of Markdown files, followed by what those hold. Their paths are added to `reads`. */
function withImportedText(
  context: RouteContext,
  folder: string,
  text: string,
  chain: readonly string[],
  reads: string[],
): string {
  const imports = (chain.length > MOST_HOPS ? [] : unique(importsIn(text))).flatMap((written) => {
    const path = /\.md$/i.test(written) ? fileNamed(context, folder, written) : undefined;
    const bytes = path === undefined || chain.includes(path) ? undefined : context.base().read(path);
    // The import then stays as it is written, and the secret in its one file.
    const isFit = path && bytes && secretInFile(path, bytes) === undefined;
    return isFit ? { written, path, text: toLf(decodeLeniently(bytes)) } : [];
  });
  if (imports.length === 0) return text;
  const rest = imports.reduce((left, { written }) => {
    const mention = `@${escapeRegExp(written)}`;
    return left
      .replace(new RegExp(`^${mention}[ \\t]*(?:\\n|$)`, "gm"), "")
      .replace(new RegExp(`(?<=\\s|^)${mention}`, "gm"), () => `\`${written}\``);
  }, text);
  reads.push(...imports.map(({ path }) => path));
  const texts = imports.map((one) =>
    withImportedText(context, folderOf(one.path), one.text, [...chain, one.path], reads),
  );
  return `${[rest, ...texts].map(trimLines).filter(Boolean).join("\n\n")}\n`;
}

/** A link to a file names it in full. Skills lie side by side in every harness, so a link among those stays. */
function withFullLinks(context: RouteContext, note: Note, folder: string, body: string): string {
  return respellMentions(body, (mention) => {
    const isAmongSkills = note.kind === "skill" && isInside(pathFrom(folder, mention), folderOf(folder));
    const path =
      mention.type === "link" && !isAmongSkills ? fileNamed(context, folder, pathFrom(".", mention)) : undefined;
    return path && encodeURI(withTilde(absoluteOf(context.disk, path), context.home ?? ""));
  });
}

/** In a project a note names a file in the vault from the project's top. Here that would be a file of any repository. */
function withFullVault({ disk, options: { vault = "" } }: RouteContext, text: string, isShellLine: boolean): string {
  const top = `(?:\\$CLAUDE_PROJECT_DIR|\\$\\{CLAUDE_PROJECT_DIR\\}|(?<![\\w./-])\\.)(?="?/${escapeRegExp(vault)}/)`;
  const bare = `(?<![\\w./-])(?=${escapeRegExp(vault)}/${SOURCES_FOLDER}/)`;
  return text.replace(new RegExp(`${top}|${bare}`, "g"), (found, at: number) => {
    const isQuoted = text.slice(0, at).split(/(?<!\\)"/).length % 2 === 0;
    const special = isQuoted ? /["$`\\]/g : /[^\w./-]/g;
    return (isShellLine ? disk.root.replace(special, "\\$&") : disk.root) + (found === "" ? "/" : "");
  });
}

/** The note in a form that means the same from any harness's folder. */
export function forHomeFolder(context: RouteContext, loaded: LoadedNote): LoadedNote {
  const { note } = loaded;
  const folder = note.fields["links-from"] ?? folderOf(note.path ?? "");
  const linked = withFullLinks(context, note, folder, note.body);
  const reads = [...(loaded.reads ?? [])];
  const body = note.kind === "rule" ? withImportedText(context, folder, linked, [note.path ?? ""], reads) : linked;
  if (loaded.originals) return { ...loaded, reads, note: { ...note, body } };
  const inKeys = <T>(keys: T): T => mapTexts(keys, (text) => withFullVault(context, text, note.kind === "hook"));
  const keys =
    note.kind === "hook" || note.kind === "mcp"
      ? { fields: inKeys(note.fields), overrides: inKeys(note.overrides) }
      : {};
  const full = note.body.includes(`/${SOURCES_FOLDER}/`) ? withFullVault(context, body, false) : body;
  return { ...loaded, reads, note: { ...note, ...keys, body: full } };
}
