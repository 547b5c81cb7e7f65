import type { Target } from "@ws/harnesses";
import { withoutOutputs, type Records } from "@ws/outputs";
import type { RenderOptions } from "@ws/overrides-render";
import { once, type Disk, type Exposure, type IgnoreRule, type Tree } from "@ws/repo";
import type { MirrorList } from "../paths/mirror-list.js";
import { withoutIgnored, type Project } from "./project.js";

/** What routing works from. */
export interface RouteContext {
  disk: Disk;
  targets: readonly Target[];
  /** Enabled or not. */
  everyTarget: readonly Target[];
  options: RenderOptions;
  records: Records;
  project: Project;
  /** The project without what ws has written. */
  base: () => Tree;
  /** The same without what git ignores, so that it is alike in every clone. */
  team: () => Tree;
  layout: "shared" | "separate";
  usesLinks: boolean;
  /** `ws.yaml` lists the kinds that are shared, as it does for those who want no upkeep. */
  hasShareList?: boolean;
  /** Set when the outputs go to the harnesses' folders in this home folder, and not to a project. */
  home?: string;
  /** The notes are one person's, in a project, so that they must keep out of the files that a team shares. */
  isPersonal?: boolean;
  /** Absent when the workspace mirrors nothing. */
  mirror: MirrorList | undefined;
  /** The rule by which git ignores a path, given with its links followed. */
  ignoringRule: (real: string) => IgnoreRule | undefined;
  /** Who can see a file of the workspace. */
  exposureAt: (path: string) => Exposure;
}

/** Both trees of a project, each worked out on first use. */
export function treesOf(project: Project, disk: Disk, records: Records): Pick<RouteContext, "base" | "team"> {
  const base = once(() => withoutOutputs(project.tree, disk, records));
  return { base, team: once(() => withoutIgnored(project, base())) };
}

/** The first of a harness's possible settings files that exists, else the first of all. */
export function chooseFile(tree: Tree, paths: readonly string[]): string {
  return paths.find((path) => tree.kindOf(path) !== undefined || tree.isLink(path)) ?? paths[0] ?? "";
}
