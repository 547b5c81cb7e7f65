import type { DocumentSpec } from "@ws/harnesses";
import { finding, type Fields } from "@ws/repo";
import { keyOf } from "../../note/fields.js";
import { mayWiden, report, type Draft } from "../../render/draft.js";
import { placeOfOverride } from "../../render/overrides.js";
import { toolOf } from "../../render/tool-names.js";
import { readToolLimit } from "./read-tools.js";

/** An override is the author's word, so it stands; but one that was written before the limit narrowed is easy to miss. */
export function warnOfWiderOverride(draft: Draft, spec: DocumentSpec, fields: Fields, override: Fields): void {
  const key = spec.toolLimit?.key;
  const { tools, "deny-tools": denied = [] } = draft.note.fields;
  if (key === undefined || !Object.hasOwn(override, key) || mayWiden(draft)) return;
  const allowed = tools?.includes("*") ? undefined : tools?.map(toolOf);
  const actual = readToolLimit(draft.target, spec, fields);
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
  report(
    draft,
    finding("widening-override", { key, extra, allowKey: keyOf("allow-widening", draft.note.stem) }),
    placeOfOverride(draft, [key]),
  );
}
