import type { Target } from "@ws/harnesses";
import { textFile, type Origin, type Records, type Wanted } from "@ws/outputs";
import type { Diagnostic, Disk, Tree } from "@ws/repo";
import type { Project } from "../loads/project.js";
import type { Note } from "../note/types.js";
import type { RenderOptions } from "../render/draft.js";
import type { Rendering } from "../render/rendering.js";
import type { Asset } from "../sources/source.js";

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
}

/** What some notes should become. */
export interface Routed extends Wanted {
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
}

export function startRouting(context: RouteContext): Routing {
  const { records } = context;
  const vacated = new Set(
    records.parts.filter(({ type, adopted }) => type === "text" || adopted).map(({ file }) => file),
  );
  return { ...context, vacated, files: [], parts: [], diagnostics: [] };
}

export function joinRouted(all: readonly Partial<Routed>[]): Routed {
  return {
    files: all.flatMap(({ files }) => files ?? []),
    parts: all.flatMap(({ parts }) => parts ?? []),
    diagnostics: all.flatMap(({ diagnostics }) => diagnostics ?? []),
  };
}

export function origin(note: Note, targets: readonly Target[]): Origin {
  return { note: note.path ?? note.id, targets: targets.map(({ id }) => id) };
}

export function addFile(routing: Routing, path: string, text: string, from: Origin): void {
  routing.files.push(textFile(path, text, from));
}

/** The first of a harness's possible settings files that exists, else the first of all. */
export function chooseFile(tree: Tree, paths: readonly string[]): string {
  return paths.find((path) => tree.kindOf(path) !== undefined || tree.isLink(path)) ?? paths[0] ?? "";
}
