import { conventionsOf, ownablePaths, type Target } from "@ws/harnesses";
import { allTargets } from "@ws/harnesses/targets";
import { readHistory, trustedRecords, type History, type Scope } from "@ws/outputs";
import {
  CONFIG_FILE,
  attempt,
  diagnostic,
  hasErrors,
  homeRefusal,
  openDisk,
  toDiagnostic,
  type Diagnostic,
  type Disk,
} from "@ws/repo";
import { openProject } from "../loads/project.js";
import { meansTheSameFile } from "../meaning/meaning.js";
import { openMirrorList } from "../mirror/list.js";
import { ignoringRuleFinder } from "../paths/ignored.js";
import { treesOf, type RouteContext } from "../route/routing.js";
import type { Workspace } from "../workspace/load.js";
import { projectDestination, type Destination } from "./destination.js";
import { checkPlace } from "./guards.js";
import { readSettings, withOtherTargets } from "./settings.js";
import type { PublishOptions } from "./types.js";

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
}

export interface Opening {
  /** Absent when `ws.yaml` or the record cannot be used. */
  session?: Session;
  diagnostics: Diagnostic[];
}

/** Reads the settings and the record of earlier publishes. */
export function openSession(workspace: Workspace, given: Pick<PublishOptions, "targets" | "destination">): Opening {
  if (workspace.isHome) return { diagnostics: [toDiagnostic(homeRefusal())] };
  const { destination = projectDestination(workspace) } = given;
  const workspaceDisk = openDisk(workspace.root);
  const diskAt = (root: string): Disk => (root === workspace.root ? workspaceDisk : openDisk(root));
  const custom = withOtherTargets(workspace.config, given.targets);
  const settings = readSettings(workspace, workspaceDisk, custom);
  const diagnostics = [...workspace.diagnostics, ...settings.diagnostics];
  const history = attempt(diagnostics, undefined, () => readHistory(diskAt(destination.stateRoot)));
  if (!history || hasErrors(workspace.diagnostics)) return { diagnostics };

  const everyTarget = allTargets(custom).map(destination.place);
  const targets = settings.targets.flatMap(({ id }) => everyTarget.find((target) => target.id === id) ?? []);
  const trusted = trustedRecords(history, ownablePaths(everyTarget));
  const disk = diskAt(destination.root);
  const project = openProject(disk, everyTarget);
  const { layout = "separate", links = false, mirror = [] } = workspace.config;
  return {
    session: {
      project,
      ...treesOf(project, disk, trusted.records),
      layout,
      usesLinks: links,
      mirror: mirror.length > 0 ? openMirrorList(mirror) : undefined,
      ignoringRule: ignoringRuleFinder(disk.root),
      workspace,
      destination,
      workspaceDisk,
      disk,
      targets,
      everyTarget,
      options: settings.render,
      history,
      records: trusted.records,
    },
    diagnostics: [...diagnostics, ...history.diagnostics, ...trusted.diagnostics],
  };
}

export function scopeOf(session: Session, only: Scope["only"]): Scope {
  const { disk, records, everyTarget } = session;
  return {
    disk,
    records,
    only,
    checkPlace: (path, real) => checkPlace(session, path, real),
    meansTheSame: meansTheSameFile,
    baseOf: (path) => conventionsOf(path, everyTarget).base,
    escapesSlashes: (path) => conventionsOf(path, everyTarget).escapesSlashes,
  };
}

export function missingConfig(): Diagnostic {
  const message = `There is no ${CONFIG_FILE} here or above. Run "ws mirror" or "ws init", or write one: "targets: [claude]".`;
  return diagnostic("error", "missing-config", message);
}
