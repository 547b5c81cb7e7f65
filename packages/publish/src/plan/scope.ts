import { conventionsOf, mayHoldSecrets, placeLocally } from "@ws/harnesses";
import type { Scope } from "@ws/outputs";
import {
  ELSEWHERE,
  childPath,
  findInGit,
  folderOf,
  hashContent,
  isInside,
  isSafePath,
  nameOf,
  once,
  openExposures,
} from "@ws/repo";
import { SKILL_FILE, type Session } from "@ws/workspace";
import { meansTheSameFile } from "../meaning/meaning.js";
import { checkPlace } from "./guards.js";

/** A settings file in a harness's other home goes by the name that it has in the present one. */
function usualPathOf({ records, everyTarget }: Session, path: string): string {
  const ids = isInside(path, ELSEWHERE) ? records.parts.find(({ file }) => file === path)?.targets : undefined;
  const paths = everyTarget
    .filter(({ id }) => ids?.includes(id))
    .flatMap(({ kinds }) => [kinds.hook?.path, kinds.mcp?.path, ...(kinds.permission?.settings ?? [])]);
  return paths.find((usual) => usual !== undefined && nameOf(usual) === nameOf(path)) ?? path;
}

/** Whether an output may be a person's only file, moved over its copy: what it was copied from is gone, and not in git. */
function mayBeMoved(
  { workspace, workspaceDisk, mirror, history }: Session,
  { note, path, hash }: { note: string; path: string; hash: string },
): boolean {
  const beside = SKILL_FILE.test(note) ? path.split(`/${nameOf(folderOf(note))}/`)[1] : undefined;
  const source = beside === undefined || SKILL_FILE.test(beside) ? note : childPath(folderOf(note), beside);
  if (!isSafePath(source) || workspaceDisk.exists(source)) return false;
  if (mirror?.has(note) && !isInside(note, workspace.config.vault)) return true;
  // What a killed publish has only announced counts too: the person may since have moved the file to that place.
  const manifests = [...history.manifests, history.local?.manifest];
  const isCopy = SKILL_FILE.test(note) && manifests.some((manifest) => manifest?.sources[source] === hash);
  return isCopy && !findInGit(workspaceDisk, source, (bytes) => hashContent(bytes) === hash);
}

export function scopeOf(session: Session, given: Pick<Scope, "only" | "wasRead" | "exposureOf" | "isOutOfGit">): Scope {
  const { disk, records, everyTarget, project } = session;
  const withLocalPlaces = once(() => [...everyTarget, ...everyTarget.map(placeLocally)]);
  return {
    ...given,
    disk,
    findEarlier: session.surroundings.findEarlier,
    exposureAt: openExposures(disk, project.ignored),
    mayBeMoved: (output) => mayBeMoved(session, output),
    records,
    checkPlace: (path, real) => checkPlace(session, path, real),
    meansTheSame: meansTheSameFile,
    isPrivate: (path) => !disk.hasGit && mayHoldSecrets(path),
    baseOf: (path) => conventionsOf(usualPathOf(session, path), withLocalPlaces()).base,
    escapesSlashes: (path) => conventionsOf(path, everyTarget).escapesSlashes,
  };
}
