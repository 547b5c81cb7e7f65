import { placesOf, type NoteFields, type Target } from "@ws/harnesses";
import { AGENT_FIELDS, readToolLimit } from "@ws/overrides-render/internal";
import type { Fields } from "@ws/repo";
import type { Item, Scan } from "../items/item.js";
import { readWithSettings } from "./documents/read-settings.js";
import { fieldsInDocument, findDocuments, withIdentity, type DocumentReader } from "./documents/read.js";

export function readAgents(scan: Scan, target: Target): Item[] {
  const spec = target.kinds.agent;
  if (!spec) return [];
  const reader: DocumentReader = {
    target,
    kind: "agent",
    spec,
    fields: AGENT_FIELDS,
    objection({ data }) {
      const lacking = spec.required?.find((key) => data[key] === undefined);
      return lacking && `it has no "${lacking}", so ${target.label} does not load it.`;
    },
    refine: (item) =>
      withIdentity({ ...item, fields: { ...item.fields, ...readToolLimit(target, spec, item.native) } }, spec),
  };
  return readWithSettings(scan, reader, findDocuments(scan, placesOf(spec)));
}

export function agentFields(target: Target, keys: Fields): NoteFields {
  const { agent: spec } = target.kinds;
  return {
    ...fieldsInDocument(target, "agent", spec, AGENT_FIELDS, keys),
    ...(spec && readToolLimit(target, spec, keys)),
  };
}
