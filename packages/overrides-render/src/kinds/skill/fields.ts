import { defineField } from "../../note/fields.js";
import { ALLOW_WIDENING, DOCUMENT_FIELDS, LINKS_FROM, NOTE_FIELDS, PROMPT_FIELDS } from "../common-fields.js";

export const SKILL_FIELDS = [
  ...NOTE_FIELDS,
  LINKS_FROM,
  ...DOCUMENT_FIELDS,
  ...PROMPT_FIELDS,
  defineField("manual", "flag", "Only a person may invoke it.", {
    limit: true,
    mistakenFor: ["manual", "disable-model-invocation"],
  }),
  ALLOW_WIDENING,
];
