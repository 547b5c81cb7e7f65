import { findFrontmatter } from "@ws/overrides-render/internal";
import { decodeLeniently, own, placed, positionAt, restate, toLf, type Diagnostic, type Place } from "@ws/repo";
import type { Session } from "@ws/workspace";
import { amendersOf, placeInAmend } from "./amend.js";
import type { MirroredNote } from "./read.js";

// A mirrored note exists only in memory. What is found in it is told of the file that a person can edit.

function lineOfBody(text: string): number {
  return positionAt(text, findFrontmatter(text)?.bodyStart ?? 0).line;
}

function placeOf(
  session: Session,
  { note, originals: [original] }: MirroredNote,
  { line, column, target }: Diagnostic,
): Place {
  const file = original?.path;
  if (line === undefined || !original) return { file };
  const intoBody = line - lineOfBody(note.text);
  if (intoBody >= 0) {
    const text = toLf(decodeLeniently(original.bytes));
    const start = text.indexOf(note.body.slice(0, 200).trimEnd());
    return start === -1 ? { file } : { file, line: positionAt(text, start).line + intoBody, column };
  }
  const key =
    note.text
      .split("\n")
      .slice(0, line)
      .findLast((written) => /^\S/.test(written))
      ?.split(":")[0] ?? "";
  const { config } = session.workspace;
  const glob = amendersOf(config, note).findLast((one) => own(config.amend?.[one], key) !== undefined);
  return glob === undefined ? { file } : placeInAmend(session, glob, key, ...(target ? [target] : []));
}

export function relocateFindings(
  session: Session,
  notes: readonly MirroredNote[],
  found: readonly Diagnostic[],
): Diagnostic[] {
  const byPath = new Map(notes.map((mirrored) => [mirrored.note.path, mirrored]));
  return found.map((one) => {
    const mirrored = byPath.get(one.file);
    if (!mirrored) return one;
    const told = one.code === "withheld" ? restate(one, { mirrorAdvice: "amend" }) : one;
    return placed(told, { ...placeOf(session, mirrored, one), target: one.target });
  });
}
