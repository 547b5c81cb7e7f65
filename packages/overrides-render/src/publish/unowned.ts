import { parseRegions } from "@ws/prompt-roots";
import { diagnostic, positionAt } from "../diagnostics.js";
import { attempt } from "../errors.js";
import { hashPart, type Editor } from "../shared/editor.js";
import { SHARED_INSTRUCTIONS } from "../targets/locations.js";
import { unique } from "../values.js";
import { readText } from "../workspace/disk.js";
import type { Ledger } from "./ledger.js";
import { commandOf, type Match } from "./match-parts.js";
import type { PartOutput } from "./outputs.js";

// What looks like ws's own but has no record, as after a lost manifest. It is left alone, and named.

export function warnOfStrayRegions(
  { disk, targets, records, diagnostics }: Ledger,
  wanted: readonly PartOutput[],
): void {
  const known = new Set([...wanted, ...records.parts].flatMap(({ type, at }) => (type === "region" ? at : [])));
  for (const file of unique([SHARED_INSTRUCTIONS, ...targets.flatMap(({ kinds }) => kinds.rule?.ownFile ?? [])])) {
    const text = attempt([], file, () => readText(disk, file)) ?? "";
    const parsed = parseRegions(text);
    for (const { id, start } of parsed.ok ? parsed.regions.filter(({ family }) => family === "WS") : []) {
      if (known.has(id) || !/^(?:rule|import)_/.test(id)) continue;
      const message = "No note wants this region, and ws has no record of writing it. Delete it if it is left over.";
      diagnostics.push(diagnostic("warning", "unowned-output", message, { file, ...positionAt(text, start) }));
    }
  }
}

/** Call before the edits are made. */
export function warnOfTwinHooks({ diagnostics }: Ledger, editor: Editor, matches: readonly Match[]): void {
  const claimed = new Set(matches.flatMap(({ found }) => (found ? hashPart(found) : [])));
  for (const { wanted, found } of matches) {
    const command = wanted && !found ? commandOf(wanted) : undefined;
    if (!wanted || command === undefined) continue;
    if (!editor.find("hook", wanted.at).some((other) => commandOf(other) === command && !claimed.has(hashPart(other))))
      continue;
    const message = `A ${wanted.at.at(-1)} hook that is not ws's already runs the command of ${wanted.note}, so it may run twice. Remove one.`;
    diagnostics.push(diagnostic("warning", "unowned-output", message, { file: wanted.file }));
  }
}
