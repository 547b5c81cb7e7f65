import { localPathsOf, placeLocally, type Target } from "@ws/harnesses";
import { placeIn, placesWanted, withOutputs, type FileOutput, type Origin } from "@ws/outputs";
import { childPath, finding, folderOf, listTracked, once, sameData, type Diagnostic } from "@ws/repo";
import { SKILL_FILE, type LoadedNote, type RouteContext, type Session } from "@ws/workspace";
import { routeNotes } from "../route/route.js";
import { joinRouted, type Routed } from "../route/routing.js";
import { exposureOfInput, inputsOf, placeOfAsset } from "./inputs.js";

// In a project, a note that git ignores is one person's own. Nothing that is committed may hold it, or depend on it.

/** The personal notes with the files beside them, and the files that git ignores beside the team's skills. */
export function findPersonal(session: Session, notes: readonly LoadedNote[]): Set<string> {
  const isIgnored = (path: string): boolean => exposureOfInput(session, path).isIgnored;
  return new Set(
    notes.flatMap((loaded) => {
      if (loaded.originals) return [];
      const [own, beside] = [inputsOf(loaded), loaded.assets.map((asset) => placeOfAsset(loaded, asset))];
      return own.some(isIgnored) ? [...own, ...beside] : beside.filter(isIgnored);
    }),
  );
}

/** Whether a path can be kept out of git: nobody has committed it, and none of the team's notes goes there. */
function freeTest(session: Session, team: Routed): (path: string) => boolean {
  const real = (path: string): string => session.base().real(path) ?? path;
  const tracked = listTracked(session.disk);
  const taken = new Set(placesWanted(team).map(({ path }) => real(path)));
  return (path) =>
    session.ignoringRule(real(path)) !== undefined || !(tracked.has(real(path)) || taken.has(real(path)));
}

/** The outputs that would show in git. A shared file must be one that is ignored, or meant for one person. */
function findExposed(
  { ignoringRule, base }: Session,
  targets: readonly Target[],
  routed: Routed,
  isFree: (path: string) => boolean,
): (Origin & { path: string })[] {
  const isLocalFile = (path: string): boolean =>
    ignoringRule(base().real(path) ?? path) !== undefined ||
    targets.some((target) => localPathsOf(target).includes(path));
  return [
    ...[...routed.files, ...routed.links].filter(({ path }) => !isFree(path)),
    ...routed.parts
      .filter(({ file }) => !isFree(file) || !isLocalFile(file))
      .map((part) => ({ ...part, path: part.file })),
  ];
}

function describeWithheld({ note, targets, path }: Origin & { path: string }): Diagnostic[] {
  return targets.map((target) => finding("withheld.personal-note", { path }, { file: note, target }));
}

function withoutTargets(loaded: LoadedNote, all: readonly Target[], exposed: readonly Origin[]): LoadedNote {
  const { note } = loaded;
  const lost = exposed
    .filter((one) => (one.notes ?? [one.note]).includes(note.path ?? ""))
    .flatMap(({ targets }) => targets);
  const targets = (note.targets ?? all.map(({ id }) => id)).filter((id) => !lost.includes(id));
  return lost.length > 0 ? { ...loaded, note: { ...note, targets } } : loaded;
}

function routePersonal(session: Session, notes: readonly LoadedNote[], team: Routed): Routed {
  const everyTarget = session.everyTarget.map(placeLocally);
  const targets = session.targets.flatMap(({ id }) => everyTarget.find((target) => target.id === id) ?? []);
  const tree = once(() => withOutputs(session.team(), team));
  const base = once(() => withOutputs(session.base(), team));
  const isFree = freeTest(session, team);
  const context: RouteContext = { ...session, everyTarget, targets, team: tree, base, isPersonal: true };
  const withheld: Diagnostic[] = [];
  // Each round takes a target from some note, so this ends.
  for (let current = notes; ;) {
    const routed = routeNotes(current, context);
    const exposed = findExposed(session, targets, routed, isFree);
    const isSaid = ({ file, target, code }: Diagnostic): boolean =>
      code === "cross-read" && withheld.some((one) => one.file === file && one.target === target);
    if (exposed.length === 0)
      return { ...routed, diagnostics: [...withheld, ...routed.diagnostics.filter((found) => !isSaid(found))] };
    withheld.push(...exposed.flatMap(describeWithheld));
    const next = current.map((loaded) => withoutTargets(loaded, targets, exposed));
    const isStuck = next.every((loaded, index) => sameData(loaded.note.targets, current[index]?.note.targets));
    current = isStuck ? next.filter(({ note }) => !exposed.some((one) => one.note === note.path)) : next;
  }
}

/** The team's skills are routed without such files, so that every clone gets the same. Each copy of the skill then gets them too. */
function routePersonalAssets(
  session: Session,
  notes: readonly LoadedNote[],
  personal: ReadonlySet<string>,
  team: Routed,
): Routed {
  const isFree = once(() => freeTest(session, team));
  const files = notes.flatMap((loaded) => {
    const own = loaded.assets.filter((asset) => personal.has(placeOfAsset(loaded, asset)));
    const copies =
      own.length > 0
        ? team.files.filter(({ note, path, source }) => note === loaded.note.path && !source && SKILL_FILE.test(path))
        : [];
    return copies.flatMap(({ path, note, targets }) =>
      own.map(({ name, ...asset }): FileOutput => ({
        ...asset,
        path: childPath(folderOf(path), name),
        source: placeOfAsset(loaded, { name }),
        note,
        targets,
      })),
    );
  });
  const fits = ({ path }: FileOutput): boolean => isFree()(path) && !team.files.some((other) => other.path === path);
  const diagnostics = files
    .filter((file) => !fits(file))
    .map(({ path, source }) => finding("withheld.personal-file", { path }, { file: source }));
  return joinRouted([{ files: files.filter(fits), diagnostics }]);
}

/** What all notes should become, with the paths of the outputs that are one person's. */
export function routeWithPersonal(
  notes: readonly LoadedNote[],
  personal: ReadonlySet<string>,
  session: Session,
  onProgress?: (message: string) => void,
): Routed & { personal: Set<string> } {
  const isPersonal = ({ note }: LoadedNote): boolean => personal.has(note.path ?? "");
  const shared = notes.filter((note) => !isPersonal(note));
  const withSharedAssets = (loaded: LoadedNote): LoadedNote => ({
    ...loaded,
    assets: loaded.assets.filter((asset) => !personal.has(placeOfAsset(loaded, asset))),
  });
  const team = routeNotes(shared.map(withSharedAssets), session, onProgress);
  if (personal.size === 0) return { ...team, personal: new Set() };
  const own = joinRouted([
    routePersonal(session, notes.filter(isPersonal), team),
    routePersonalAssets(session, shared, personal, team),
  ]);
  const paths = placesWanted(own).flatMap(({ path }) => [path, placeIn(session.base(), path)]);
  return { ...joinRouted([team, own]), personal: new Set(paths) };
}
