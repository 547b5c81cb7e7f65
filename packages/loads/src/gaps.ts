import {
  instructionNames,
  instructionsLoaded,
  KIND_NOUNS,
  loadingOf,
  RULE_TEXT_PATH,
  templateFolder,
  type Load,
  type Miss,
  type Target,
  type View,
} from "@ws/harnesses";
import { findTarget } from "@ws/harnesses/targets";
import {
  finding,
  folderOf,
  groupBy,
  isInside,
  isPlainPath,
  nameOf,
  sha256,
  slugify,
  unique,
  type Diagnostic,
} from "@ws/repo";
import { packageOf, PLAIN_SUBFOLDER, type Session } from "@ws/workspace";
import { sourcesOf, type Authorship } from "./authorship.js";
import { bodyAt, withoutSamples, type HarnessLoads } from "./surveys.js";

/** Something that one harness has and another lacks, or that a harness lacks when it starts in a subfolder. */
export interface Gap {
  /** The one that lacks it. */
  target: Target;
  load: Load;
  /** The note that ws publishes it from, if it does. */
  note?: string;
  isOfSubfolder?: boolean;
  /** How the harness passes over that very file, if it looks there. */
  miss?: Miss;
  /** The instruction file that it reads in that folder, with another text. */
  own?: string;
}

export interface Scene {
  session: Session;
  view: View;
  authorship: Authorship;
}

/** Equal for loads that are the same thing to different harnesses. A file that only imports others is nothing. */
function identitiesOf({ session, view, authorship }: Scene, load: Load): string[] {
  const { kind, path, name, target } = load;
  if (
    kind === "permission" ||
    load.plugin !== undefined ||
    !isPlainPath(path) ||
    findTarget(target)?.kinds.rule?.personalFiles?.includes(nameOf(path))
  )
    return [];
  const identify = (source: string): string => {
    if (authorship.published.has(source)) return source;
    // A command of one harness is a skill of another.
    if (kind !== "rule")
      return `${kind === "command" ? "skill" : kind} ${kind === "hook" ? name : slugify(name) || name}`;
    return `rule ${packageOf(session.project, path)} ${sha256(bodyAt(view, path).trim())}`;
  };
  return sourcesOf(authorship, load).map(identify);
}

/** Instructions matter most, and what is read at the start more than what is read later. */
function weightOf({ kind, when }: Load): number {
  return 2 * Number(when === "start") + Number(kind === "rule");
}

/** The stem that twins of a rule share in the folders of different harnesses. */
const stemOf = (path: string): string => nameOf(path).replace(/\..*/, "");

