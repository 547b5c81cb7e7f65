import { SHARED_INSTRUCTIONS, instructionNames, type Target } from "@ws/harnesses";
import { TARGETS } from "@ws/harnesses/targets";
import { linkTo, placeIn, withOutputs, type Origin, type Wanted } from "@ws/outputs";
import type { Note } from "@ws/overrides-render";
import { folderOfRule } from "@ws/overrides-render/internal";
import { childPath, folderOf, nameOf, unique, type Tree } from "@ws/repo";
import type { RouteContext } from "@ws/workspace";
import { joinRouted, origin } from "../routing.js";
import { importingRule, isSet, type RuleFolder } from "./channels.js";
import { heldAt, pathsAt, type Launch } from "./launches.js";

// A mirrored instruction file reaches the harnesses that lack it without a copy, so that an edit to it needs no publish.

/** A folder's mirrored instructions, and who should get them. */
export interface RedirectRequest {
  note: Note;
  /** The file, and others that have the same text. */
  paths: readonly string[];
  wanted: readonly Target[];
  /** These have no other way to further rules than their own file, so that cannot become a link. */
  needOwnFile: readonly Target[];
  /** The mirrored instruction files of all folders. One that a redirect hides gets a redirect of its own in turn. */
  allMirrored: MirroredFiles;
}

export interface MirroredFiles {
  paths: ReadonlySet<string>;
  /** Their last steps. */
  names: ReadonlySet<string>;
}

export interface Redirects extends Partial<Wanted> {
  /** The folder's tree with the redirects in it. */
  tree: Tree;
  gainers: Target[];
}

interface Candidate {
  path: string;
  outputs: (from: Origin) => Partial<Wanted>;
}

function linkCandidates(
  { folder, tree }: RuleFolder,
  { paths: [source = ""], wanted, needOwnFile }: RedirectRequest,
): Candidate[] {
  const reserved = needOwnFile.map(({ kinds }) => kinds.rule?.ownFile);
  return instructionNames(wanted)
    .filter((name) => !reserved.includes(name))
    .map((name) => childPath(folder, name))
    .filter((path) => tree.kindOf(path) === undefined && !tree.isLink(path))
    .map((path) => ({ path, outputs: (from) => ({ links: [linkTo(tree, path, source, from)] }) }));
}

/** One setting serves every folder, so it names all the files that any of them has. */
function namesCandidates(ruleFolder: RuleFolder, { allMirrored }: RedirectRequest, target: Target): Candidate[] {
  const { otherNamesIn, reads = [] } = target.kinds.rule ?? {};
  if (!otherNamesIn || isSet(ruleFolder, otherNamesIn.path, otherNamesIn.key)) return [];
  const value = instructionNames(TARGETS).filter((name) => !reads.includes(name) && allMirrored.names.has(name));
  if (value.length === 0) return [];
  const { path, key } = otherNamesIn;
  return [{ path, outputs: (from) => ({ parts: [{ file: path, type: "key", at: [key], value, ...from }] }) }];
}

/** An import fails from a subfolder. It is still better than a copy of AGENTS.md, or where a link can make up for that. */
function importCandidates(
  { folder }: RuleFolder,
  { paths: [source = ""] }: RedirectRequest,
  target: Target,
  usesLinks: boolean,
): Candidate[] {
  const [file] = importingRule(target, folder, source, { note: "", targets: [] });
  const isWorthIt = (usesLinks && folder === ".") || nameOf(source) === SHARED_INSTRUCTIONS;
  return file && isWorthIt ? [{ path: file.path, outputs: (from) => ({ files: [{ ...file, ...from }] }) }] : [];
}

/** Whether a launch loses something by a change, gets the file twice, or gets it although it was not to. */
function isHarmed(
  request: RedirectRequest,
  { target }: Launch,
  before: readonly string[],
  after: readonly string[],
): boolean {
  const count = (loaded: readonly string[]): number => loaded.filter((path) => request.paths.includes(path)).length;
  const isMadeUpFor = (path: string): boolean =>
    request.allMirrored.paths.has(path) && folderOf(path).length > folderOfRule(request.note).length;
  if (before.some((path) => !after.includes(path) && !isMadeUpFor(path))) return true;
  return count(after) > count(before) && (count(after) > 1 || !request.wanted.includes(target));
}

/** The fewest links, settings and imports that give the file to the most. Those that git tracks come first. */
export function buildRedirects(
  context: RouteContext,
  ruleFolder: RuleFolder,
  launches: readonly Launch[],
  request: RedirectRequest,
): Redirects {
  const has = (tree: Tree, launch: Launch): boolean =>
    heldAt(ruleFolder.project, tree, launch).some((path) => request.paths.includes(path));
  const lacksIt = (target: Target): boolean =>
    launches.some((launch) => launch.target === target && !has(ruleFolder.tree, launch));
  const candidates = [
    ...(context.usesLinks ? linkCandidates(ruleFolder, request) : []),
    ...request.wanted
      .filter(lacksIt)
      .flatMap((target) => [
        ...namesCandidates(ruleFolder, request, target),
        ...importCandidates(ruleFolder, request, target, context.usesLinks),
      ]),
  ];
  const isIgnored = ({ path }: Candidate): boolean =>
    context.ignoringRule(placeIn(ruleFolder.tree, path)) !== undefined;

  function extend(built: Redirects, pool: readonly Candidate[]): Redirects {
    const lacking = launches.filter((launch) => request.wanted.includes(launch.target) && !has(built.tree, launch));
    const useful = pool
      .map((candidate) => ({ candidate, tree: withOutputs(built.tree, candidate.outputs(origin(request.note, []))) }))
      .map((tried) => ({ ...tried, gains: lacking.filter((launch) => has(tried.tree, launch)) }))
      .filter(({ gains }) => gains.length > 0);
    const harms = (tree: Tree, launch: Launch): boolean =>
      isHarmed(
        request,
        launch,
        pathsAt(ruleFolder.project, built.tree, launch),
        pathsAt(ruleFolder.project, tree, launch),
      );
    const best = useful
      .toSorted((a, b) => b.gains.length - a.gains.length)
      .find(({ tree }) => !launches.some((launch) => harms(tree, launch)));
    if (!best) return built;
    const gainers = unique(best.gains.map(({ target }) => target));
    // Someone's own file may stand at an ignored place. What is committed must not depend on that.
    const isTaken = isIgnored(best.candidate) && context.base().kindOf(best.candidate.path) !== undefined;
    const outputs = joinRouted([built, isTaken ? {} : best.candidate.outputs(origin(request.note, gainers))]);
    const rest = useful.flatMap((other) => (other === best ? [] : other.candidate));
    return extend({ ...outputs, tree: best.tree, gainers: unique([...built.gainers, ...gainers]) }, rest);
  }

  const pools = [candidates.filter((candidate) => !isIgnored(candidate)), candidates.filter(isIgnored)];
  return pools.reduce(extend, { tree: ruleFolder.tree, gainers: [] });
}
