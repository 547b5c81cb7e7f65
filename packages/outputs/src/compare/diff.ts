import { structuredPatch } from "diff";
import { decodeText } from "@ws/appdata";
import { hideSecretsInText, toLf } from "@ws/repo";
import type { Drift } from "./changes.js";

const MAX_EDITS = 2000;

/** A unified diff from what is there to what the notes say. In a shared file it shows ws's part alone. Secrets are hidden. */
export function diffOf({ before = "", after = "" }: Pick<Drift, "before" | "after">, maxLines = Infinity): string {
  const [old, next] = [before, after].map((side) => (typeof side === "string" ? side : decodeText(side)?.text));
  if (old === undefined || next === undefined) return "Binary content differs.\n";
  const patch = structuredPatch("", "", hideSecretsInText(toLf(old)), hideSecretsInText(toLf(next)), "", "", {
    context: 2,
    maxEditLength: old && next ? MAX_EDITS : Infinity,
  });
  if (!patch) return "Too many lines differ to show.\n";
  const lines = patch.hunks.flatMap((hunk) => [
    `@@ -${hunk.oldStart},${hunk.oldLines} +${hunk.newStart},${hunk.newLines} @@`,
    ...hunk.lines,
  ]);
  const rest = lines.length > maxLines ? [`(${lines.length - maxLines} more lines)`] : [];
  return [...lines.slice(0, maxLines), ...rest].map((line) => `${line}\n`).join("");
}