function findLacks(scene: Scene, surveys: readonly HarnessLoads[]): Gap[] {
  const { session, view, authorship } = scene;
  const mainNames = instructionNames(view.targets).map(nameOf);
  const isMain = ({ kind, name }: Load): boolean => kind === "rule" && mainNames.includes(nameOf(name));
  const held = surveys
    .flatMap(({ loads }) => loads)
    .sort((a, b) => weightOf(b) - weightOf(a))
    .flatMap((load) => identitiesOf(scene, load).map((identity) => ({ identity, load })));
  return [...groupBy(held, ({ identity }) => identity)].flatMap(([identity, copies]) => {
    // A person's own file speaks for it, and not ws's copy.
    const { load } = copies.find((copy) => copy.load.path === identity.replace(/#.*/, "")) ?? copies[0];
    const isMirrored = [...authorship.mirrored.values()].includes(identity);
    const note = authorship.published.has(identity) && !isMirrored ? identity : undefined;
    return surveys.flatMap(({ target, loads, misses }): Gap | [] => {
      const miss = misses.find(({ path }) => copies.some((copy) => copy.load.path === path));
      // What a harness rejects, or reads only from its own folder, is reported as that.
      const isExplained = miss !== undefined && miss.cause !== "hidden" && miss.cause !== "outside";
      if (!target.kinds[load.kind] || isExplained || copies.some((copy) => copy.load.target === target.id)) return [];
      const isNear = (other: Load): boolean =>
        other.kind === "rule" && packageOf(session.project, other.path) === packageOf(session.project, load.path);
      const twins =
        load.kind === "rule" && !note
          ? loads.filter((other) => isNear(other) && identitiesOf(scene, other).length > 0)
          : [];
      // A rule of the same name that says something else is a drifted twin.
      if (!isMain(load) && twins.some((other) => stemOf(other.path) === stemOf(load.path))) return [];
      return { target, load, note, miss, own: isMain(load) ? twins.find(isMain)?.path : undefined };
    });
  });
}

/** The instructions that a harness has at the top, and not when it starts in a subfolder. */
function findSubfolderGaps(scene: Scene, { target, loads }: HarnessLoads): Gap[] {
  if (scene.view.start !== "." || loadingOf(target).readsStartFolderAlone) return [];
  const below = instructionsLoaded(target, { ...scene.view, start: PLAIN_SUBFOLDER });
  const kept = new Set(below.loads.flatMap((load) => identitiesOf(scene, load)));
  return loads
    .filter(
      (load) =>
        load.kind === "rule" &&
        load.when === "start" &&
        identitiesOf(scene, load).some((identity) => !kept.has(identity)),
    )
    .map((load) => ({ target, load, isOfSubfolder: true, miss: below.misses.find(({ path }) => path === load.path) }));
}

export function findGaps(scene: Scene, all: readonly HarnessLoads[]): Gap[] {
  const surveys = withoutSamples(all, scene.view.start);
  return [...findLacks(scene, surveys), ...surveys.flatMap((one) => findSubfolderGaps(scene, one))];
}

/** A note is for the harnesses that it names, and a harness whose own rules are enough needs no hook. */
export function describeLackingNotes({ session }: Scene, gaps: readonly Gap[]): Diagnostic[] {
  const isPublishedTo = ({ note, target }: Gap): boolean =>
    [...session.records.files.values(), session.records.parts]
      .flat()
      .some(({ note: one, notes = [one], targets }) => notes.includes(note ?? "") && targets.includes(target.id));
  const lacking = gaps.filter(
    (gap) => gap.note !== undefined && !gap.isOfSubfolder && (gap.miss !== undefined || !isPublishedTo(gap)),
  );
  return [...groupBy(lacking, ({ note = "" }) => note)].flatMap(([note, same]) => {
    const harnesses = new Intl.ListFormat("en-GB").format(unique(same.map(({ target }) => target.label)));
    return same.map(({ target }) =>
      finding(
        "not-loaded.note",
        { harnesses, isOne: same.length === 1 },
        { file: note, target: target.id, severity: "info" },
      ),
    );
  });
}

/** What one harness gets twice, and what it reads only from a subfolder. */
export function findDoubles(scene: Scene, { target, loads, misses }: HarnessLoads): Diagnostic[] {
  const { files } = scene.session.records;
  const pointed = new Set(
    [...files].flatMap(([path, records]) =>
      isInside(path, templateFolder(RULE_TEXT_PATH)) ? records.map(({ note }) => note) : [],
    ),
  );
  const isScoped = (identity: string): boolean =>
    scene.authorship.published.has(identity) &&
    held.some((one) => one.identity === identity && one.load.when !== "start");
  const held = loads.flatMap((load) => unique(identitiesOf(scene, load)).map((identity) => ({ identity, load })));
  // A pointer is no copy of the rule.
  const texts = held.filter(
    ({ identity, load }) => !(load.when === "start" && (pointed.has(identity) || isScoped(identity))),
  );
  const doubles = [
    ...groupBy(texts, ({ identity, load }) => `${load.kind} ${identity} ${load.entry?.hash ?? ""}`).values(),
  ].flatMap((same) => {
    const copies = same.map(({ load }) => load);
    const [first, second] = copies;
    if (!first || !second) return [];
    const importer = copies.find(({ importedBy }) => importedBy)?.importedBy;
    const folders = unique(copies.map(({ kind, path }) => (kind === "skill" ? folderOf(folderOf(path)) : path)));
    return finding(
      "loaded-twice.files",
      { harness: target.label, noun: KIND_NOUNS[first.kind], importer, folders },
      { file: first.path, target: target.id },
    );
  });
  const nested = misses
    .filter(({ cause }) => cause === "below")
    .map(({ path, reason }) =>
      finding(
        "not-loaded.nested",
        { harness: target.label, reason },
        { file: path, target: target.id, severity: "info" },
      ),
    );
  return [...doubles, ...nested];
}
