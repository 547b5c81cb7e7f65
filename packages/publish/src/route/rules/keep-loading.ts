import { SHARED_INSTRUCTIONS } from "@ws/harnesses";
import type { Note } from "@ws/overrides-render";
import { decodeLeniently, finding, hasOwnText, nameOf, uniqueBy, type Tree } from "@ws/repo";
import { chooseFile, type RouteContext } from "@ws/workspace";
import { origin, type Routed } from "../routing.js";
import { takenAt, type Launch } from "./launches.js";

/** A new AGENTS.md can take the place of a person's file. A harness with a list of instruction files then gets it there. */
export function keepLoading(
  { project, team }: RouteContext,
  launches: readonly Launch[],
  planned: Tree,
  note: Note,
): Partial<Routed>[] {
  const displaced = launches.flatMap((launch) => {
    if (!launch.target.kinds.rule?.listedIn) return [];
    const after = new Set(takenAt(project, planned, launch).map(({ path }) => path));
    const lost = takenAt(project, team(), launch).filter(
      ({ path }) => !after.has(path) && hasOwnText(decodeLeniently(team().read(path) ?? Buffer.alloc(0))),
    );
    return lost.map((load) => ({ target: launch.target, load }));
  });
  return uniqueBy(displaced, ({ target, load }) => `${target.id} ${nameOf(load.name)}`).map(({ target, load }) => {
    const { paths = [], at = [] } = target.kinds.rule?.listedIn ?? {};
    const file = chooseFile(project.tree, paths);
    return {
      parts: [{ file, type: "item", at, value: nameOf(load.name), ...origin(note, [target]) }],
      diagnostics: [
        finding(
          "shadowed-file.kept-loading",
          { harness: target.label, sharedInstructions: SHARED_INSTRUCTIONS, file },
          { file: load.name, target: target.id, severity: "info" },
        ),
      ],
    };
  });
}
