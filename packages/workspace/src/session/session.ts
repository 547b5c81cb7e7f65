import { ownablePaths, placeLocally, type Target } from "@ws/harnesses";
import { allTargets } from "@ws/harnesses/targets";
import { readHistory, trustedRecords, type History, type Ownable, type Surroundings } from "@ws/outputs";
import {
  attempt,
  ELSEWHERE,
  finding,
  findInGit,
  hasErrors,
  homeRefusal,
  isInside,
  openDisk,
  toDiagnostic,
  type Diagnostic,
  type Disk,
  type Snapshot,
} from "@ws/repo";
import type { Workspace } from "../load.js";
import { ignoringRuleFinder } from "../paths/ignored.js";
import { openMirrorList } from "../paths/mirror-list.js";
import { treesOf, type RouteContext } from "./context.js";
import { usualDestination, type Destination } from "./destination.js";
import { exposuresIn } from "./exposures.js";
import { openProject } from "./project.js";
import { readSettings, withOtherTargets } from "./settings.js";
import { withTakenOver } from "./take-over.js";

/** All that is settled before the first note is read. */
export interface Session extends RouteContext {
  workspace: Workspace;
  destination: Destination;
  /** Reads the workspace. For the project it is `disk` too, which reads the destination, so that no file is read twice. */
  workspaceDisk: Disk;
  /** The enabled targets, and all that there are, as the destination lays them out. */
  targets: Target[];
  everyTarget: Target[];
  history: History;
  surroundings: Surroundings;
}

export interface SessionOptions {
  /** The caller's own targets, so that `ws.yaml` and notes may name them. */
  targets?: readonly Target[];
  /** Where the outputs go. Default: the project, or for a person's own workspace the harnesses' folders. */
  destination?: Destination;
  /** For a run that writes nothing through the session's disks. Default: each answer is fresh. */
  snapshot?: Snapshot;
  /** A file as it was last accepted. Git's history is searched besides. */
  acceptedVersion?: (path: string) => Buffer | undefined;
}

export interface Opening {
  /** Absent when `ws.yaml` or the record cannot be used. */
  session?: Session;
  diagnostics: Diagnostic[];
}

function ownableIn(history: History, everyTarget: readonly Target[], { includesAway }: Destination): Ownable {
  const { file, link, part } = ownablePaths(
    history.local || history.interrupted ? [...everyTarget, ...everyTarget.map(placeLocally)] : everyTarget,
  );
  // A person's own record lies in their state folder, where no repository can have changed it.
  const isAway = (path: string): boolean => includesAway === true && isInside(path, ELSEWHERE);
  return { link, file: (path) => isAway(path) || file(path), part: (path) => isAway(path) || part(path) };
}

/** Reads the settings and the record of earlier publishes. */
export function openSession(workspace: Workspace, given: SessionOptions): Opening {
  if (workspace.isHome) return { diagnostics: [toDiagnostic(homeRefusal())] };
  const { destination = usualDestination(workspace) } = given;
  const { mounts } = destination;
  const workspaceDisk = openDisk({ ...workspace, snapshot: given.snapshot });
  const diskAt = (root: string): Disk =>
    root === workspace.root && mounts === workspace.mounts
      ? workspaceDisk
      : openDisk({ root, mounts, snapshot: given.snapshot });
  const custom = withOtherTargets(workspace.config, given.targets);
  const settings = readSettings(workspace, workspaceDisk, custom);
  const diagnostics = [...workspace.diagnostics, ...settings.diagnostics];
  const history = attempt(diagnostics, undefined, () =>
    readHistory(diskAt(destination.stateRoot), destination.includesAway),
  );
  if (!history || hasErrors(workspace.diagnostics)) return { diagnostics };

  const everyTarget = allTargets(custom).map(destination.place);
  const targets = settings.targets.flatMap(({ id }) => everyTarget.find((target) => target.id === id) ?? []);
  const disk = diskAt(destination.root);
  const project = openProject(disk, everyTarget, workspace.home);
  const { layout = "separate", links = false, vault } = workspace.config;
  const mirror = workspace.config.mirror?.length ? openMirrorList(workspace.config.mirror) : undefined;
  const surroundings: Surroundings = {
    disk,
    isInput: (real) => disk === workspaceDisk && (isInside(real, vault) || mirror?.has(real) === true),
    findEarlier(real, isWanted) {
      const accepted = given.acceptedVersion?.(real);
      return accepted && isWanted(accepted) ? accepted : findInGit(disk, real, isWanted);
    },
  };
  const trusted = trustedRecords(history, ownableIn(history, everyTarget, destination), surroundings);
  const records = withTakenOver(disk, targets, trusted.records, destination.takesOver);
  const ignored = disk === workspaceDisk ? project.ignored : (): ReadonlySet<string> => new Set();
  return {
    session: {
      project,
      ...treesOf(project, disk, records),
      layout,
      // A link between two harnesses' folders would break when either moves.
      usesLinks: links && destination.canLink !== false,
      hasShareList: workspace.config.share !== undefined,
      home: workspace.home,
      mirror,
      surroundings,
      exposureAt: exposuresIn(workspaceDisk, ignored),
      ignoringRule: disk.hasGit ? ignoringRuleFinder(disk) : () => undefined,
      workspace,
      destination,
      workspaceDisk,
      disk,
      targets,
      everyTarget,
      options: mounts ? { ...settings.render, targets: everyTarget } : settings.render,
      history,
      records,
    },
    diagnostics: [...diagnostics, ...history.diagnostics, ...trusted.diagnostics],
  };
}

/** `targets` as the session's destination lays them out. */
export function asPlaced({ everyTarget }: Session, targets: readonly Target[]): Target[] {
  return targets.map((target) => everyTarget.find(({ id }) => id === target.id) ?? target);
}

export function missingConfig({ root, isUser = false }: Workspace): Diagnostic {
  return finding("missing-config", { isUser, root });
}
