import {
  instructionsLoaded,
  KIND_NOUNS,
  loadingOf,
  RULE_TEXT_PATH,
  templateFolder,
  type Load,
  type Miss,
  type Target,
} from "@ws/harnesses";
import { findTarget } from "@ws/harnesses/targets";
import { recordedNotes, type Records } from "@ws/outputs";
import { listMirrored } from "@ws/readers";
import {
  decodeLeniently,
  finding,
  folderOf,
  FRONTMATTER,
  groupBy,
  isInside,
  nameOf,
  sha256,
  slugify,
  toLf,
  unique,
  uniqueBy,
  type Diagnostic,
  type Tree,
} from "@ws/repo";
import { packageOf, PLAIN_SUBFOLDER, type Project, type Session } from "@ws/workspace";
import { recordedAuthorship, sourcesOf, type Authorship } from "./authorship.js";
import { withoutSamples, type HarnessLoads } from "./surveys.js";

function listLabels(targets: readonly Target[]): string {
  return new Intl.ListFormat("en-GB").format(targets.map(({ label }) => label));
}

/** Equal for loads that are the same thing to different harnesses. A file that only imports others is nothing. */
function identitiesOf(project: Project, authorship: Authorship, notes: ReadonlySet<string>, load: Load): string[] {
  const { kind, path, name, target } = load;
  if (findTarget(target)?.kinds.rule?.personalFiles?.includes(nameOf(path))) return [];
  const identify = (source: string): string => {
    if (notes.has(source)) return source;
    if (kind === "rule")
      return `rule ${packageOf(project, path)} ${sha256(toLf(bodyOf(authorship.tree, path)).trim())}`;
    // A command of one harness is a skill of another.
    return `${kind === "command" ? "skill" : kind} ${kind === "hook" ? name : slugify(name) || name}`;
  };
  return sourcesOf(authorship, load).map(identify);
}

function bodyOf(tree: Tree, path: string): string {
  const text = decodeLeniently(tree.read(path) ?? Buffer.alloc(0));
  return text.slice(FRONTMATTER.exec(text)?.[0].length);
}

/** Instructions matter most, and what is read at the start more than what is read later. */
function weightOf({ kind, when }: Load): number {
  return 2 * Number(when === "start") + Number(kind === "rule");
}

function findLacks(
  { workspace }: Session,
  surveys: readonly HarnessLoads[],
  identify: (load: Load) => string[],
  notes: ReadonlySet<string>,
): Diagnostic[] {
  const held = surveys
    .flatMap(({ loads }) => loads)
    .sort((a, b) => weightOf(b) - weightOf(a))
    .flatMap((load) => identify(load).map((identity) => ({ identity, load })));

  return [...groupBy(held, ({ identity }) => identity)].flatMap(([identity, copies]) => {
    const [{ load }] = copies;
    // What a harness rejects, or reads only from its own folder, is reported as that.
    const isExplained = ({ path, cause }: Miss): boolean =>
      cause !== "hidden" && cause !== "outside" && copies.some((copy) => copy.load.path === path);
    const lacking = surveys
      .filter(
        ({ target, misses }) =>
          target.kinds[load.kind] &&
          !copies.some((copy) => copy.load.target === target.id) &&
          !misses.some(isExplained),
      )
      .map(({ target }) => target);
    const [harnesses, count, { configured }] = [listLabels(lacking), lacking.length, workspace];
    const file = identity.replace(/#.*/, "");
    // They share a message, so that they are shown as one.
    return lacking.map(({ id: target }) =>
      notes.has(identity)
        ? finding("not-loaded.note", { harnesses, isOne: count === 1 }, { file, target, severity: "info" })
        : finding(
            "not-loaded.item",
            { harnesses, isOne: count === 1, noun: KIND_NOUNS[load.kind], isConfigured: configured },
            { file: load.path, target },
          ),
    );
  });
}

/** The notes of scoped rules for which a line in an instruction file points to the text. */
function pointedNotes({ files }: Records): Set<string> {
  const folder = templateFolder(RULE_TEXT_PATH);
  return new Set(
    [...files].flatMap(([path, records]) => (isInside(path, folder) ? records.map(({ note }) => note) : [])),
  );
}

function findDoubles(
  { target, loads }: HarnessLoads,
  identify: (load: Load) => string[],
  pointed: ReadonlySet<string>,
): Diagnostic[] {
  const held = loads.flatMap((load) => unique(identify(load)).map((identity) => ({ identity, load })));
  // A pointer is no copy of the rule.
  const texts = held.filter(({ identity, load }) => !(pointed.has(identity) && load.when === "start"));
  return [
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
}

function describeMiss({ label, id }: Target, { cause, path, reason }: Miss): Diagnostic[] {
  const place = { file: path, target: id };
  return cause === "below"
    ? [finding("not-loaded.nested", { harness: label, reason }, { ...place, severity: "info" })]
    : [];
}

/** The instructions that a harness has at the top, and not when it starts in a subfolder. */
function findSubfolderGaps(
  { project }: Session,
  { target, loads }: HarnessLoads,
  identify: (load: Load) => string[],
): Diagnostic[] {
  const below = instructionsLoaded(target, project.view(PLAIN_SUBFOLDER));
  const kept = new Set(below.loads.flatMap(identify));
  return loads
    .filter(
      (load) => load.kind === "rule" && load.when === "start" && identify(load).some((identity) => !kept.has(identity)),
    )
    .map(({ path }) => {
      const why =
        below.misses.find((miss) => miss.path === path)?.reason ?? "it reads the settings of the start folder alone";
      return finding("not-loaded.subfolder", { harness: target.label, why }, { file: path, target: target.id });
    });
}

/** What one harness has and another lacks, and what arrives twice. */
export function findGaps(session: Session, at: string, all: readonly HarnessLoads[]): Diagnostic[] {
  const surveys = withoutSamples(all, at);
  const authorship = recordedAuthorship(session.project.tree, session.records, listMirrored(session).notes);
  const notes = recordedNotes(session.records);
  const identify = (load: Load): string[] => identitiesOf(session.project, authorship, notes, load);
  const own = surveys.flatMap((survey) => [
    ...(at === "." && !loadingOf(survey.target).readsStartFolderAlone
      ? findSubfolderGaps(session, survey, identify)
      : []),
    ...findDoubles(survey, identify, pointedNotes(session.records)),
    ...survey.misses.flatMap((miss) => describeMiss(survey.target, miss)),
  ]);
  return uniqueBy(
    [...findLacks(session, surveys, identify, notes), ...own],
    ({ file, target, message }) => `${file} ${target} ${message}`,
  );
}
