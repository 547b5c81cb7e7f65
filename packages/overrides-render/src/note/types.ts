import type { Kind, NoteFields, Target } from "@ws/harnesses";
import type { Fields } from "@ws/repo";

export interface Note {
  kind: Kind;
  /** The file's name (or the skill folder's) with any subfolders below the kind's folder. Output paths follow it. */
  id: string;
  /** `fields.name`, or the default from the file's name. */
  name: string;
  path: string | undefined;
  stem: string;
  /** The source, exactly as given. */
  text: string;
  /** Everything below the frontmatter, with LF line ends. */
  body: string;
  /** Every key as written, also those that reach no output. */
  frontmatter: Fields;
  fields: NoteFields;
  /** Target ids. Undefined means all. */
  targets: string[] | undefined;
  /** By target id, as written. */
  overrides: Record<string, Fields>;
}

export interface ParseOptions {
  /** The note's path. Gives the default kind and name, and appears in diagnostics. */
  path?: string;
  /** The vault folder that `path` starts with. Folders above it say nothing about the kind. */
  vault?: string;
  /** The kind, when neither the note nor its path gives one. Without any of the three, a note is a skill. */
  kind?: Kind;
  /** The prefix of ws's own keys. Default: `ap`. */
  stem?: string;
  /** The caller's own targets, so that a note may name them. */
  targets?: readonly Target[];
}
