import {
  findHarness,
  findRejections,
  findSampleAbove,
  foldersSearched,
  HARNESSES,
  isDefaultTarget,
  joinLoaded,
  loadingOf,
  loadPlugin,
  ownManifest,
  whatLoads,
  withListing,
  type Load,
  type Loaded,
  type Target,
  type View,
} from "@ws/harnesses";
import { isProgram } from "@ws/harnesses/targets";
import { decodeLeniently, FRONTMATTER, isInside, remembered, toLf, unique } from "@ws/repo";
import type { Project, Session } from "@ws/workspace";

/** What one harness loads. */
export interface HarnessLoads extends Loaded {
  target: Target;
}

const settingsOf = (id: string): string[] => findHarness(id)?.settingsFiles?.flatMap(({ paths }) => paths) ?? [];

/** Of the harnesses that read a settings file, the first is the one that it is written for. */
export function ownerOfSettings(path: string): string | undefined {
  return HARNESSES.find(({ id }) => settingsOf(id).some((one) => `/${path}`.endsWith(`/${one}`)))?.id;
}

/** The harnesses that have files of their own here. */
export function harnessesPresent({
  project: { tree },
  everyTarget,
}: {
  project: Pick<Project, "tree">;
  everyTarget: readonly Target[];
}): Target[] {
  return everyTarget
    .filter(isProgram)
    .filter(({ id, markers }) =>
      [...markers, ...settingsOf(id).filter((path) => ownerOfSettings(path) === id)].some((path) => tree.kindOf(path)),
    );
}

/** Those whose faults count: the workspace's targets, and the harnesses that have files here. */
export function harnessesJudged(session: Session): Target[] {
  return unique([
    ...(session.workspace.configured ? session.targets.filter(isProgram) : []),
    ...harnessesPresent(session),
    ...session.everyTarget.filter(({ id }) =>
      ownManifest(
        (path) =>
          findHarness(id)?.plugin?.manifests.includes(path) === true && session.project.tree.kindOf(path) !== undefined,
      ),
    ),
  ]);
}

/** The workspace's targets. Without any, the usual harnesses and the others that have files here. */
export function harnessesCompared(session: Session): Target[] {
  const [configured, present] = [session.targets.filter(isProgram), harnessesPresent(session)];
  return configured.length > 0
    ? configured
    : session.everyTarget.filter(
        (target) => isProgram(target) && (isDefaultTarget(target) || present.includes(target)),
      );
}

/** A repository that is a plugin is judged as that plugin too. */
export function loadsWithPlugin(target: Target, view: View): Loaded {
  const [own, packed] = [whatLoads(target, view), loadPlugin(target, view, ".")];
  const isNew = ({ path, entry }: Load): boolean =>
    !own.loads.some((load) => load.path === path && load.entry?.hash === entry?.hash);
  const loads = packed.loads
    .filter(isNew)
    .map((load) => ({ ...load, reason: "part of the plugin that this repository is" }));
  return loads.length + packed.misses.length > 0
    ? withListing(target, view, joinLoaded([own, { ...packed, loads }]))
    : own;
}

export function survey(targets: readonly Target[], view: View): HarnessLoads[] {
  return unique(targets).map((target) => ({ target, ...loadsWithPlugin(target, view) }));
}

/** The agent files of a fixture or a template are data, unless one starts there. */
export function withoutSamples(surveys: readonly HarnessLoads[], start: string): HarnessLoads[] {
  const matters = remembered((path) => {
    const sample = findSampleAbove(path);
    return !sample || isInside(start, sample.folder);
  });
  return surveys.map(({ target, loads, misses }) => ({
    target,
    loads: loads.filter(({ path }) => matters(path)),
    misses: misses.filter(({ path }) => matters(path)),
  }));
}

export function textAt({ tree }: Pick<View, "tree">, path: string): string {
  return decodeLeniently(tree.read(path) ?? Buffer.alloc(0));
}

/** A file's text below its frontmatter, with LF line ends. */
export function bodyAt(view: View, path: string): string {
  const text = textAt(view, path);
  return toLf(text.slice(FRONTMATTER.exec(text)?.[0].length));
}

export function stopsHarness(target: Target, view: View): boolean {
  return foldersSearched(view, loadingOf(target).mcp ?? {}).some((folder) =>
    findRejections(target, view, folder).some(({ cost }) => cost === "start"),
  );
}
