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
  type RuleFolder,
} from "./channels.js";
import { pathsAt, takenAt, type Launch } from "./launches.js";

// Who gets a rule through each channel is not written down here. A trial rule goes into every channel of a planned
// tree, and the load model says who takes it.

export interface Reach {
  channel: Channel;
  /** Once for each copy that arrives. */
  launches: Launch[];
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
  launches: Launch[];
  arrangements: Arrangement[];
}

const NOBODY: Origin = { note: "", targets: [] };
const trial = (index: number): RuleText => ({ id: `ws-trial-${index}`, body: `Trial ${index}.` });

function personalFiles(targets: readonly Target[]): string[] {
  return targets.flatMap(({ kinds }) => kinds.rule?.personalFiles ?? []);
}

/** Whether writing a harness's own file leaves it, wherever it starts, with all that it had. */
function takesNothingAway({ project, tree }: RuleFolder, launches: readonly Launch[], channel: Channel): boolean {
  const withFile = withOutputs(tree, outputsThrough(channel, trial(0), NOBODY));
  return launches
    .filter(({ target }) => target === channel.owner)
    .every((launch) => {
      const after = new Set(takenAt(project, withFile, launch).map(({ path }) => path));
      return takenAt(project, tree, launch).every(({ path }) => after.has(path));
    });
}

function arrange(ruleFolder: RuleFolder, launches: readonly Launch[], channels: readonly Channel[]): Arrangement {
  const { project, folder, targets } = ruleFolder;
  const unaided = withOutputs(
    ruleFolder.tree,
    joinRouted(channels.map((channel, index) => outputsThrough(channel, trial(index), NOBODY))),
  );
  const shared = channels.find(({ via }) => via === "shared");
  const lacksShared = (target: Target): boolean =>
    shared !== undefined &&
    !takenAt(project, unaided, { target, start: folder }).some(({ path }) => path === unaided.real(shared.path));
  const importers = targets.filter(
    (target) =>
      importRegion(target, folder, NOBODY).some(({ file }) => ruleFolder.mayWrite(file)) && lacksShared(target),
  );
  const tree = withOutputs(unaided, { parts: importers.flatMap((target) => importRegion(target, folder, NOBODY)) });
  const personal = tree.with(new Map(personalFiles(targets).map((path) => [path, Buffer.from("Personal.")])));
  const taken = launches.map((launch) => ({
    launch,
    paths: pathsAt(project, tree, launch),
    despitePersonal:
      folder === "." && launch.target.kinds.rule?.personalFiles ? pathsAt(project, personal, launch) : undefined,
  }));
  const reaches = channels.map((channel, index): Reach => {
    const holder = tree.real(holderOf(channel, trial(index))) ?? "";
    const losers = taken.filter(
      ({ paths, despitePersonal = paths }) => paths.includes(holder) && !despitePersonal.includes(holder),
    );
    return {
      channel,
      // A harness that reads another's settings may drop them for a reason that routing cannot see.
      launches: taken
        .filter(({ launch }) => channel.via !== "listed" || launch.target === channel.owner)
        .flatMap(({ launch, paths }) => paths.filter((path) => path === holder).map(() => launch)),
      fragileFor: unique(losers.map(({ launch }) => launch.target)),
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

/** The ways in which rules that are for the `wanted` targets can reach a folder's launches. */
export function surveyChannels(ruleFolder: RuleFolder, launches: Launch[], wanted: readonly Target[]): Survey {
  if (wanted.length === 0) return { launches, arrangements: [{ reaches: [], importers: [] }] };
  const isOffered = ({ owner }: Channel): boolean => !owner || wanted.includes(owner);
  const channels = listChannels(ruleFolder);
  const decisive = channels.find(({ via, owner }) => via === "region" && owner?.kinds.rule?.fallsBackToShared);
  const others = channels.filter((channel) => channel !== decisive);
  const without = arrange(ruleFolder, launches, others.filter(isOffered));
  if (
    !decisive ||
    !isOffered(decisive) ||
    ruleFolder.hasRulesBelow ||
    !takesNothingAway(ruleFolder, launches, decisive)
  )
    return { launches, arrangements: [without] };
  const withIt = arrange(ruleFolder, launches, others.toSpliced(1, 0, decisive).filter(isOffered));
  return { launches, arrangements: [without, { ...withIt, needs: decisive }] };
}
