import type { NoteFields, Target } from "@ws/harnesses";
import type { FieldDefinition, Report } from "../note/fields.js";

/** What the notes of one kind consist of. */
export interface KindDefinition {
  /** The frontmatter fields that it has. */
  fields: readonly FieldDefinition[];
  /** Checks what the fields' types do not, and gives the fields with their spellings settled. */
  settle?: (check: FieldCheck) => NoteFields;
  /** Harnesses know it by its `name`, so two notes cannot share one. */
  isKnownByName: boolean;
  /** Its text below the frontmatter reaches the harnesses. */
  hasBody: boolean;
}

export interface FieldCheck {
  fields: Readonly<NoteFields>;
  stem: string;
  /** The caller's own targets. */
  targets: readonly Target[] | undefined;
  report: Report;
}
