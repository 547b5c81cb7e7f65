import { posix } from "node:path";
import { joinLoaded, whatLoads, type Loaded, type Target, type TargetName } from "@ws/harnesses";
import { allTargets, findTargets, isProgram } from "@ws/harnesses/targets";
import { RenderError, finding, isPlainPath, openDisk, type Planned } from "@ws/repo";
import { openProject } from "@ws/workspace";

export interface LoadOptions {
  /** The folder that the harness starts in, from the workspace's root. Default: the root. */
  at?: string;
  /** The harnesses to ask about. Default: every target but `portable`, which is no program. */
  only?: readonly TargetName[];
  /** The caller's own targets. */
  targets?: readonly Target[];
  /** Changes to take as made, by path: a file's new bytes, a symbolic link, or `null` for a file that is removed. */
  planned?: ReadonlyMap<string, Planned>;
}

export function startFolder(at = "."): string {
  const start = posix.normalize(at).replace(/\/$/, "");
  if (start === "." || isPlainPath(start)) return start;
  throw new RenderError(finding("unsafe-path.start", { at }));
}

/** What each harness loads when it starts in the project at `root`, and what it passes over. Writes nothing. */
export function findLoads(root: string, { at, only, targets, planned }: LoadOptions = {}): Loaded {
  const all = allTargets(targets);
  const asked = only ? findTargets(only, targets) : { targets: all.filter(isProgram), diagnostics: [] };
  const [unknown] = asked.diagnostics;
  if (unknown) throw new RenderError(unknown);
  const project = openProject(openDisk(root), all);
  const view = project.view(startFolder(at), planned && project.tree.with(planned));
  return joinLoaded(asked.targets.map((target) => whatLoads(target, view)));
}
