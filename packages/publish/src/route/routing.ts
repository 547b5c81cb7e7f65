import type { Target } from "@ws/harnesses";
import { textFile, type Origin, type Wanted } from "@ws/outputs";
import type { Note } from "@ws/overrides-render";
import type { HookPlace, Rendering } from "@ws/overrides-render/internal";
import { absoluteOf, folderInRepository, unique, withTilde, type Diagnostic } from "@ws/repo";
import type { Asset, Original, RouteContext } from "@ws/workspace";

export function hookPlaceOf({ disk, home, isPersonal }: RouteContext): HookPlace {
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
  /** Further files that its text comes from. */
  reads?: readonly string[];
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
