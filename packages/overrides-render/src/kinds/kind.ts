import type { NoteFields, Target } from "@ws/harnesses";
import type { Fields } from "@ws/repo";
import type { ReadContext, Reading } from "../import/item.js";
import type { FieldDefinition, Report } from "../note/fields.js";
import type { Note } from "../note/types.js";
import type { Draft } from "../render/draft.js";
import type { OutputFile, Rendered, Rendering } from "../render/rendering.js";
import type { RenderedNote, RouteContext, Routed } from "../route/routing.js";

/** All that ws does with one kind of note. */
export interface KindModule {
  /** The frontmatter fields that it has. */
  fields: readonly FieldDefinition[];
  /** Checks what the fields' types do not, and gives the fields with their spellings settled. */
  settle?: (check: FieldCheck) => NoteFields;
  /** Harnesses know it by its `name`, so two notes cannot share one. */
  isKnownByName: boolean;
  /** Its text below the frontmatter reaches the harnesses. */
  hasBody: boolean;
  /** What one target gets of one note. Findings go on the draft. */
  render: (draft: Draft, override: Fields, hasAssets: boolean) => Rendered;
  /** The files that a rendering amounts to where its target is the only one. */
  filesAlone: (rendering: Rendering) => OutputFile[];
  /** The outputs for these notes, given who reads whose files. Kinds that share this function are routed together. */
  route: (notes: readonly RenderedNote[], context: RouteContext) => Routed;
  /** What one harness has of this kind on disk. */
  read: (context: ReadContext, target: Target) => Reading;
  /** What the keys of one of its outputs say in canonical terms. It undoes `render`, for hand edits. */
  fieldsIn: (target: Target, keys: Fields) => NoteFields;
  /** What lies in files that belong to no one harness. */
  readShared?: (context: ReadContext, targets: readonly Target[]) => Reading;
  /** Equal for versions that are the same thing in different harnesses. Default: the file's name. */
  identify?: (item: Pick<Note, "id" | "fields">, keys: Fields) => string;
}

export interface FieldCheck {
  fields: Readonly<NoteFields>;
  stem: string;
  /** The caller's own targets. */
  targets: readonly Target[] | undefined;
  report: Report;
}
