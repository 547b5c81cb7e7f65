import type { FieldName, Kind, NoteFields, Target } from "@ws/harnesses";
import type { Diagnostic } from "@ws/repo";

export const DEFAULT_STEM = "ap";

/** The Agent Skills keys. They stand bare; every other key of ws sits under the stem. */
export const SPEC_KEYS = ["name", "description", "license", "compatibility", "metadata", "allowed-tools"] as const;

export type FieldType = "text" | "flag" | "seconds" | "list" | "words" | "text-or-list" | "text-map" | "map";

export interface FieldSpec {
  name: FieldName;
  /** Whether the key is written under the stem: `ap-tools`. */
  stemmed: boolean;
  kinds: readonly Kind[];
  type: FieldType;
  description: string;
  /** Losing this field would widen what an agent may do, so a mistake in it is refused rather than warned of. */
  limit?: boolean;
  /** Bare keys that people write when they mean this field. */
  mistakenFor?: readonly string[];
}

/** A field as a kind declares it. */
export type FieldDefinition = Omit<FieldSpec, "kinds">;

function isStemmed(name: string): boolean {
  return !(SPEC_KEYS as readonly string[]).includes(name);
}

export function defineField(
  name: FieldName,
  type: FieldType,
  description: string,
  more?: Partial<FieldDefinition>,
): FieldDefinition {
  const stemmed = isStemmed(name);
  return { name, stemmed, type, description, mistakenFor: stemmed ? [name] : [], ...more };
}

/** The frontmatter key of a field: `description`, `ap-tools`. */
export function keyOf(name: FieldName, stem: string): string {
  return isStemmed(name) ? `${stem}-${name}` : name;
}

export function hasStem(key: string, stem: string): boolean {
  return key.toLowerCase().startsWith(`${stem.toLowerCase()}-`);
}

export type Report = (found: Diagnostic, path: string[]) => void;

export interface FieldCheck {
  fields: Readonly<NoteFields>;
  stem: string;
  /** The caller's own targets. */
  targets: readonly Target[] | undefined;
  report: Report;
}
