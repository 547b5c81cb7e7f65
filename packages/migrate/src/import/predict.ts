import { ownablePaths, placeLocally } from "@ws/harnesses";
import { commandOf, hashPart, placesWanted, trustedRecords, type Wanted } from "@ws/outputs";
import { findPersonal, joinRouted, routeWithPersonal, type Routed } from "@ws/publish/internal";
import { listMirrored, notImported, type BuiltNote } from "@ws/readers";
import { groupBy, hashContent, sameData, saysAll, type Diagnostic } from "@ws/repo";
import { findDuplicates, treesOf, type LoadedNote, type Session } from "@ws/workspace";
import { NO_FORESIGHT, entryKey, manifestWith, type Adoption, type Foresight } from "./adopt.js";
import type { Step } from "./step.js";

// What the next publish would do with the files that an import adopts.

/** The outputs of all notes, once these adoptions are on record. */
function predictOutputs(session: Session, notes: readonly LoadedNote[], steps: readonly Step[]): Routed {
  const { history, everyTarget, project, disk, surroundings } = session;
  const adoptions = steps.flatMap((step) => step.adoptions ?? []);
  const { records } = trustedRecords(
    { ...history, manifests: [manifestWith(session, adoptions)] },
    ownablePaths([...everyTarget, ...everyTarget.map(placeLocally)]),
    surroundings,
  );
  const written = steps.flatMap(({ built, files = [], isPersonal }) => [
    ...(isPersonal && built ? [built.path] : []),
    ...files.flatMap((file) => (file.isPersonal ? file.real : [])),
  ]);
  const personal = new Set([...findPersonal(session, notes), ...written]);
  return routeWithPersonal(notes, personal, { ...session, records, ...treesOf(project, disk, records) });
}

/** For each note whose tracked text would be left in ignored files alone for its harness: one of those files. */
function findMovesOutOfGit(
  { ignoringRule, project }: Session,
  adoptions: readonly Adoption[],
  predicted: Wanted,
): Map<string, string> {
  const isIgnored = (path: string): boolean => ignoringRule(project.tree.real(path) ?? path) !== undefined;
  const byNote = groupBy(placesWanted(predicted), ({ note }) => note);
  return new Map(
    adoptions.flatMap(({ item, note }) => {
      const outputs = (byNote.get(note) ?? []).filter(
        ({ targets, path }) => targets.includes(item.target.id) || path === item.path,
      );
      const stays = outputs.some(
        ({ path }) => path === item.path && !predicted.links.some((link) => link.path === path),
      );
      const ignored = stays || isIgnored(item.path) ? undefined : outputs.find(({ path }) => isIgnored(path));
      return ignored ? [[note, ignored.path] as const] : [];
    }),
  );
}

/** By path: the output that an adopted file already means the same as, so that it can keep its bytes. */
function findFileStandIns(
  { project }: Session,
  adoptions: readonly Adoption[],
  { files }: Wanted,
): Map<string, string> {
  const outputs = new Map(files.map((file) => [file.path, file]));
  return new Map(
    adoptions.flatMap(({ item, note }) =>
      (item.part ? [] : item.files).flatMap(({ path, bytes }) => {
        const output = outputs.get(path);
        if (output?.note !== note || output.mode !== undefined || output.hash === hashContent(bytes)) return [];
        // To its own harness it means the same, or it would not be adopted. Any other reader needs the same keys.
        const [had, gets] = [bytes, output.bytes].map((side) => project.parse(path, side));
        const servesAll =
          output.targets.every((id) => id === item.target.id) ||
          (!had?.isLoose &&
            Object.entries(gets?.fields ?? {}).every(([key, value]) => sameData(had?.fields?.[key], value)));
        return servesAll ? [[path, output.hash] as const] : [];
      }),
    ),
  );
}

/** The same for hooks and servers. An entry will do if every harness that is to read it has it already. */
function findEntryStandIns(adoptions: readonly Adoption[], { parts }: Wanted): [string, string][] {
  const [wanted, adopted] = [groupBy(parts, ({ note }) => note), groupBy(adoptions, ({ note }) => note)];
  return adoptions.flatMap(({ item: { path, part }, note }): [string, string][] => {
    if (!part || part.type === "text") return [];
    const [output, ...others] = (wanted.get(note) ?? []).filter(
      ({ file, at }) => file === path && sameData(at, part.at),
    );
    const readers = (adopted.get(note) ?? []).flatMap(({ item }) => (item.path === path ? item.target.id : []));
    const isEnough =
      output &&
      others.length === 0 &&
      commandOf(output) === commandOf(part) &&
      (part.type === "hook" || output.targets.every((id) => readers.includes(id)) || saysAll(part.value, output.value));
    return isEnough && hashPart(output) !== hashPart(part) ? [[entryKey(path, part), hashPart(output)]] : [];
  });
}

/** Takes back each step whose note a publish would refuse beside a mirrored one, or would move out of git. */
export function withoutHarmful(
  session: Session,
  steps: readonly Step[],
  inVault: readonly LoadedNote[],
): { steps: Step[]; foresight: Foresight } {
  const built = steps.flatMap((step) => step.built ?? []);
  const adoptions = steps.flatMap((step) => step.adoptions ?? []);
  if (built.length === 0) return { steps: [...steps], foresight: NO_FORESIGHT };
  const taken = new Set(built.flatMap(({ items }) => items.map(({ path }) => session.disk.resolve(path))));
  const mirrored = listMirrored(session).notes.filter(({ originals }) =>
    originals.some(({ path }) => !taken.has(path)),
  );
  const kept = inVault.filter(({ note }) => !built.some(({ path }) => path === note.path));
  const predicted =
    adoptions.length > 0 ? predictOutputs(session, [...kept, ...built, ...mirrored], steps) : joinRouted([]);
  const moved = findMovesOutOfGit(session, adoptions, predicted);
  function objectionTo({ path, note, items }: BuiltNote, isPersonal = false): string | undefined {
    const isWithheld = ({ code, file, target }: Diagnostic): boolean =>
      code === "withheld" && file === path && items.some((item) => item.target.id === target);
    if (isPersonal && predicted.diagnostics.some(isWithheld))
      return "git ignores it, and a personal note could go back to its harness only through a file that the team shares.";
    const twin = mirrored
      .find((other) => findDuplicates([other.note, note]).length > 0)
      ?.originals.find((one) => !taken.has(one.path));
    if (twin) return `${twin.path} has its name and is mirrored. Name that file too.`;
    return moved.has(path)
      ? `a publish would move its text to ${moved.get(path)}, which git ignores. "ws mirror" shares it as it is.`
      : undefined;
  }
  const judged = steps.map((step): Step => {
    const objection = step.built && objectionTo(step.built, step.isPersonal);
    return objection ? { diagnostics: step.built?.items.map(({ path }) => notImported(path, objection)) ?? [] } : step;
  });
  const outputs = new Map(predicted.files.map(({ path, hash }) => [path, hash]));
  const standIns = new Map([
    ...findFileStandIns(session, adoptions, predicted),
    ...findEntryStandIns(adoptions, predicted),
  ]);
  return { steps: judged, foresight: { outputs, standIns } };
}
