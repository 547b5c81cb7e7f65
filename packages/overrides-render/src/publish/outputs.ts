import { diagnostic, type Diagnostic, type Place, type Severity } from "../diagnostics.js";
import { keyOf } from "../note/fields.js";
import type { Note } from "../note/types.js";
import { findings, type RenderOptions } from "../render/job.js";
import type { Rendering } from "../render/render.js";
import type { Part } from "../shared/editor.js";
import type { Target } from "../targets/types.js";
import type { Disk } from "../workspace/disk.js";
import { hashContent } from "../workspace/hash.js";
import type { Asset } from "./load-notes.js";

interface Origin {
  note: string;
  /** The targets that it is written for. */
  targets: string[];
}

export interface FileOutput extends Origin {
  path: string;
  bytes: Buffer;
  hash: string;
  /** Set for a file beside a skill, whose bytes and run bits are kept exactly. */
  mode?: number;
}

export interface PartOutput extends Origin, Part {
  file: string;
}

/** What the routing steps work from, and where they put what the notes should become. */
export interface Routing {
  disk: Disk;
  targets: readonly Target[];
  options: RenderOptions;
  /** Shared files whose text or entries were imported, and will move out at this publish. */
  vacated: ReadonlySet<string>;
  files: FileOutput[];
  parts: PartOutput[];
  diagnostics: Diagnostic[];
}

/** A note with what each target that it is meant for would get. */
export interface RenderedNote {
  note: Note;
  assets: Asset[];
  renderings: Rendering[];
}

export function startRouting(
  disk: Disk,
  targets: readonly Target[],
  options: RenderOptions,
  diagnostics: Diagnostic[],
  vacated: ReadonlySet<string> = new Set(),
): Routing {
  return { disk, targets, options, vacated, files: [], parts: [], diagnostics };
}

export function origin(note: Note, targets: readonly Target[]): Origin {
  return { note: note.path ?? note.id, targets: targets.map(({ id }) => id) };
}

export function addFile(routing: Routing, path: string, text: string, from: Origin): void {
  // Encoding `text` itself would flatten it, and every rendering would then keep its own copy of the note's body.
  const bytes = Buffer.from(` ${text}`).subarray(1);
  routing.files.push({ path, bytes, hash: hashContent(bytes), ...from });
}

export function reportCrossRead(
  routing: Routing,
  note: Note,
  reader: Target,
  message: string,
  severity: Severity = "warning",
  place?: Place,
): void {
  routing.diagnostics.push(
    diagnostic(severity, "cross-read", message, { file: note.path, ...place, target: reader.id }),
  );
}

/** Says that `reader` gets a note through another target's copy in `where`, although it was not to have it. */
export function reportLeak(
  routing: Routing,
  note: Note,
  reader: Target,
  where: string,
  own: Rendering | undefined,
): void {
  const targetsKey = keyOf("targets", note.stem);
  if (!own?.withheld) {
    return reportCrossRead(
      routing,
      note,
      reader,
      `${reader.label} also reads ${where}, so it gets this ${note.kind} although "${targetsKey}" leaves it out.`,
    );
  }
  const accept = own.withheld.fix.includes("allow-widening")
    ? `, or accept it with "${keyOf("allow-widening", note.stem)}"`
    : "";
  const message = `${reader.label} loads the copy in ${where} anyway, although ${own.withheld.reason}. Leave that copy out with "${targetsKey}"${accept}.`;
  reportCrossRead(routing, note, reader, message, "warning", own.withheld.place);
}

/** Reports what the renderings found. Where a leak was reported, that stands in for the `withheld` warning. */
export function reportFindings(
  routing: Routing,
  renderings: readonly Rendering[],
  leakedTo: ReadonlySet<Target> = new Set(),
): void {
  for (const rendering of renderings) {
    const replaced = rendering.withheld !== undefined && leakedTo.has(rendering.target);
    routing.diagnostics.push(...findings(rendering).filter(({ severity }) => !replaced || severity === "error"));
  }
}

/** The first of a harness's possible settings files that exists, else the first of all. */
export function chooseFile(disk: Disk, paths: readonly string[]): string {
  return paths.find((path) => disk.exists(path)) ?? paths[0] ?? "";
}
