import { keyOf } from "../note/fields.js";
import type { DocumentSpec } from "../targets/types.js";
import type { Fields } from "../values.js";
import { mayWiden, report, type Job } from "./job.js";
import { placeOfOverride } from "./overrides.js";
import { readToolLimit } from "./read-tools.js";
import { toolOf } from "./tools.js";

/** An override is the author's word, so it stands; but one that was written before the limit narrowed is easy to miss. */
export function warnOfWiderOverride(job: Job, spec: DocumentSpec, fields: Fields, override: Fields): void {
  const key = spec.toolLimit?.key;
  const { tools, "deny-tools": denied = [] } = job.note.fields;
  if (key === undefined || !Object.hasOwn(override, key) || mayWiden(job)) return;
  const allowed = tools?.includes("*") ? undefined : tools?.map(toolOf);
  const actual = readToolLimit(job.target, spec, fields);
  const granted = (actual.tools ?? [...denied, ...(allowed ? ["every tool"] : [])]).filter(
    (tool) => !actual["deny-tools"]?.includes(tool),
  );
  const extra = granted
    .map(toolOf)
    .filter(
      (tool) =>
        denied.includes(tool) || allowed?.some((name) => tool === name || tool.startsWith(`${name}__`)) === false,
    );
  if (extra.length === 0) return;
  const message = `The override of "${key}" grants ${extra.join(", ")} beyond the note's limit. Narrow it, or accept that with "${keyOf("allow-widening", job.note.stem)}".`;
  report(job, "warning", "widening-override", message, placeOfOverride(job, [key]));
}
