import type { NoteFields } from "@ws/harnesses";
import { finding, readFolderPath, show } from "@ws/repo";
import { defineField, keyOf, type FieldCheck } from "../../note/fields.js";
import { LINKS_FROM, NOTE_FIELDS } from "../common-fields.js";

export const RULE_FIELDS = [
  ...NOTE_FIELDS,
  LINKS_FROM,
  defineField("paths", "list", "Globs that scope it. Without them it always applies.", {
    mistakenFor: ["paths", "globs", "applyTo"],
  }),
  defineField(
    "dir",
    "text",
    "The folder that it is for. It goes to that folder's instruction files, and its globs count from there.",
  ),
];

export function settleRule({ fields: { paths = [], dir, ...others }, stem, report }: FieldCheck): NoteFields {
  if (paths.some((glob) => /[\0-\x1f\x85\u2028\u2029]/.test(glob)))
    report(finding("wrong-shape.glob"), [keyOf("paths", stem)]);
  const isTop = dir === undefined || /^\.\/?$/.test(dir);
  const folder = isTop || /[\0-\x1f*?]/.test(dir) ? undefined : readFolderPath(dir);
  if (!isTop && !folder)
    report(finding("wrong-shape.folder", { dirKey: keyOf("dir", stem), dir: show(dir) }), [keyOf("dir", stem)]);
  return { ...others, ...(paths.length > 0 && { paths }), ...(folder && { dir: folder }) };
}
