// The files that notes were read from. None of them is ever written, and no output is more exposed than they are.
import { SOURCES_FOLDER } from "@ws/harnesses";
import type { Scope } from "@ws/outputs";
import {
  CONFIG_FILE,
  OPEN,
  childPath,
  folderOf,
  groupBy,
  isInside,
  leastExposure,
  once,
  remembered,
  unlessFaulty,
  type Exposure,
} from "@ws/repo";
import type { Asset, LoadedNote, Session } from "@ws/workspace";
import type { Routed } from "../route/routing.js";

/** The files that a note's own text and keys come from. */
export function inputsOf({ note, originals, reads = [] }: LoadedNote): string[] {
  const own = originals?.map(({ path }) => path) ?? (note.path && note.path !== CONFIG_FILE ? [note.path] : []);
  return [...own, ...reads];
}

/** Where a file beside a skill lies. */
export function placeOfAsset({ note }: Pick<LoadedNote, "note">, { name }: Pick<Asset, "name">): string {
  return childPath(folderOf(note.path ?? ""), name);
}

/** What `ws add` brought is the team's, since `ws.yaml` names it, even where git ignores the source's whole folder. */
export function exposureOfInput({ workspace: { config }, exposureAt, workspaceDisk }: Session, path: string): Exposure {
  const folder = Object.keys(config.sources ?? {})
    .map((name) => `${config.vault}/${SOURCES_FOLDER}/${name}`)
    .find((one) => isInside(path, one));
  const exposure = exposureAt(path);
  const isTeams =
    exposure.isIgnored &&
    folder !== undefined &&
    exposureAt(folder).isIgnored &&
    isInside(workspaceDisk.resolve(path), workspaceDisk.resolve(folder));
  return isTeams ? { ...exposure, isIgnored: false } : exposure;
}

/** What the comparison must know of these notes. `reads` holds the files that routing has added to one. */
export function inputsScope(
  session: Session,
  notes: readonly LoadedNote[],
  reads: Routed["reads"] = [],
): Pick<Scope, "wasRead" | "exposureOf"> {
  const { workspaceDisk, disk } = session;
  const inputs = groupBy(
    [...notes.flatMap((loaded) => inputsOf(loaded).map((path) => ({ note: loaded.note.path ?? "", path }))), ...reads],
    ({ note }) => note,
  );
  const ofNote = remembered((note) =>
    leastExposure((inputs.get(note) ?? []).map(({ path }) => exposureOfInput(session, path))),
  );
  // A settings file that entries are read from also takes ws's own.
  const wholeFiles = once(() => {
    const whole = notes.filter(({ originals }) => originals?.[0]?.entryHash === undefined);
    const paths = whole.flatMap((loaded) => [
      ...inputsOf(loaded),
      ...loaded.assets.map((one) => placeOfAsset(loaded, one)),
    ]);
    return new Set(paths.map((path) => unlessFaulty(() => workspaceDisk.resolve(path))));
  });
  return {
    wasRead: (real) => disk === workspaceDisk && wholeFiles().has(real),
    exposureOf: ({ note, notes: all = [note], source }) =>
      leastExposure([...all.map(ofNote), source === undefined ? OPEN : exposureOfInput(session, source)]),
  };
}
