import type { NoteFields } from "@ws/harnesses";
import type { FieldCheck, FieldDefinition } from "../note/fields.js";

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
