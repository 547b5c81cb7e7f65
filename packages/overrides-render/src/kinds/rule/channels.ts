import { SHARED_INSTRUCTIONS, type Target } from "@ws/harnesses";

/** One way for a rule's text to reach harnesses, with all of the enabled ones that it reaches. */
export interface Channel {
  /** `shared`: a region of AGENTS.md. `file`: a rule file. `region`: in a harness's own file. `listed`: named in settings. */
  via: "shared" | "file" | "region" | "listed";
  /** The file, or its template. */
  path: string;
  owner?: Target;
  readers: Target[];
}

/** Every channel that the targets' data gives, the preferred first. `resolve` tells which paths are one file. */
export function listChannels(
  targets: readonly Target[],
  resolve: (path: string) => string = (path) => path,
): Channel[] {
  const readersOf = (path: string): Target[] =>
    targets.filter(({ kinds }) => kinds.rule?.reads.some((file) => resolve(file) === resolve(path)));
  const direct = readersOf(SHARED_INSTRUCTIONS);
  const channels: Channel[] = [
    {
      via: "shared",
      path: SHARED_INSTRUCTIONS,
      readers: targets.filter((target) => direct.includes(target) || target.kinds.rule?.importLine),
    },
  ];
  for (const owner of targets) {
    const { file, ownFile, listedIn } = owner.kinds.rule ?? {};
    const fileReaders = targets.filter(
      (target) => target === owner || target.kinds.rule?.alsoReads?.includes(owner.id),
    );
    if (file) channels.push({ via: "file", path: file.path, owner, readers: fileReaders });
    if (ownFile && resolve(ownFile) !== resolve(SHARED_INSTRUCTIONS))
      channels.push({ via: "region", path: ownFile, owner, readers: readersOf(ownFile) });
    if (listedIn) channels.push({ via: "listed", path: listedIn.paths[0] ?? "", owner, readers: [owner] });
  }
  return channels;
}

interface Choice {
  /** Compared in order: targets reached twice, targets that should not be reached, copies, and the later channels. */
  cost: bigint;
  channels: Channel[];
}

/**
 * The channels that reach every wanted target: first no target twice, then the fewest targets that should not get it,
 * then the fewest copies. `forced` ones are always in, because an override needs them.
 */
export function chooseChannels(
  channels: readonly Channel[],
  wanted: readonly Target[],
  forced: readonly Channel[] = [],
): Channel[] {
  const free = channels.filter(
    (channel) =>
      !forced.includes(channel) &&
      wanted.some((target) => (channel.owner ? target === channel.owner : channel.readers.includes(target))),
  );
  const reachable = wanted.filter((target) => free.some(({ readers }) => readers.includes(target)));
  const costOf = (channel: Channel, reached: ReadonlySet<Target>): bigint => {
    const repeats = channel.readers.filter((reader) => reached.has(reader)).length;
    const leaks = channel.readers.filter((reader) => !reached.has(reader) && !wanted.includes(reader)).length;
    return (BigInt((repeats * 1000 + leaks) * 1000 + 1) << BigInt(free.length)) + (1n << BigInt(free.indexOf(channel)));
  };

  // What the rest costs depends only on who has been reached, so each such set is worked out once.
  const known = new Map<string, Choice>();
  function complete(reached: ReadonlySet<Target>): Choice {
    const next = reachable.find((target) => !reached.has(target));
    if (!next) return { cost: 0n, channels: [] };
    const key = Array.from(reached, ({ id }) => id)
      .sort()
      .join();
    const best =
      known.get(key) ??
      free
        .filter(({ readers }) => readers.includes(next))
        .map((channel): Choice => {
          const rest = complete(new Set([...reached, ...channel.readers]));
          return { cost: costOf(channel, reached) + rest.cost, channels: [channel, ...rest.channels] };
        })
        .reduce((a, b) => (b.cost < a.cost ? b : a));
    known.set(key, best);
    return best;
  }

  const chosen = complete(new Set(forced.flatMap(({ readers }) => readers))).channels;
  return [...forced, ...free.filter((channel) => chosen.includes(channel))];
}

export interface RuleRoute {
  channels: Channel[];
  /** Targets without native scoping, which get a line in AGENTS.md that points to the text. */
  pointed: Target[];
}

/** The route of one rule. `overridden` targets need a rule file of their own. */
export function routeRule(
  channels: readonly Channel[],
  wanted: readonly Target[],
  scoped: boolean,
  overridden: readonly Target[] = [],
): RuleRoute {
  const files = channels.filter(({ via }) => via === "file");
  const forced = files.filter(({ owner }) => owner && overridden.includes(owner));
  if (!scoped) return { channels: chooseChannels(channels, wanted, forced), pointed: [] };
  const native = wanted.filter(({ kinds }) => kinds.rule?.file);
  return {
    channels: chooseChannels(files, native, forced),
    pointed: wanted.filter((target) => !native.includes(target)),
  };
}
