import { isProgram } from "@ws/harnesses/targets";
import { finding, type Diagnostic } from "@ws/repo";
import type { Work } from "../plan/types.js";
import { findBreaches, hasLimits, type Suspect } from "./breaches.js";

/** The mirrored skills whose limits a harness loses today, through a link that the next publish takes away. */
export function findLostLimits({ session, mirrored, compared }: Work): Diagnostic[] {
  const { project, base, everyTarget, targets } = session;
  if (!compared.changes.some(({ wasLink }) => wasLink)) return [];
  const suspects = mirrored.notes
    .filter(({ note }) => note.kind === "skill" && hasLimits(note, everyTarget))
    .map(({ note, originals }): Suspect => ({
      note,
      files: new Map(originals.map(({ path, target }) => [path, { owners: [target], isOriginal: true }])),
    }));
  return targets.filter(isProgram).flatMap((reader) => {
    // What a harness loses without ws too is its own limit.
    const anyway = findBreaches(reader, project.view(".", base()), suspects);
    return [...findBreaches(reader, project.view("."), suspects)].flatMap(([suspect, { path, effect }]) =>
      anyway.has(suspect)
        ? []
        : finding("lost-limit", { harness: reader.label, effect }, { file: path, target: reader.id }),
    );
  });
}
