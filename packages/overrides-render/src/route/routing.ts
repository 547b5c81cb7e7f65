import type { Target } from "@ws/harnesses";
import { textFile, withoutOutputs, type Origin, type Records, type Wanted } from "@ws/outputs";
import {
  absoluteOf,
  folderInRepository,
  once,
  unique,
  withTilde,
  type Diagnostic,
  type Disk,
  type Exposure,
  type IgnoreRule,
  type Tree,
} from "@ws/repo";
import type { HookSite } from "../kinds/hook/runner-lines.js";
import { withoutIgnored, type Project } from "../loads/project.js";
import type { MirrorList } from "../mirror/list.js";
import type { Note } from "../note/types.js";
import type { RenderOptions } from "../render/draft.js";
import type { Rendering } from "../render/rendering.js";
import type { Asset, Original } from "../sources/source.js";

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

export function hookSiteOf({ disk, home, isPersonal }: RouteContext): HookSite {
  if (home === undefined) return { below: folderInRepository(disk.root), isPersonal };
  return { fromHome: (path) => withTilde(absoluteOf(disk, path), home).replace(/^~\//, "") };
}

/** What some notes should become. */
export interface Routed extends Wanted {
  /** Further files whose text has gone into a note's outputs. */
  reads?: { note: string; path: string }[];
  diagnostics: Diagnostic[];
}

/** One router's work in progress. It belongs to that router alone. */
export interface Routing extends RouteContext, Routed {
  /** Shared files whose text or entries were imported, and will move out at this publish. */
  vacated: ReadonlySet<string>;
}

/** A note with what each target that it is meant for would get. */
export interface RenderedNote {
  note: Note;
  assets: Asset[];
  renderings: Rendering[];
  /** The files that a mirrored note was read from. Empty for any other note. */
  originals: Original[];
  /** What each target would get that has the original already, and so gets nothing. */
  served: Rendering[];
  /** Its body as it must read in a file in this folder. Absent where that is the same everywhere. */
  bodyAt?: (folder: string) => string;
}

export function startRouting(context: RouteContext): Routing {
  const { records } = context;
  const vacated = new Set(
    records.parts.filter(({ type, adopted }) => type === "text" || adopted).map(({ file }) => file),
  );
  return { ...context, vacated, files: [], parts: [], links: [], diagnostics: [] };
}

export function joinRouted(all: readonly Partial<Routed>[]): Routed {
  return {
    files: all.flatMap(({ files }) => files ?? []),
    parts: all.flatMap(({ parts }) => parts ?? []),
    links: all.flatMap(({ links }) => links ?? []),
    reads: all.flatMap(({ reads }) => reads ?? []),
    diagnostics: all.flatMap(({ diagnostics }) => diagnostics ?? []),
  };
}

export function origin(note: Note, targets: readonly Target[]): Origin {
  return { note: note.path ?? note.id, targets: targets.map(({ id }) => id) };
}

/** The origin of one output that stands for all of these. */
export function joinedOrigin(all: readonly Origin[]): Origin {
  const notes = unique(all.flatMap(({ note, notes: several = [note] }) => several));
  const targets = unique(all.flatMap((one) => one.targets));
  return { note: notes[0] ?? "", ...(notes.length > 1 && { notes }), targets };
}

export function addFile(routing: Routing, path: string, text: string, from: Origin): void {
  routing.files.push(textFile(path, text, from));
}

/** The first of a harness's possible settings files that exists, else the first of all. */
export function chooseFile(tree: Tree, paths: readonly string[]): string {
  return paths.find((path) => tree.kindOf(path) !== undefined || tree.isLink(path)) ?? paths[0] ?? "";
}
