import { instructionNames, SHARED_INSTRUCTIONS, type Target } from "@ws/harnesses";
import { linkTo } from "@ws/outputs";
import { childPath, decodeLeniently, hasOwnText, nameOf, once, unique } from "@ws/repo";
import type { RouteContext } from "@ws/workspace";
import { joinRouted, type RenderedNote, type Routed } from "../routing.js";
import { holderOf, type RuleFolder } from "./channels.js";
import { chooseRoutes, type RuleRoute } from "./choose.js";
import { addImports, deliver, type RoutedRule } from "./deliver.js";
import { heldAt, launchesOf, type Launch } from "./launches.js";
import { surveyChannels } from "./reach.js";
import { buildRedirects, type MirroredFiles, type Redirects } from "./redirect.js";
import {
  gatherPointers,
  isInstructionFile,
  meantFor,
  readersAtHome,
  requestOf,
  textOf,
  type RequestedRule,
} from "./requests.js";

/** One folder's rules, routed. */
export interface RoutedFolder extends Routed {
  folder: string;
  launches: Launch[];
  rules: RoutedRule[];
}

/** Where a folder has several instruction files, each keeps its readers. This one goes to those who have none. */
export function leadingInstructions(notes: readonly RenderedNote[]): RenderedNote | undefined {
  const files = notes.filter(isInstructionFile);
  return files.find(({ originals }) => originals.some(({ path }) => nameOf(path) === SHARED_INSTRUCTIONS)) ?? files[0];
}

function withoutOwnInstructions(ruleFolder: RuleFolder, lead: RenderedNote): Target[] {
  const { folder, tree } = ruleFolder;
  const others = instructionNames(ruleFolder.targets)
    .flatMap((name) => tree.real(childPath(folder, name)) ?? [])
    .filter((path) => !lead.originals.some((original) => original.path === path))
    .filter((path) => hasOwnText(decodeLeniently(tree.read(path) ?? Buffer.alloc(0))));
  const provided = others.length > 0 ? readersAtHome(ruleFolder, others) : [];
  return meantFor(lead).filter((target) => !provided.includes(target));
}

function redirect(
  context: RouteContext,
  ruleFolder: RuleFolder,
  launches: readonly Launch[],
  lead: RenderedNote,
  others: readonly RenderedNote[],
  allMirrored: MirroredFiles,
): Redirects {
  const hasNoOtherWay = ({ kinds: { rule } }: Target): boolean => !rule?.file && !rule?.listedIn && !rule?.byHook;
  return buildRedirects(context, ruleFolder, launches, {
    note: lead.note,
    paths: lead.originals.map(({ path }) => path),
    wanted: withoutOwnInstructions(ruleFolder, lead),
    needOwnFile: unique(others.flatMap(meantFor)).filter(hasNoOtherWay),
    allMirrored,
  });
}

/** A hook prints a mirrored instruction file through a link, so that an edit to it needs no publish. */
function withPrintedLinks(
  { usesLinks, hasShareList, base }: RouteContext,
  rule: RoutedRule,
  outputs: Partial<Routed>,
): Partial<Routed> {
  const original = usesLinks && hasShareList && isInstructionFile(rule) ? rule.originals[0]?.path : undefined;
  const printed = rule.route.reaches.flatMap(({ channel }) =>
    channel.via === "printed" ? holderOf(channel, textOf(rule)) : [],
  );
  const { files = [] } = outputs;
  if (original === undefined || printed.length === 0) return outputs;
  return {
    ...outputs,
    files: files.filter(({ path }) => !printed.includes(path)),
    links: files.flatMap(({ path, note, targets }) =>
      printed.includes(path) ? linkTo(base(), path, original, { note, targets }) : [],
    ),
  };
}

/** Redirects a folder's mirrored instructions, and then finds each rule its channels. */
export function routeFolder(
  context: RouteContext,
  bare: RuleFolder,
  notes: readonly RenderedNote[],
  allMirrored: MirroredFiles,
): RoutedFolder {
  const { folder, project } = bare;
  const launches = launchesOf(bare);
  const lead = leadingInstructions(notes);
  const others = notes.filter((note) => !isInstructionFile(note));
  const redirects = lead
    ? redirect(context, bare, launches, lead, others, allMirrored)
    : { tree: bare.tree, gainers: [] };
  const { tree } = redirects;
  const sharedPath = childPath(folder, SHARED_INSTRUCTIONS);
  // A new AGENTS.md would hide the mirrored file from the harnesses that take only the first that they find.
  const mayWrite = (path: string): boolean =>
    bare.mayWrite(tree.real(path) ?? path) && !(lead && path === sharedPath && tree.kindOf(path) === undefined);
  const ruleFolder = { ...bare, tree, mayWrite };

  const loaded = once(() => new Map(launches.map((launch) => [launch, heldAt(project, tree, launch)])));
  const asked = [...(lead ? [lead] : []), ...others].map((rule): RequestedRule => ({
    ...rule,
    request: requestOf(rule, folder, rule === lead ? withoutOwnInstructions(bare, rule) : meantFor(rule), loaded),
    redirected: rule === lead ? redirects.gainers : [],
  }));
  const requested = mayWrite(sharedPath) ? asked : [...asked, ...gatherPointers(asked, folder)];
  const survey = surveyChannels(ruleFolder, launches, unique(requested.flatMap(({ request }) => request.wanted)));
  const { arrangement, routes } = chooseRoutes(
    survey,
    requested.map(({ request }) => request),
  );
  const rules = requested.map((rule, index) => ({
    ...rule,
    route: routes[index] as RuleRoute,
    hasPointerRegion: mayWrite(sharedPath),
  }));
  const shared = arrangement.reaches.find(({ channel }) => channel.via === "shared")?.channel;
  const outputs = joinRouted([
    redirects,
    ...rules.map((rule) => withPrintedLinks(context, rule, deliver(rule, shared))),
    ...addImports(folder, arrangement, rules),
  ]);
  return { ...outputs, folder, launches, rules };
}
