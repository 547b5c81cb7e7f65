import { whatLoads, type Kind } from "@ws/harnesses";
import { isProgram } from "@ws/harnesses/targets";
import { plannedAuthorship, recordedAuthorship, sourcesOf } from "@ws/loads/internal";
import { emptyManifest } from "@ws/outputs";
import type { Planning } from "@ws/publish/internal";
import { groupBy, unique } from "@ws/repo";
import type { Session } from "@ws/workspace";

/** What one harness will load that it does not load now, counted by kind. */
export interface Gain {
  target: string;
  counts: Partial<Record<Kind, number>>;
}

/** Compares what each harness loads, from the top and from each package, before and after `plan`. */
export function findGains(session: Session, { plan, work }: Planning): Gain[] {
  const { project, records, targets } = session;
  const notes = work?.mirrored.notes ?? [];
  const owned = work?.compared.owned ?? emptyManifest();
  const sides = [
    recordedAuthorship(project.tree, records, notes),
    plannedAuthorship(project.tree, { changes: plan.changes, owned }, notes),
  ];
  const kinds = new Map(notes.map(({ note }) => [note.path, note.kind]));
  const folders = unique(notes.flatMap(({ note }) => note.fields.dir ?? []));
  return targets.filter(isProgram).map((target) => {
    const [before, after] = sides.map((authorship) => {
      const below = folders.flatMap((folder) => project.instructionsAt(target, folder, authorship.tree).loads);
      return new Set(
        [...whatLoads(target, project.view(".", authorship.tree)).loads, ...below].flatMap((load) =>
          sourcesOf(authorship, load),
        ),
      );
    });
    const gained = [...(after ?? [])].flatMap((source) => (before?.has(source) ? [] : (kinds.get(source) ?? [])));
    return {
      target: target.id,
      counts: Object.fromEntries(Array.from(groupBy(gained, String), ([kind, all]) => [kind, all.length])),
    };
  });
}
