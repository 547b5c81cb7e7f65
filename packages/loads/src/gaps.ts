import {
  KIND_NOUNS,
  RULE_TEXT_PATH,
  findSampleAbove,
  instructionsLoaded,
  loadingOf,
  templateFolder,
  type Load,
  type Loaded,
  type Miss,
  type Target,
} from "@ws/harnesses";
import { findTarget } from "@ws/harnesses/targets";
import { recordedNotes, type Records } from "@ws/outputs";
import { listMirrored } from "@ws/readers";
import {
  FRONTMATTER,
  decodeLeniently,
  diagnostic,
  folderOf,
  groupBy,
  isInside,
  nameOf,
  sha256,
  slugify,
  toLf,
  unique,
  uniqueBy,
  type Diagnostic,
  type Severity,
  type Tree,
} from "@ws/repo";
import { PLAIN_SUBFOLDER, packageOf, type Project, type Session } from "@ws/workspace";
import { recordedAuthorship, sourcesOf, type Authorship } from "./authorship.js";

export type HarnessLoads = Loaded & { target: Target };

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

/** One finding for each of these harnesses. They share a message, so that they are shown as one. */
function forEach(
  targets: readonly Target[],
  severity: Severity,
  code: string,
  message: string,
  file: string,
): Diagnostic[] {
  return targets.map(({ id }) => diagnostic(severity, code, message, { file, target: id }));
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
  const fix = workspace.configured ? 'Run "ws mirror" and "ws publish".' : '"ws mirror" fills such gaps.';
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
    const lacks = `${listLabels(lacking)} ${lacking.length === 1 ? "does" : "do"} not get this`;
    if (notes.has(identity))
      return forEach(
        lacking,
        "info",
        "not-loaded",
        `${lacks} note. "ws preview" says why.`,
        identity.replace(/#.*/, ""),
      );
    return forEach(lacking, "warning", "not-loaded", `${lacks} ${KIND_NOUNS[load.kind]}. ${fix}`, load.path);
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
    const how = importer
      ? `: ${importer} imports it as well. A symbolic link in place of that import would count once.`
      : `, from ${folders.join(" and ")}. Remove one copy.`;
    return diagnostic("warning", "loaded-twice", `${target.label} gets this ${KIND_NOUNS[first.kind]} twice${how}`, {
      file: first.path,
      target: target.id,
    });
  });
}

function describeMiss({ label, id }: Target, { cause, kind, path, reason }: Miss): Diagnostic[] {
  const place = { file: path, target: id };
  if (cause === "cut")
    return [
      diagnostic(
        "warning",
        "instruction-budget",
        `${label} cuts this file: ${reason}. Shorten it, or split it.`,
        place,
      ),
    ];
  if (cause === "rejected")
    return [
      diagnostic("warning", "not-loaded", `${label} skips this ${KIND_NOUNS[kind]}: ${reason}. Mend the file.`, place),
    ];
  const advice = "Start it in that folder, or name the file in the instructions at the top.";
  return cause === "below"
    ? [diagnostic("info", "not-loaded", `${label} does not get this file: ${reason}. ${advice}`, place)]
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
      const message = `Started in a subfolder, ${target.label} does not get this file: ${why}. "ws mirror --links" mends that.`;
      return diagnostic("warning", "not-loaded", message, { file: path, target: target.id });
    });
}

/** What one harness has and another lacks, what arrives twice, and what is cut or rejected. */
export function findGaps(session: Session, at: string, all: readonly HarnessLoads[]): Diagnostic[] {
  // The agent files of a fixture or a template are data, unless one starts there.
  const matters = ({ path }: Load | Miss): boolean => {
    const sample = findSampleAbove(path);
    return !sample || isInside(at, sample.folder);
  };
  const surveys = all.map(({ target, loads, misses }) => ({
    target,
    loads: loads.filter(matters),
    misses: misses.filter(matters),
  }));

  const authorship = recordedAuthorship(session.project.tree, session.records, listMirrored(session).notes);
  const notes = recordedNotes(session.records);
  const identify = (load: Load): string[] => identitiesOf(session.project, authorship, notes, load);
  const own = surveys.flatMap((survey) => [
    ...(at === "." && !loadingOf(survey.target).readsStartFolderAlone
      ? findSubfolderGaps(session, survey, identify)
      : []),
    ...findDoubles(survey, identify, pointedNotes(session.records)),
    ...survey.misses
      .filter(
        ({ cause, kind, name }) =>
          cause !== "rejected" || !survey.loads.some((load) => load.kind === kind && load.name === name),
      )
      .flatMap((miss) => describeMiss(survey.target, miss)),
  ]);
  return uniqueBy(
    [...findLacks(session, surveys, identify, notes), ...own],
    ({ file, target, message }) => `${file} ${target} ${message}`,
  );
}
