import type { Packing, PluginInfo, PluginRoots, Target } from "@ws/harnesses";
import type { FileOutput, Origin } from "@ws/outputs";
import type { Note } from "@ws/overrides-render";
import { childPath, hashContent } from "@ws/repo";
import type { WorkspaceNotes } from "../notes/open.js";
import type { CarriedFile } from "../notes/packable.js";
import type { PortableNote } from "../notes/portable.js";
import type { Alone } from "../notes/render-alone.js";

/** What one harness's plugin is built from. */
export interface Build {
  workspaceNotes: WorkspaceNotes;
  info: PluginInfo;
  packing: Packing;
  roots: PluginRoots;
  /** As it is in a project, and as it is in its plugin. */
  usual: Target;
  target: Target;
  /** The servers that the workspace's settings switch off for it. */
  disabledServers: unknown[];
  /** In the plugin: the included `bin` folders, which its hooks have on their path. */
  programFolders?: string[];
  /** The notes that are meant for it. */
  notes: PortableNote[];
}

/** A note that the plugin gets. */
export interface Rendered {
  portable: PortableNote;
  alone: Alone;
}

export function originOf({ path, id }: Note, target: Target): Origin {
  return { note: path ?? id, targets: [target.id] };
}

export function carried(folder: string, { path, source, bytes, mode }: CarriedFile, from: Origin): FileOutput {
  return { path: childPath(folder, path), bytes, hash: hashContent(bytes), mode, source, ...from };
}
