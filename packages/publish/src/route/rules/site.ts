import { SHARED_INSTRUCTIONS, instructionNames, type Target } from "@ws/harnesses";
import { childPath, decodeLeniently, hasOwnText, nameOf, once, unique } from "@ws/repo";
import type { RouteContext } from "@ws/workspace";
import { joinRouted, type RenderedNote, type Routed } from "../routing.js";
import { buildBridges, type Bridges } from "./bridge.js";
import type { Site } from "./channels.js";
import { chooseRoutes, type RuleRoute } from "./choose.js";
import { addImports, deliver, type RoutedRule } from "./deliver.js";
import { surveyChannels } from "./reach.js";
import {
  gatherPointers,
  isInstructionFile,
  meantFor,
  readersAtHome,
  requestOf,
  type RequestedRule,
} from "./requests.js";
import { heldAt, seatsOf, type Seat } from "./seats.js";

/** One folder's rules, routed. */
export interface RoutedSite extends Routed {
  folder: string;
  seats: Seat[];
  rules: RoutedRule[];
}

/** Where a folder has several instruction files, each keeps its readers. This one goes to those who have none. */
export function leadingInstructions(notes: readonly RenderedNote[]): RenderedNote | undefined {
  const files = notes.filter(isInstructionFile);
  return files.find(({ originals }) => originals.some(({ path }) => nameOf(path) === SHARED_INSTRUCTIONS)) ?? files[0];
}

function withoutOwnInstructions(site: Site, lead: RenderedNote): Target[] {
  const { folder, tree } = site;
  const others = instructionNames(site.targets)
    .flatMap((name) => tree.real(childPath(folder, name)) ?? [])
    .filter((path) => !lead.originals.some((original) => original.path === path))
    .filter((path) => hasOwnText(decodeLeniently(tree.read(path) ?? Buffer.alloc(0))));
  const provided = others.length > 0 ? readersAtHome(site, others) : [];
  return meantFor(lead).filter((target) => !provided.includes(target));
}

function bridge(
  context: RouteContext,
  site: Site,
  seats: readonly Seat[],
  lead: RenderedNote,
  others: readonly RenderedNote[],
  allMirrored: readonly string[],
): Bridges {
  const hasNoOtherWay = ({ kinds: { rule } }: Target): boolean => !rule?.file && !rule?.listedIn && !rule?.byHook;
  return buildBridges(context, site, seats, {
    note: lead.note,
    paths: lead.originals.map(({ path }) => path),
    wanted: withoutOwnInstructions(site, lead),
    needOwnFile: unique(others.flatMap(meantFor)).filter(hasNoOtherWay),
    allMirrored,
  });
}

/** Bridges a folder's mirrored instructions, and then finds each rule its channels. */
export function routeSite(
  context: RouteContext,
  bare: Site,
  notes: readonly RenderedNote[],
  allMirrored: readonly string[],
): RoutedSite {
  const { folder, project } = bare;
  const seats = seatsOf(bare);
  const lead = leadingInstructions(notes);
  const others = notes.filter((note) => !isInstructionFile(note));
  const bridges = lead ? bridge(context, bare, seats, lead, others, allMirrored) : { tree: bare.tree, gainers: [] };
  const { tree } = bridges;
  const sharedPath = childPath(folder, SHARED_INSTRUCTIONS);
  // A new AGENTS.md would hide the mirrored file from the harnesses that take only the first that they find.
  const mayWrite = (path: string): boolean =>
    bare.mayWrite(tree.real(path) ?? path) && !(lead && path === sharedPath && tree.kindOf(path) === undefined);
  const site = { ...bare, tree, mayWrite };

  const loaded = once(() => new Map(seats.map((seat) => [seat, heldAt(project, tree, seat)])));
  const asked = [...(lead ? [lead] : []), ...others].map((rule): RequestedRule => ({
    ...rule,
    request: requestOf(rule, folder, rule === lead ? withoutOwnInstructions(bare, rule) : meantFor(rule), loaded),
    bridged: rule === lead ? bridges.gainers : [],
  }));
  const requested = mayWrite(sharedPath) ? asked : [...asked, ...gatherPointers(asked, folder)];
  const isSettled = requested.every(({ request }) => request.wanted.length === 0);
  const survey = isSettled ? { seats, arrangements: [{ reaches: [], importers: [] }] } : surveyChannels(site, seats);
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
    bridges,
    ...rules.map((rule) => deliver(rule, shared)),
    ...addImports(folder, arrangement, rules),
  ]);
  return { ...outputs, folder, seats, rules };
}
