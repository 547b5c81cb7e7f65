import { scopeKeyOf, type Target } from "@ws/harnesses";
import { unique, uniqueBy } from "@ws/repo";
import { isReference, type Channel } from "./channels.js";
import type { Arrangement, Reach, Survey } from "./reach.js";
import type { Launch } from "./launches.js";

/** What a rule asks of routing. */
export interface RuleRequest {
  wanted: readonly Target[];
  isScoped: boolean;
  /** These need a rule file of their own. */
  overridden?: readonly Target[];
  /** For a mirrored rule: the launches that have it already. */
  reached?: readonly Launch[];
  /** The kinds of channel that its text or its path would break. */
  unfit?: readonly Channel["via"][];
}

export interface RuleRoute {
  reaches: Reach[];
  /** Targets without native scoping, which get a line in AGENTS.md that points to the text. */
  pointed: Target[];
}

interface Choice {
  cost: bigint;
  reaches: Reach[];
}

/** Each count weighs more than all those after it. */
function weigh(...counts: number[]): bigint {
  return counts.reduce((sum, count) => (sum << 24n) + BigInt(count), 0n);
}

/**
 * The cost of one more channel: copies that arrive twice, unwanted readers, a copy of a mirrored file, which an edit
 * would leave behind, an unusual channel, fragile readers, and the output itself.
 */
function costOf({ channel, launches, fragileFor }: Reach, reached: ReadonlySet<Launch>, request: RuleRequest): bigint {
  const { wanted } = request;
  const fresh = unique(launches).filter((launch) => !reached.has(launch));
  return weigh(
    launches.length - fresh.length,
    fresh.filter(({ target }) => !wanted.includes(target)).length,
    Number(request.reached !== undefined && !isReference(channel)),
    Number(channel.isSpare === true),
    fragileFor.filter((target) => wanted.includes(target)).length,
    1,
  );
}

/** The cheapest channels that reach every wanted launch that can be reached. A missing copy is worse than any other cost. */
function cover(
  all: readonly Reach[],
  launches: readonly Launch[],
  request: RuleRequest,
  forced: readonly Reach[],
): Choice {
  const { wanted, unfit = [] } = request;
  const isOffered = ({ channel: { owner, via }, launches: readers }: Reach): boolean =>
    !unfit.includes(via) && (owner ? wanted.includes(owner) : readers.some(({ target }) => wanted.includes(target)));
  // A file cannot be written both with and without the keys that hide it.
  const free = all.filter(
    (reach) => isOffered(reach) && !forced.some(({ channel }) => channel.path === reach.channel.path),
  );
  const needed = launches.filter((launch) => wanted.includes(launch.target) && !launch.isAbove);
  const reachable = needed.filter((launch) => [...free, ...forced].some((reach) => reach.launches.includes(launch)));
  // Of two choices that cost the same, the one with the earlier channels wins.
  const tieBits = BigInt(all.length);

  function add(reach: Reach, reached: ReadonlySet<Launch>, then: (reached: ReadonlySet<Launch>) => Choice): Choice {
    const rest = then(new Set([...reached, ...reach.launches]));
    const cost = (costOf(reach, reached, request) << tieBits) + (1n << BigInt(all.indexOf(reach)));
    return { cost: cost + rest.cost, reaches: [reach, ...rest.reaches] };
  }

  // What the rest costs depends only on who has been reached, so each such set is worked out once.
  const known = new Map<string, Choice>();
  function complete(reached: ReadonlySet<Launch>): Choice {
    const next = reachable.find((launch) => !reached.has(launch));
    if (!next) return { cost: 0n, reaches: [] };
    const key = launches.map((launch) => Number(reached.has(launch))).join("");
    const options = (): Choice[] =>
      free.filter((reach) => reach.launches.includes(next)).map((reach) => add(reach, reached, complete));
    const best = known.get(key) ?? options().reduce((a, b) => (b.cost < a.cost ? b : a));
    known.set(key, best);
    return best;
  }

  const start = forced.reduceRight((then, reach) => (reached) => add(reach, reached, then), complete);
  const { cost, reaches } = start(new Set(request.reached));
  return {
    cost: weigh(needed.length - reachable.length, 0, 0, 0, 0, 0, 0) + (cost >> tieBits),
    reaches: all.filter((reach) => reaches.includes(reach)),
  };
}

function routeOne({ reaches }: Arrangement, launches: readonly Launch[], request: RuleRequest): Choice & RuleRoute {
  const { wanted, isScoped, overridden = [], reached = [] } = request;
  const files = reaches.filter(({ channel }) => channel.via === "file");
  const disturbs = (reach: Reach): boolean => reach.launches.some((launch) => reached.includes(launch));
  const forced = overridden
    .filter((target) => !isScoped || scopeKeyOf(target))
    .flatMap((target) => {
      const own = files.filter(({ channel }) => channel.owner === target);
      return own.find((reach) => !disturbs(reach)) ?? own[0] ?? [];
    });
  if (!isScoped) return { ...cover(reaches, launches, request, forced), pointed: [] };
  const native = wanted.filter(scopeKeyOf);
  return {
    ...cover(files, launches, { ...request, wanted: native }, forced),
    pointed: wanted.filter((target) => !native.includes(target)),
  };
}

/** A route for each request, under the arrangement that serves all of them best. */
export function chooseRoutes(
  { launches, arrangements }: Survey,
  requests: readonly RuleRequest[],
): { arrangement: Arrangement; routes: RuleRoute[] } {
  const keyOf = ({ wanted, isScoped, overridden = [], reached, unfit }: RuleRequest): string =>
    JSON.stringify([
      isScoped,
      unfit,
      reached?.map((launch) => launches.indexOf(launch)),
      ...[wanted, overridden].map((targets) => targets.map(({ id }) => id)),
    ]);
  const outcomes = arrangements.map((arrangement) => {
    const distinct = new Map(
      uniqueBy(requests, keyOf).map((request) => [keyOf(request), routeOne(arrangement, launches, request)]),
    );
    const routes = requests.flatMap((request) => distinct.get(keyOf(request)) ?? []);
    return { arrangement, routes, cost: routes.reduce((sum, { cost }) => sum + cost, 0n) };
  });
  return outcomes
    .filter(
      ({ arrangement: { needs }, routes }) =>
        !needs || routes.some(({ reaches }) => reaches.some(({ channel }) => channel === needs)),
    )
    .reduce((a, b) => (b.cost < a.cost ? b : a));
}

export function readersOf({ launches }: Reach): Target[] {
  return unique(launches.map(({ target }) => target));
}
