// The packed folder, and what ws may own in it.
import { realpathSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { HARNESSES, PACKED_NOTES, templateFolder, type PluginFacts, type Target } from "@ws/harnesses";
import {
  RenderError,
  childPath,
  finding,
  insidePath,
  isInside,
  isPlainHome,
  isWorkspaceState,
  lstatOrNothing,
  openDisk,
  statOrNothing,
  type Disk,
} from "@ws/repo";
import type { Destination, Workspace } from "@ws/workspace";
import { FILES_FOLDER } from "./notes/packable.js";
import { RUNNER_IN_PLUGIN } from "./plugin/hooks.js";
import { placeTarget } from "./plugin/place.js";

export const DEFAULT_FOLDER = "plugin";

export const factsOf = ({ id }: Target): PluginFacts | undefined =>
  HARNESSES.find((harness) => harness.id === id)?.plugin;

/** With links followed, as far as it exists. */
function realPlace(path: string): string {
  return lstatOrNothing(path) && statOrNothing(path)
    ? realpathSync(path)
    : join(realPlace(dirname(path)), basename(path));
}

function nearestFolder(path: string): string {
  if (!lstatOrNothing(path)) return nearestFolder(dirname(path));
  if (statOrNothing(path)?.isDirectory()) return path;
  throw new RenderError(finding("not-a-folder.plugin", { path }));
}

/** Throws where an output would land among the notes, or in the files of git or of ws. */
export function checkAwayFromNotes({ root, config }: Workspace, disk: Disk, absolute: string): void {
  const path = insidePath(root, absolute);
  if (path === undefined) return;
  const isInVault = [config.vault, disk.resolve(config.vault)].some((vault) => isInside(path, vault));
  if (!isInVault && !isWorkspaceState(path) && !/(?:^|\/)\.git(?:\/|$)/i.test(path)) return;
  throw new RenderError(finding("unsafe-path.plugin-place", { path, isInVault }));
}

/** The default folder must not be a link that leaves the workspace, since nobody has asked for that place. */
export function pluginDestination(workspace: Workspace, plugin: string, out: string | undefined): Destination {
  const disk = openDisk(workspace.root);
  const root =
    out === undefined ? join(disk.root, disk.resolve(DEFAULT_FOLDER)) : realPlace(resolve(workspace.root, out));
  nearestFolder(root);
  if (isPlainHome(root)) throw new RenderError(finding("unsafe-path.plugin-home"));
  checkAwayFromNotes(workspace, disk, root);
  const place = (target: Target): Target => {
    const packing = factsOf(target)?.packing;
    return packing ? placeTarget(target, packing, plugin) : target;
  };
  return { root, stateRoot: join(root, PACKED_NOTES.folder), place };
}

/** A folder that is not there yet reads as an empty one. */
export function diskAt(folder: string): Disk {
  const nearest = nearestFolder(folder);
  if (nearest === folder) return openDisk(folder);
  const [same, nothing] = [(path: string): string => path, (): undefined => undefined];
  const absent = { resolve: same, resolveFolderOf: same, read: nothing, readExpecting: nothing, seen: nothing };
  return { ...openDisk(nearest), ...absent, exists: () => false, hasFolder: (path) => path === "." };
}

function placesOf({ manifests, marketplaces = [], parts, packing }: PluginFacts): string[] {
  if (!packing) return [];
  const own = [
    ...manifests,
    ...Object.values(packing.paths).map(templateFolder),
    ...(parts.hooks?.at ?? []),
    FILES_FOLDER,
    RUNNER_IN_PLUGIN,
  ];
  return [...marketplaces.slice(0, 1), ...(packing.folder === "." ? own : [packing.folder])];
}

/** The files and folders that a pack may write to, whichever targets are switched on. Nothing else is ever touched. */
export const OWN_PLACES: readonly string[] = [
  ...HARNESSES.flatMap(({ plugin }) => (plugin ? placesOf(plugin) : [])),
  PACKED_NOTES.manifest,
  PACKED_NOTES.vault,
  ...[FILES_FOLDER, "skills"].map((name) => childPath(PACKED_NOTES.folder, name)),
];
