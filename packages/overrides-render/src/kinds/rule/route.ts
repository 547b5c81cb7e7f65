import { RULE_TEXT_PATH, SHARED_INSTRUCTIONS, instructionsLoaded, type Target } from "@ws/harnesses";
import { textFile, withOutputs } from "@ws/outputs";
import {
  FENCE_MARKER,
  decodeLeniently,
  diagnostic,
  hasErrors,
  hasOwnText,
  isEmpty,
  nameOf,
  own,
  unique,
  uniqueBy,
  type Tree,
} from "@ws/repo";
import { placeInBody } from "../../note/locate.js";
import type { Note } from "../../note/types.js";
import { isDelivered } from "../../render/rendering.js";
import {
  chooseFile,
  joinRouted,
  origin,
  type RenderedNote,
  type RouteContext,
  type Routed,
} from "../../route/routing.js";
import { fillPath } from "../documents/render.js";
import { importRegion, importingRule, outputsThrough, ruleRegion } from "./channels.js";
import { chooseRoutes, readersOf, type RuleRequest, type RuleRoute } from "./choose.js";
import { surveyChannels, takenAt, type Arrangement, type Reach, type Seat } from "./reach.js";
import { reviewRule, type RoutedRule } from "./review.js";

function requestOf({ note, renderings }: RenderedNote): RuleRequest & { wanted: Target[] } {
  const wanted = renderings.filter(isDelivered).map(({ target }) => target);
  const overridden = wanted.filter(({ id }) => !isEmpty(own(note.overrides, id) ?? {}));
  return { wanted, overridden, isScoped: note.fields.paths !== undefined };
}

function pointerLine({ id, fields: { paths = [], description } }: Note): string {
  const globs = paths.map((glob) => `\`${glob}\``).join(", ");
  const isShort = description !== undefined && description.length <= 80 && !/[\n@`]/.test(description);
  const about = isShort ? ` (${description.replace(/\.$/, "")})` : "";
  return `Before you work on files matching ${globs}, read \`${fillPath(RULE_TEXT_PATH, id)}\`${about}.`;
}

function deliver({ note, renderings, wanted, route }: RoutedRule): Partial<Routed> {
  const copies = route.reaches.map((reach) => {
    const fileText = renderings.find(({ target }) => target === reach.channel.owner)?.document?.text;
    const served = readersOf(reach).filter((reader) => wanted.includes(reader));
    return outputsThrough(reach.channel, { id: note.id, body: note.body, fileText }, origin(note, served));
  });
  const from = origin(note, route.pointed);
  const pointer = {
    files: [textFile(fillPath(RULE_TEXT_PATH, note.id), note.body, from)],
    parts: [ruleRegion(SHARED_INSTRUCTIONS, note.id, pointerLine(note), from)],
  };
  const outputs = joinRouted([...copies, ...(route.pointed.length > 0 ? [pointer] : [])]);
  const broken = outputs.parts.find(
    ({ type, value }) => type === "region" && FENCE_MARKER.test(String(value).split("\n").slice(1, -1).join("\n")),
  );
  if (!broken) return outputs;
  const message = `A rule cannot hold a fence marker: it would break the region in ${broken.file}. Reword this line.`;
  return {
    diagnostics: [
      diagnostic("error", "broken-fence", message, placeInBody(note, Math.max(0, note.body.search(FENCE_MARKER)))),
    ],
  };
}

/** The first rule that reaches `target` through AGENTS.md. */
function firstSharedRule(rules: readonly RoutedRule[], target: Target): RoutedRule | undefined {
  const isShared = (reach: Reach): boolean => reach.channel.via === "shared" && readersOf(reach).includes(target);
  return rules.find(
    ({ route, wanted }) => route.pointed.includes(target) || (wanted.includes(target) && route.reaches.some(isShared)),
  );
}

/** Imports of AGENTS.md: for a harness that does not read it, and for one that stops once a person has a file of their own. */
function addImports({ importers, reaches }: Arrangement, rules: readonly RoutedRule[]): Partial<Routed>[] {
  const fragile = reaches.find(({ channel }) => channel.via === "shared")?.fragileFor ?? [];
  return unique([...importers, ...fragile]).flatMap((target) => {
    const rule = firstSharedRule(rules, target);
    const from = rule && origin(rule.note, [target]);
    if (!from) return [];
    return importers.includes(target)
      ? { parts: importRegion(target, from) }
      : { files: importingRule(target, SHARED_INSTRUCTIONS, from) };
  });
}

/** A new AGENTS.md can take the place of a person's file. A harness with a list of instruction files then gets it there. */
function keepLoading(
  { project, base }: RouteContext,
  seats: readonly Seat[],
  planned: Tree,
  note: Note,
): Partial<Routed>[] {
  const displaced = seats.flatMap((seat) => {
    if (!seat.target.kinds.rule?.listedIn) return [];
    const after = new Set(takenAt(project, planned, seat).map(({ path }) => path));
    const lost = takenAt(project, base(), seat).filter(
      ({ path }) => !after.has(path) && hasOwnText(decodeLeniently(base().read(path) ?? Buffer.alloc(0))),
    );
    return lost.map((load) => ({ target: seat.target, load }));
  });
  return uniqueBy(displaced, ({ target, load }) => `${target.id} ${nameOf(load.name)}`).map(({ target, load }) => {
    const { paths = [], at = [] } = target.kinds.rule?.listedIn ?? {};
    const file = chooseFile(project.tree, paths);
    const message = `${target.label} reads ${SHARED_INSTRUCTIONS} in place of this file, so ws lists it in ${file} to keep it loading.`;
    return {
      parts: [{ file, type: "item", at, value: nameOf(load.name), ...origin(note, [target]) }],
      diagnostics: [diagnostic("info", "shadowed-file", message, { file: load.name, target: target.id })],
    };
  });
}

/** Rules: each reaches each harness that it is meant for once, wherever that starts. */
export function routeRules(notes: readonly RenderedNote[], context: RouteContext): Routed {
  const { project, base, targets } = context;
  const survey = surveyChannels(project, base(), targets);
  const requests = notes.map(requestOf);
  const { arrangement, routes } = chooseRoutes(survey, requests);
  const rules = notes.map((rendered, index) => ({
    ...rendered,
    wanted: requests[index]?.wanted ?? [],
    route: routes[index] as RuleRoute,
  }));
  const delivered = joinRouted([...rules.map(deliver), ...addImports(arrangement, rules)]);
  if (hasErrors(delivered.diagnostics)) return delivered;

  const written = withOutputs(base(), delivered);
  const kept = joinRouted(rules[0] ? keepLoading(context, survey.seats, written, rules[0].note) : []);
  const planned = withOutputs(written, kept);
  const arrivals = survey.seats.map((seat) => ({
    ...seat,
    ...instructionsLoaded(seat.target, project.view(seat.start, planned)),
  }));
  return joinRouted([delivered, kept, { diagnostics: rules.flatMap((rule) => reviewRule(planned, rule, arrivals)) }]);
}
