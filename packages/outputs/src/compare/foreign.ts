import {
  conflictError,
  conflictSides,
  findConflict,
  findConflictInProse,
  isEmpty,
  isMap,
  mapValues,
  mendCommas,
  pick,
  sameData,
  sha256,
  toLf,
  unlessFaulty,
  type Fields,
} from "@ws/repo";
import type { Editor, Part } from "../editors/editor.js";
import { jsonComments } from "../editors/json-read.js";
import { unfencedText } from "../editors/markdown-editor.js";
import { formatOf, openEditor, parseSettings } from "../editors/open.js";
import { scanToml } from "../editors/toml-read.js";
import type { Scaffold } from "../record/types.js";

// What is not ws's in a file that it shares with people.

export interface Foreign {
  /** A hash of its text. Empty when there is none. */
  foreignHash: string;
  /** For settings: a hash of its data and comments, which a formatter does not change. */
  foreignData?: string;
}

function commentsIn(path: string, text: string): string[] {
  return formatOf(path) === "json" ? jsonComments(text) : scanToml(text).comments.map((comment) => comment.text);
}

export function hashSettingsText(path: string, text: string): string {
  // The order of keys is kept, since it decides among permission rules.
  return sha256(
    JSON.stringify([parseSettings(path, text), commentsIn(path, text)], (_key, value: unknown) =>
      typeof value === "bigint" ? `${value}n` : value,
    ),
  );
}

export function hashForeign(
  path: string,
  text: string,
  scaffold: Scaffold,
  parts: readonly Part[],
  base: Fields | undefined,
): Foreign {
  const isMarkdown = formatOf(path) === "markdown";
  // A file that the editor cannot take apart counts as someone else's from end to end.
  const rest = unlessFaulty(() => {
    if (isMarkdown) return unfencedText(text, new Set(parts.flatMap(({ at }) => at)));
    const editor = openEditor(path, text, structuredClone(scaffold), base);
    for (const part of parts) editor.remove(part);
    return editor.isVacant() ? "" : toLf(editor.text()).trimEnd();
  });
  if (rest === "") return { foreignHash: "" };
  return {
    foreignHash: sha256(rest ?? text),
    ...(rest && !isMarkdown && { foreignData: hashSettingsText(path, rest) }),
  };
}

/** Without empty lists and maps, which come and go with ws's entries. */
function pruned(value: unknown): unknown {
  if (!isMap(value)) return Array.isArray(value) && value.length === 0 ? undefined : value;
  const kept = pick(mapValues(value, pruned), (_key, item) => item !== undefined);
  return isEmpty(kept) ? undefined : kept;
}

/**
 * A file with git's conflict markers, as our side has it, provided that the two sides differ only in what is ws's.
 * Throws `merge-conflict` otherwise.
 */
export function settleConflicts(path: string, text: string, ownParts: (editor: Editor) => Part[]): string {
  const format = formatOf(path);
  const at = format === "markdown" ? findConflictInProse(text) : findConflict(text);
  if (at === undefined) return text;
  const sides = conflictSides(text).map((side) => (format === "json" ? mendCommas(side) : side));
  // A side that does not parse cannot be shown to be ws's.
  const [ours, theirs] = sides.map((side) =>
    unlessFaulty(() => {
      const editor = openEditor(path, side, {});
      for (const part of ownParts(editor)) editor.remove(part);
      const rest = editor.text();
      if (format === "markdown") return toLf(rest).split("\n").filter(Boolean);
      return [pruned(parseSettings(path, rest)), commentsIn(path, rest)];
    }),
  );
  if (ours === undefined || !sameData(ours, theirs)) throw conflictError(text, at);
  return sides[0] ?? text;
}
