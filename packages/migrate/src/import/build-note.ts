import { routeNotes } from "@ws/publish/internal";
import { composeNote, firstError, giveUp, type BuildContext, type BuiltNote, type Group } from "@ws/readers";
import type { Diagnostic } from "@ws/repo";
import { openProject, type RouteContext } from "@ws/workspace";

/** Whether a note is refused does not depend on the files around it, and looking at them for each note would be slow. */
function blankProject({ targets }: RouteContext): Pick<RouteContext, "project" | "base" | "team"> {
  const project = openProject(undefined, targets);
  return { project, base: () => project.tree, team: () => project.tree };
}

/** The same, unless a publish would refuse the note. Such a one must not be made: it would block every other. */
export function buildNote(group: Group, context: BuildContext): { built?: BuiltNote; diagnostics: Diagnostic[] } {
  const composed = composeNote(group, context);
  const refused =
    composed.built && firstError(routeNotes([composed.built], { ...context, ...blankProject(context) }).diagnostics);
  if (!refused) return composed;
  const conflicts = composed.diagnostics.filter(({ code }) => code === "import-conflict");
  return { diagnostics: [...conflicts, ...giveUp(group.items, refused)] };
}
