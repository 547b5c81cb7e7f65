import type { NoteFields } from "@ws/harnesses";
import { defineField, keyOf } from "../../note/fields.js";
import { NOTE_FIELDS } from "../common-fields.js";
import type { FieldCheck } from "../kind.js";

export const RULE_FIELDS = [
  ...NOTE_FIELDS,
  defineField("paths", "list", "Globs that scope it. Without them it always applies.", {
    mistakenFor: ["paths", "globs", "applyTo"],
  }),
];

export function settleRule({ fields: { paths = [], ...others }, stem, report }: FieldCheck): NoteFields {
  if (paths.some((glob) => /[\0-\x1f\x85\u2028\u2029]/.test(glob)))
    report("error", "wrong-shape", "A glob cannot hold a line break or a control character.", [keyOf("paths", stem)]);
  return paths.length > 0 ? { ...others, paths } : others;
}
