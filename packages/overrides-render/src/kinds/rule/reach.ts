import { SHARED_INSTRUCTIONS, instructionsLoaded, type Load, type Target } from "@ws/harnesses";
import { withOutputs, type Origin } from "@ws/outputs";
import { childPath, unique, type Tree } from "@ws/repo";
import { startFolders, type Project } from "../../loads/project.js";
import { joinRouted } from "../../route/routing.js";
import { holderOf, importRegion, listChannels, outputsThrough, type Channel } from "./channels.js";

// Who gets a rule through each channel is not written down here. A trial rule goes into every channel of a planned
// tree, and the load model says who takes it.

/** A harness, started in one folder. */
export interface Seat {
  target: Target;
  start: string;
}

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
const trialId = (index: number): string => `ws-trial-${index}`;

function personalFiles(targets: readonly Target[]): string[] {
  return targets.flatMap(({ kinds }) => kinds.rule?.personalFiles ?? []);
}

export function takenAt(project: Project, tree: Tree, { target, start }: Seat): Load[] {
  return instructionsLoaded(target, project.view(start, tree)).loads;
}

/** Whether writing a harness's own file leaves every harness, wherever it starts, with all that it had. */
function takesNothingAway(project: Project, team: Tree, seats: readonly Seat[], channel: Channel): boolean {
  const withFile = withOutputs(team, outputsThrough(channel, { id: trialId(0), body: "Trial." }, NOBODY));
  return seats
    .filter(({ target }) => target === channel.owner)
    .every((seat) => {
      const after = new Set(takenAt(project, withFile, seat).map(({ path }) => path));
      return takenAt(project, team, seat).every(({ path }) => after.has(path));
    });
}

function arrange(project: Project, team: Tree, seats: readonly Seat[], channels: readonly Channel[]): Arrangement {
  const targets = unique(seats.map(({ target }) => target));
  const trials = channels.map((channel, index) =>
    outputsThrough(channel, { id: trialId(index), body: `Trial ${index}.` }, NOBODY),
  );
  const unaided = withOutputs(team, joinRouted(trials));
  const shared = unaided.real(SHARED_INSTRUCTIONS);
  const lacksShared = (target: Target): boolean =>
    !takenAt(project, unaided, { target, start: "." }).some(({ path }) => path === shared);
  const importers = targets.filter((target) => importRegion(target, NOBODY).length > 0 && lacksShared(target));
  const tree = withOutputs(unaided, { parts: importers.flatMap((target) => importRegion(target, NOBODY)) });

  const personal = tree.with(new Map(personalFiles(targets).map((path) => [path, Buffer.from("Personal.")])));
  const pathsAt = (inTree: Tree, seat: Seat): string[] => takenAt(project, inTree, seat).map(({ path }) => path);
  const taken = seats.map((seat) => ({
    seat,
    paths: pathsAt(tree, seat),
    despitePersonal: seat.target.kinds.rule?.personalFiles ? pathsAt(personal, seat) : undefined,
  }));
  const reaches = channels.map((channel, index): Reach => {
    const holder = tree.real(holderOf(channel, trialId(index))) ?? "";
    const losers = taken.filter(
      ({ paths, despitePersonal = paths }) => paths.includes(holder) && !despitePersonal.includes(holder),
    );
    return {
      channel,
      seats: taken.flatMap(({ seat, paths }) => paths.filter((path) => path === holder).map(() => seat)),
      fragileFor: unique(losers.map(({ seat }) => seat.target)),
    };
  });
  return { reaches, importers };
}

/** The ways in which rules can reach these targets. They are the same for everyone, whatever their personal files. */
export function surveyChannels(project: Project, base: Tree, enabled: readonly Target[]): Survey {
  const targets = enabled.filter(({ kinds }) => kinds.rule);
  const personal = [".", ...project.packages()].flatMap((folder) =>
    personalFiles(targets).map((name) => childPath(folder, name)),
  );
  // A link that leaves the repository must not pass for a file that nobody reads. The comparison refuses it.
  const escaping = base.real(SHARED_INSTRUCTIONS) === undefined ? [SHARED_INSTRUCTIONS] : [];
  const team = base.with(new Map([...personal, ...escaping].map((path) => [path, null])));
  const starts = startFolders(project, targets);
  const seats = targets.flatMap((target) => starts.map((start) => ({ target, start })));

  const channels = listChannels(targets, team);
  const decisive = channels.find(({ via, owner }) => via === "region" && owner?.kinds.rule?.fallsBackToShared);
  const others = channels.filter((channel) => channel !== decisive);
  const without = arrange(project, team, seats, others);
  if (!decisive || !takesNothingAway(project, team, seats, decisive)) return { seats, arrangements: [without] };
  const withIt = arrange(project, team, seats, [...others.slice(0, 1), decisive, ...others.slice(1)]);
  return { seats, arrangements: [without, { ...withIt, needs: decisive }] };
}
