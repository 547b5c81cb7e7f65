import { SHARED_INSTRUCTIONS, type Target } from "@ws/harnesses";
import { withOutputs, type Origin } from "@ws/outputs";
import { childPath, unique, type Tree } from "@ws/repo";
import type { Project } from "@ws/workspace";
import { joinRouted } from "../routing.js";
import {
  holderOf,
  importRegion,
  listChannels,
  outputsThrough,
  type Channel,
  type RuleText,
  type Site,
} from "./channels.js";
import { pathsAt, takenAt, type Seat } from "./seats.js";

// Who gets a rule through each channel is not written down here. A trial rule goes into every channel of a planned
// tree, and the load model says who takes it.

export interface Reach {
  channel: Channel;
  /** Once for each copy that arrives. */
  seats: Seat[];
  /** Those of its readers that lose it, from some folder, when a person has an instruction file of their own. */
  fragileFor: Target[];
}

/** The channels as they work under one choice of which files exist. */
export interface Arrangement {
  reaches: Reach[];
  /** The channel whose file changes what its owner reads elsewhere. The arrangement holds only if a rule uses it. */
  needs?: Channel;
  /** The targets that get AGENTS.md only if ws writes an import for them. */
  importers: Target[];
}

export interface Survey {
  seats: Seat[];
  arrangements: Arrangement[];
}

const NOBODY: Origin = { note: "", targets: [] };
const trial = (index: number): RuleText => ({ id: `ws-trial-${index}`, body: `Trial ${index}.` });

function personalFiles(targets: readonly Target[]): string[] {
  return targets.flatMap(({ kinds }) => kinds.rule?.personalFiles ?? []);
}

/** Whether writing a harness's own file leaves it, wherever it starts, with all that it had. */
function takesNothingAway({ project, tree }: Site, seats: readonly Seat[], channel: Channel): boolean {
  const withFile = withOutputs(tree, outputsThrough(channel, trial(0), NOBODY));
  return seats
    .filter(({ target }) => target === channel.owner)
    .every((seat) => {
      const after = new Set(takenAt(project, withFile, seat).map(({ path }) => path));
      return takenAt(project, tree, seat).every(({ path }) => after.has(path));
    });
}

function arrange(site: Site, seats: readonly Seat[], channels: readonly Channel[]): Arrangement {
  const { project, folder, targets } = site;
  const unaided = withOutputs(
    site.tree,
    joinRouted(channels.map((channel, index) => outputsThrough(channel, trial(index), NOBODY))),
  );
  const shared = channels.find(({ via }) => via === "shared");
  const lacksShared = (target: Target): boolean =>
    shared !== undefined &&
    !takenAt(project, unaided, { target, start: folder }).some(({ path }) => path === unaided.real(shared.path));
  const importers = targets.filter(
    (target) => importRegion(target, folder, NOBODY).some(({ file }) => site.mayWrite(file)) && lacksShared(target),
  );
  const tree = withOutputs(unaided, { parts: importers.flatMap((target) => importRegion(target, folder, NOBODY)) });
  const personal = tree.with(new Map(personalFiles(targets).map((path) => [path, Buffer.from("Personal.")])));
  const taken = seats.map((seat) => ({
    seat,
    paths: pathsAt(project, tree, seat),
    despitePersonal:
      folder === "." && seat.target.kinds.rule?.personalFiles ? pathsAt(project, personal, seat) : undefined,
  }));
  const reaches = channels.map((channel, index): Reach => {
    const holder = tree.real(holderOf(channel, trial(index))) ?? "";
    const losers = taken.filter(
      ({ paths, despitePersonal = paths }) => paths.includes(holder) && !despitePersonal.includes(holder),
    );
    return {
      channel,
      // A harness that reads another's settings may drop them for a reason that routing cannot see.
      seats: taken
        .filter(({ seat }) => channel.via !== "listed" || seat.target === channel.owner)
        .flatMap(({ seat, paths }) => paths.filter((path) => path === holder).map(() => seat)),
      fragileFor: unique(losers.map(({ seat }) => seat.target)),
    };
  });
  return { reaches, importers };
}

/** The tree that routes are chosen by. They are the same for everyone, whatever their personal files. */
export function withoutPersonalFiles(project: Project, team: Tree, targets: readonly Target[]): Tree {
  const personal = [".", ...project.packages()].flatMap((folder) =>
    personalFiles(targets).map((name) => childPath(folder, name)),
  );
  // A link that leaves the repository must not pass for a file that nobody reads. The comparison refuses it.
  const escaping = team.real(SHARED_INSTRUCTIONS) === undefined ? [SHARED_INSTRUCTIONS] : [];
  return team.with(new Map([...personal, ...escaping].map((path) => [path, null])));
}

/** The ways in which rules can reach a site's seats. */
export function surveyChannels(site: Site, seats: Seat[]): Survey {
  const channels = listChannels(site);
  const decisive = channels.find(({ via, owner }) => via === "region" && owner?.kinds.rule?.fallsBackToShared);
  const others = channels.filter((channel) => channel !== decisive);
  const without = arrange(site, seats, others);
  if (!decisive || site.hasRulesBelow || !takesNothingAway(site, seats, decisive))
    return { seats, arrangements: [without] };
  const withIt = arrange(site, seats, [...others.slice(0, 1), decisive, ...others.slice(1)]);
  return { seats, arrangements: [without, { ...withIt, needs: decisive }] };
}
