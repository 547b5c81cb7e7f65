import { scopeKeyOf, type Target } from "@ws/harnesses";
import { unique, uniqueBy } from "@ws/repo";
import { isReference, type Channel } from "./channels.js";
import type { Arrangement, Reach, Survey } from "./reach.js";
import type { Seat } from "./seats.js";

/** What a rule asks of routing. */
export interface RuleRequest {
  wanted: readonly Target[];
  isScoped: boolean;
  /** These need a rule file of their own. */
  overridden?: readonly Target[];
  /** For a mirrored rule: the seats that have it already. */
  reached?: readonly Seat[];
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
function costOf({ channel, seats, fragileFor }: Reach, reached: ReadonlySet<Seat>, request: RuleRequest): bigint {
  const { wanted } = request;
  const fresh = unique(seats).filter((seat) => !reached.has(seat));
  return weigh(
    seats.length - fresh.length,
    fresh.filter(({ target }) => !wanted.includes(target)).length,
    Number(request.reached !== undefined && !isReference(channel)),
    Number(channel.isSpare === true),
    fragileFor.filter((target) => wanted.includes(target)).length,
    1,
  );
}

/** The cheapest channels that reach every wanted seat that can be reached. A missing copy is worse than any other cost. */
function cover(all: readonly Reach[], seats: readonly Seat[], request: RuleRequest, forced: readonly Reach[]): Choice {
  const { wanted, unfit = [] } = request;
  const isOffered = ({ channel: { owner, via }, seats: readers }: Reach): boolean =>
    !unfit.includes(via) && (owner ? wanted.includes(owner) : readers.some(({ target }) => wanted.includes(target)));
  // A file cannot be written both with and without the keys that hide it.
  const free = all.filter(
    (reach) => isOffered(reach) && !forced.some(({ channel }) => channel.path === reach.channel.path),
  );
  const needed = seats.filter((seat) => wanted.includes(seat.target) && !seat.isAbove);
  const reachable = needed.filter((seat) => [...free, ...forced].some((reach) => reach.seats.includes(seat)));
  // Of two choices that cost the same, the one with the earlier channels wins.
  const tieBits = BigInt(all.length);

  function add(reach: Reach, reached: ReadonlySet<Seat>, then: (reached: ReadonlySet<Seat>) => Choice): Choice {
    const rest = then(new Set([...reached, ...reach.seats]));
    const cost = (costOf(reach, reached, request) << tieBits) + (1n << BigInt(all.indexOf(reach)));
    return { cost: cost + rest.cost, reaches: [reach, ...rest.reaches] };
  }

  // What the rest costs depends only on who has been reached, so each such set is worked out once.
  const known = new Map<string, Choice>();
  function complete(reached: ReadonlySet<Seat>): Choice {
    const next = reachable.find((seat) => !reached.has(seat));
    if (!next) return { cost: 0n, reaches: [] };
    const key = seats.map((seat) => Number(reached.has(seat))).join("");
    const options = (): Choice[] =>
      free.filter((reach) => reach.seats.includes(next)).map((reach) => add(reach, reached, complete));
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

function routeOne({ reaches }: Arrangement, seats: readonly Seat[], request: RuleRequest): Choice & RuleRoute {
  const { wanted, isScoped, overridden = [], reached = [] } = request;
  const files = reaches.filter(({ channel }) => channel.via === "file");
  const disturbs = (reach: Reach): boolean => reach.seats.some((seat) => reached.includes(seat));
  const forced = overridden
    .filter((target) => !isScoped || scopeKeyOf(target))
    .flatMap((target) => {
      const own = files.filter(({ channel }) => channel.owner === target);
      return own.find((reach) => !disturbs(reach)) ?? own[0] ?? [];
    });
  if (!isScoped) return { ...cover(reaches, seats, request, forced), pointed: [] };
  const native = wanted.filter(scopeKeyOf);
  return {
    ...cover(files, seats, { ...request, wanted: native }, forced),
    pointed: wanted.filter((target) => !native.includes(target)),
  };
}

/** A route for each request, under the arrangement that serves all of them best. */
export function chooseRoutes(
  { seats, arrangements }: Survey,
  requests: readonly RuleRequest[],
): { arrangement: Arrangement; routes: RuleRoute[] } {
  const keyOf = ({ wanted, isScoped, overridden = [], reached, unfit }: RuleRequest): string =>
    JSON.stringify([
      isScoped,
      unfit,
      reached?.map((seat) => seats.indexOf(seat)),
      ...[wanted, overridden].map((targets) => targets.map(({ id }) => id)),
    ]);
  const outcomes = arrangements.map((arrangement) => {
    const distinct = new Map(
      uniqueBy(requests, keyOf).map((request) => [keyOf(request), routeOne(arrangement, seats, request)]),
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

export function readersOf({ seats }: Reach): Target[] {
  return unique(seats.map(({ target }) => target));
}
