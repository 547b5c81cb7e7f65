import type { Kind, NoteFields } from "@ws/harnesses";
import { finding, pick } from "@ws/repo";
import { KIND_DEFINITIONS } from "../kinds/registry.js";
import { hasStem, type FieldCheck } from "./fields.js";

/** Checks what the types alone do not, and gives the fields with the spelling of tool and event names settled. */
export function checkFields(kind: Kind, check: FieldCheck): NoteFields {
  const { stem, report } = check;
  const fields = KIND_DEFINITIONS[kind].settle?.(check) ?? check.fields;
  if (!fields.metadata) return fields;
  for (const key of Object.keys(fields.metadata).filter((name) => hasStem(name, stem))) {
    report(finding("unknown-key.metadata", { key }), ["metadata", key]);
  }
  return { ...fields, metadata: pick(fields.metadata, (key) => !hasStem(key, stem)) };
}
