import type { Target } from "@ws/harnesses";
import { unique, uniqueBy } from "@ws/repo";
import type { Arrangement, Reach, Seat, Survey } from "./reach.js";

/** What a rule asks of routing. */
export interface RuleRequest {
  wanted: readonly Target[];
  isScoped: boolean;
  /** These need a rule file of their own. */
  overridden?: readonly Target[];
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

/** The cost of one more channel: copies that arrive twice, unwanted readers, fragile readers, and the copy itself. */
function costOf({ seats, fragileFor }: Reach, reached: ReadonlySet<Seat>, wanted: readonly Target[]): bigint {
  const fresh = unique(seats).filter((seat) => !reached.has(seat));
  const leaks = fresh.filter(({ target }) => !wanted.includes(target)).length;
  return weigh(seats.length - fresh.length, leaks, fragileFor.filter((target) => wanted.includes(target)).length, 1);
}

/** The cheapest channels that reach every wanted seat that can be reached. A missing copy is worse than any other cost. */
function cover(
  all: readonly Reach[],
  seats: readonly Seat[],
  wanted: readonly Target[],
  forced: readonly Reach[],
): Choice {
  const isOffered = ({ channel: { owner }, seats: readers }: Reach): boolean =>
    owner ? wanted.includes(owner) : readers.some(({ target }) => wanted.includes(target));
  const free = all.filter((reach) => !forced.includes(reach) && isOffered(reach));
  const needed = seats.filter((seat) => wanted.includes(seat.target));
  const reachable = needed.filter((seat) => [...free, ...forced].some((reach) => reach.seats.includes(seat)));
  // Of two choices that cost the same, the one with the earlier channels wins.
  const tieBits = BigInt(all.length);

  function add(reach: Reach, reached: ReadonlySet<Seat>, then: (reached: ReadonlySet<Seat>) => Choice): Choice {
    const rest = then(new Set([...reached, ...reach.seats]));
    const cost = (costOf(reach, reached, wanted) << tieBits) + (1n << BigInt(all.indexOf(reach)));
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
  const { cost, reaches } = start(new Set());
  return {
    cost: weigh(needed.length - reachable.length, 0, 0, 0, 0) + (cost >> tieBits),
    reaches: all.filter((reach) => reaches.includes(reach)),
  };
}

function routeOne(
  { reaches }: Arrangement,
  seats: readonly Seat[],
  { wanted, isScoped, overridden = [] }: RuleRequest,
): Choice & RuleRoute {
  const files = reaches.filter(({ channel }) => channel.via === "file");
  const forced = files.filter(({ channel: { owner } }) => owner && overridden.includes(owner));
  if (!isScoped) return { ...cover(reaches, seats, wanted, forced), pointed: [] };
  const native = wanted.filter(({ kinds }) => kinds.rule?.file);
  return { ...cover(files, seats, native, forced), pointed: wanted.filter((target) => !native.includes(target)) };
}

/** A route for each request, under the arrangement that serves all of them best. */
export function chooseRoutes(
  { seats, arrangements }: Survey,
  requests: readonly RuleRequest[],
): { arrangement: Arrangement; routes: RuleRoute[] } {
  const keyOf = ({ wanted, isScoped, overridden = [] }: RuleRequest): string =>
    JSON.stringify([isScoped, ...[wanted, overridden].map((targets) => targets.map(({ id }) => id))]);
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
