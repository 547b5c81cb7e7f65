import { ARGUMENTS_IN_WORDS, type BodySyntax } from "@ws/harnesses";
import { findMentions, respellMentions, toCanonicalBody } from "@ws/readers";
import { RenderError, finding, splice, trimLines } from "@ws/repo";
import { diff3Merge, diffIndices } from "node-diff3";

/** Several versions of one text as one. Undefined where two change the same lines in different ways. */
export function mergeTexts(base: string, versions: readonly string[]): string | undefined {
  return versions.reduce<string | undefined>((merged, version) => {
    if (merged === undefined) return undefined;
    const regions = diff3Merge(merged.split("\n"), base.split("\n"), version.split("\n"));
    return regions.some(({ conflict }) => conflict) ? undefined : regions.flatMap(({ ok }) => ok ?? []).join("\n");
  }, base);
}

function inNoteTerms(text: string, syntax: BodySyntax | undefined): string {
  const canonical = toCanonicalBody(text, syntax);
  return syntax?.arguments === ARGUMENTS_IN_WORDS
    ? canonical.replaceAll(ARGUMENTS_IN_WORDS, () => "$ARGUMENTS")
    : canonical;
}

/** Gives the links that were rebased for an output the spelling that they have in the note. */
function withNotePaths(body: string, rendered: string, edited: string): string {
  const [inNote, inOutput] = [findMentions(body), findMentions(rendered)];
  if (inNote.length !== inOutput.length) return edited;
  return respellMentions(
    edited,
    ({ written }) => inNote[inOutput.findIndex((one) => one.written === written)]?.written,
  );
}

/** In the home folder, a rule's output may also hold its condition and the text of its imports. */
function withMergedEdit(body: string, core: string, before: string, after: string): string {
  const merged = mergeTexts(before, [core, after]);
  if (merged !== undefined) return body.replace(core, () => merged);
  throw new RenderError(finding("cannot-absorb.added-text"));
}

/**
 * A note's body with the changes from `rendered` to `edited`. Translation keeps every line in its place, so the lines
 * that were not touched stay the note's own, with their placeholders.
 */
export function withBodyEdit(body: string, rendered: string, edited: string, syntax: BodySyntax | undefined): string {
  const [core, before, after] = [body, rendered, edited].map(trimLines) as [string, string, string];
  if (before === after) return body;
  if (core.split("\n").length !== before.split("\n").length) return withMergedEdit(body, core, before, after);
  const [lines, translated] = [core.split("\n"), inNoteTerms(withNotePaths(core, before, after), syntax).split("\n")];
  for (const {
    buffer1: [start, length],
    buffer2: [from, count],
  } of diffIndices(before.split("\n"), after.split("\n")).reverse())
    lines.splice(start, length, ...translated.slice(from, from + count));
  const at = body.indexOf(core);
  return core === "" ? `${body}${lines.join("\n")}\n` : splice(body, at, at + core.length, lines.join("\n"));
}
