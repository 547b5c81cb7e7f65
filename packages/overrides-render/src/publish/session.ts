import { ownablePaths, type Target } from "@ws/harnesses";
import { allTargets } from "@ws/harnesses/targets";
import { readHistory, trustedRecords, withoutOutputs, type History, type Records } from "@ws/outputs";
import {
  attempt,
  hasErrors,
  homeRefusal,
  once,
  openDisk,
  toDiagnostic,
  type Diagnostic,
  type Disk,
  type Tree,
} from "@ws/repo";
import { openProject, type Project } from "../loads/project.js";
import type { RenderOptions } from "../render/draft.js";
import type { Workspace } from "../workspace/load.js";
import { projectDestination, type Destination } from "./destination.js";
import { readSettings } from "./settings.js";
import type { PublishOptions } from "./types.js";

/** All that is settled before the first note is read. */
export interface Session {
  workspace: Workspace;
  destination: Destination;
  /** Reads the workspace. */
  workspaceDisk: Disk;
  /** Reads the destination. For the project it is `workspaceDisk`, so that no file is read twice. */
  disk: Disk;
  /** The enabled targets, and all that there are, as the destination lays them out. */
  targets: Target[];
  everyTarget: Target[];
  options: RenderOptions;
  history: History;
  records: Records;
  project: Project;
  /** The project without what ws has written. Worked out on first use. */
  base: () => Tree;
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
  const settings = readSettings(workspace, workspaceDisk, given.targets);
  const diagnostics = [...workspace.diagnostics, ...settings.diagnostics];
  const history = attempt(diagnostics, undefined, () => readHistory(diskAt(destination.stateRoot)));
  if (!history || hasErrors(workspace.diagnostics)) return { diagnostics };

  const everyTarget = allTargets(given.targets).map(destination.place);
  const targets = settings.targets.flatMap(({ id }) => everyTarget.find((target) => target.id === id) ?? []);
  const trusted = trustedRecords(history, ownablePaths(everyTarget));
  const disk = diskAt(destination.root);
  const project = openProject(disk, everyTarget);
  const base = once(() => withoutOutputs(project.tree, disk, trusted.records));
  return {
    session: {
      project,
      base,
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
