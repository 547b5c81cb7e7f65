// One link for a whole folder of mirrored skills, so that a new skill needs no publish.
import {
  faultInKeys,
  placesOf,
  readingOf,
  searchPathsOf,
  SHARED_SKILLS,
  templateFolder,
  type Target,
} from "@ws/harnesses";
import { linkTo, type LinkOutput, type Origin } from "@ws/outputs";
import { filesInTree, folderOf, holdsFiles, isEmpty, isInside, own, uniqueBy } from "@ws/repo";
import { SKILL_FILE, type RouteContext } from "@ws/workspace";
import { hasLimits } from "../../limits/breaches.js";
import type { PlannedNote } from "./hold-limits.js";
import { isVerbatim } from "./original.js";
import { canLink } from "./outputs.js";
import { isSkill } from "./placement.js";

const skillsFolderOf = (path: string): string => folderOf(folderOf(path));

/** Whether a harness may as well read the skill's own file as what is planned for it. */
function takesOriginal(context: RouteContext, reader: Target, planned: PlannedNote): boolean {
  const { note, served, placements, outputs, verbatim } = planned;
  const { spec, search } = readingOf(reader, "skill") ?? {};
  if (served.some(({ target }) => target === reader)) return spec?.listsEveryCopy !== true;
  const placement = placements.find(({ copies }) => copies.some(({ target }) => target === reader));
  if (!placement || !spec || !search || !verbatim) return false;
  if (
    isVerbatim(placement.document, verbatim) &&
    outputs.links.some(({ path }) => path === folderOf(placement.document.path))
  )
    return true;
  // A translation that only rewords is not worth a copy that must be kept up.
  const isAccepted = !(verbatim.isLoose && search.parsing === "strict") && !faultInKeys(spec, search, verbatim.fields);
  return isAccepted && !hasLimits(note, context.everyTarget) && isEmpty(own(note.overrides, reader.id) ?? {});
}

/** The folder that holds the originals of all skills that are mirrored from it, and nothing that is not mirrored. */
function isWhollyMirrored({ team }: RouteContext, folder: string, skills: readonly PlannedNote[]): boolean {
  const originals = new Set(skills.flatMap(({ originals: all }) => all.map(({ path }) => path)));
  const found = filesInTree(team(), folder, 2).filter((path) => SKILL_FILE.test(path));
  return found.every((path) => originals.has(path) || [...originals].some((one) => isInside(path, folderOf(one))));
}

function without({ outputs, ...planned }: PlannedNote, readers: readonly Target[]): PlannedNote {
  const isNeeded = ({ targets }: Origin): boolean => !targets.every((id) => readers.some((reader) => reader.id === id));
  return {
    ...planned,
    outputs: { ...outputs, files: outputs.files.filter(isNeeded), links: outputs.links.filter(isNeeded) },
  };
}

const pathsOf = ({ outputs, shields }: PlannedNote): string[] =>
  [outputs, ...shields].flatMap(({ files = [], links = [] }) => [...files, ...links].map(({ path }) => path));

/** The notes less the outputs that a link at `place` stands for, and that link. Undefined where it would not do. */
function linkFolder(
  context: RouteContext,
  notes: readonly PlannedNote[],
  source: string,
  place: string,
): { notes: PlannedNote[]; link: LinkOutput } | undefined {
  const { targets, everyTarget, records, base, hasShareList, ignoringRule } = context;
  const looksIn = (target: Target): boolean =>
    searchPathsOf(target, "skill", everyTarget).some(({ template }) => templateFolder(template) === place);
  const isFromSource = ({ note, originals: [first] }: PlannedNote): boolean =>
    note.kind === "skill" && first !== undefined && skillsFolderOf(first.path) === source;
  const [readers, skills] = [targets.filter(looksIn), notes.filter(isFromSource)];
  // To git a link is a file, so a line that takes the folder back in does not hold for it.
  const isCommitted =
    canLink(context, place, `${source}/any`) && Boolean(ignoringRule(place)) === Boolean(ignoringRule(`${place}/any`));
  const isFree = base().real(place) === place && !holdsFiles(base(), place) && isCommitted;
  // A team that has committed a link for each skill is not asked to publish for this alone.
  const isSettled = !hasShareList && [...records.links.keys()].some((path) => folderOf(path) === place);
  const isFolderOfSkills = everyTarget.some(
    ({ kinds: { skill } }) =>
      skill && placesOf(skill).some((template) => base().real(templateFolder(template)) === source),
  );
  if (!isFree || !isFolderOfSkills || isSettled || !isWhollyMirrored(context, source, skills)) return undefined;
  if (!skills.every((skill) => readers.every((reader) => takesOriginal(context, reader, skill)))) return undefined;
  const rest = notes.map((note) => (isFromSource(note) ? without(note, readers) : note));
  if (rest.flatMap(pathsOf).some((path) => isInside(path, place) || isInside(path, source))) return undefined;
  const gainers = readers.filter((reader) => !skills[0]?.served.some(({ target }) => target === reader));
  return { notes: rest, link: linkTo(base(), place, source, { note: source, targets: gainers.map(({ id }) => id) }) };
}

export function linkFolders(
  context: RouteContext,
  planned: readonly PlannedNote[],
): { notes: readonly PlannedNote[]; links: LinkOutput[] } {
  const result = { notes: planned, links: [] as LinkOutput[] };
  const skills =
    context.usesLinks && context.layout === "shared" ? planned.filter(({ note }) => note.kind === "skill") : [];
  const pairs = skills.flatMap(({ originals: [original], placements }) =>
    original
      ? placements
          .filter(isSkill)
          .map(({ document }) => ({ source: skillsFolderOf(original.path), place: skillsFolderOf(document.path) }))
      : [],
  );
  // The shared folder serves the most harnesses.
  const isShared = ({ place }: { place: string }): number => Number(place === templateFolder(SHARED_SKILLS));
  for (const { source, place } of uniqueBy(pairs, JSON.stringify).sort((a, b) => isShared(b) - isShared(a))) {
    const linked =
      result.notes.flatMap(pathsOf).some((path) => isInside(path, place)) &&
      linkFolder(context, result.notes, source, place);
    if (linked) Object.assign(result, { notes: linked.notes, links: [...result.links, linked.link] });
  }
  return result;
}
