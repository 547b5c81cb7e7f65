import { SHARED_INSTRUCTIONS, type Target } from "@ws/harnesses";
import type { Origin, PartOutput } from "@ws/outputs";
import { nameInFolder, placeInBody } from "@ws/overrides-render/internal";
import { FENCE_MARKER, childPath, finding, groupBy, unique } from "@ws/repo";
import { joinRouted, joinedOrigin, origin, type Routed } from "../routing.js";
import { importRegion, importingRule, outputsThrough, ruleRegion, textFileFor, type Channel } from "./channels.js";
import { readersOf, type RuleRoute } from "./choose.js";
import type { Arrangement, Reach } from "./reach.js";
import { pointerLine, textOf, type RequestedRule } from "./requests.js";

/** A rule with the way that it takes. */
export interface RoutedRule extends RequestedRule {
  route: RuleRoute;
  /** Its pointer, if it needs one, stands in AGENTS.md. */
  hasPointerRegion: boolean;
}

function pointerOutputs(rule: RoutedRule, shared: Channel | undefined): Partial<Routed> {
  if (rule.route.pointed.length === 0) return {};
  const from = origin(rule.note, rule.route.pointed);
  const parts = shared ? [ruleRegion(shared.path, nameInFolder(rule.note), pointerLine(rule), from)] : [];
  return { files: textFileFor(textOf(rule), from), parts };
}

/** `shared` is the channel that takes pointers, where there is one. */
export function deliver(rule: RoutedRule, shared: Channel | undefined): Partial<Routed> {
  const { note, renderings, request, route, gathers } = rule;
  const copies = route.reaches.map((reach) => {
    const document = renderings.find(({ target }) => target === reach.channel.owner)?.document;
    const from = origin(
      note,
      readersOf(reach).filter((reader) => request.wanted.includes(reader)),
    );
    return outputsThrough(reach.channel, { ...textOf(rule), document }, gathers ? { ...from, notes: gathers } : from);
  });
  const outputs = joinRouted([...copies, pointerOutputs(rule, shared)]);
  const broken = outputs.parts.find(
    ({ type, value }) => type === "region" && FENCE_MARKER.test(String(value).split("\n").slice(1, -1).join("\n")),
  );
  if (!broken) return { ...outputs, files: [...groupBy(outputs.files, ({ path }) => path).values()].map(joinOrigins) };
  return {
    diagnostics: [
      finding(
        "broken-fence.in-rule",
        { file: broken.file },
        placeInBody(note, Math.max(0, note.body.search(FENCE_MARKER))),
      ),
    ],
  };
}

/** The first of these outputs, as one that stands for them all. */
function joinOrigins<T extends Origin>(same: readonly [T, ...T[]]): T {
  return { ...same[0], ...joinedOrigin(same) };
}

/** One hook prints all of a folder's rules. */
export function joinPrintingHooks(parts: readonly PartOutput[]): PartOutput[] {
  const hooks = groupBy(
    parts.filter(({ type }) => type === "hook"),
    ({ file, at }) => `${file} ${at.join()}`,
  );
  return [...parts.filter(({ type }) => type !== "hook"), ...[...hooks.values()].map(joinOrigins)];
}

/** The first rule that reaches `target` through AGENTS.md. */
function firstSharedRule(rules: readonly RoutedRule[], target: Target): RoutedRule | undefined {
  const isShared = (reach: Reach): boolean => reach.channel.via === "shared" && readersOf(reach).includes(target);
  return rules.find(
    ({ route, request: { wanted } }) =>
      route.pointed.includes(target) || (wanted.includes(target) && route.reaches.some(isShared)),
  );
}

/** Imports of AGENTS.md: for a harness that does not read it, and for one that stops once a person has a file of their own. */
export function addImports(
  folder: string,
  { importers, reaches }: Arrangement,
  rules: readonly RoutedRule[],
): Partial<Routed>[] {
  const fragile = reaches.find(({ channel }) => channel.via === "shared")?.fragileFor ?? [];
  return unique([...importers, ...fragile]).flatMap((target) => {
    const rule = firstSharedRule(rules, target);
    const from = rule && origin(rule.note, [target]);
    if (!from) return [];
    return importers.includes(target)
      ? { parts: importRegion(target, folder, from) }
      : { files: importingRule(target, folder, childPath(folder, SHARED_INSTRUCTIONS), from) };
  });
}
