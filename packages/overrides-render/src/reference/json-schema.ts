import { keySpec, keyedSpec, type Kind, type Target } from "@ws/harnesses";
import { TARGETS } from "@ws/harnesses/targets";
import type { Fields } from "@ws/repo";
import { FIELD_SPECS } from "../kinds/registry.js";
import { DEFAULT_STEM, keyOf, type FieldType } from "../note/fields.js";
import { toJsonSchema } from "./describe.js";
import { TEXT_SCHEMA, closedMapSchema, listSchema } from "./schema-parts.js";

export const $schema = "http://json-schema.org/draft-07/schema#";
const scalar = { type: ["string", "number", "boolean"] };
const spellings = (target: Target): string[] => [target.id, ...target.aliases];
export const targetName = (): Fields => ({ enum: TARGETS.flatMap(spellings) });

const TYPES: Record<FieldType, object> = {
  text: TEXT_SCHEMA,
  flag: { type: "boolean" },
  seconds: { type: "number", exclusiveMinimum: 0 },
  list: listSchema(),
  words: listSchema(scalar),
  "text-or-list": listSchema(),
  "text-map": { type: "object", additionalProperties: scalar },
  map: { type: "object" },
};

/** Open to further keys, because of dotted keys and `extraKeys`; `ws check` is the judge of those. */
function overrideSchema(target: Target, kind: Kind): object {
  const spec = keyedSpec(target, kind);
  if (!spec) return { type: "object", maxProperties: 0 };
  const entries = Object.keys(spec.keys).flatMap((key) => {
    const known = keySpec(spec, key);
    return known
      ? [[key, { ...toJsonSchema(known.schema), description: known.inert && `No effect: ${known.inert}.` }] as const]
      : [];
  });
  return { type: "object", properties: Object.fromEntries(entries) };
}

/** A JSON Schema for the frontmatter of one kind of note, for editors. */
export function noteJsonSchema(kind: Kind, stem: string = DEFAULT_STEM): Fields {
  const special: Fields = {
    kind: { enum: [kind] },
    targets: listSchema(targetName()),
    "allow-widening": listSchema(targetName()),
    overrides: closedMapSchema(
      Object.fromEntries(
        TARGETS.flatMap((target) => spellings(target).map((name) => [name, { $ref: `#/definitions/${target.id}` }])),
      ),
    ),
  };
  const fields = FIELD_SPECS.filter(({ kinds }) => kinds.includes(kind));
  return {
    $schema,
    title: `ws ${kind} note`,
    type: "object",
    properties: Object.fromEntries(
      fields.map(({ name, type, description }) => [
        keyOf(name, stem),
        { description, ...(special[name] ?? TYPES[type]) },
      ]),
    ),
    definitions: Object.fromEntries(TARGETS.map((target) => [target.id, overrideSchema(target, kind)])),
  };
}
