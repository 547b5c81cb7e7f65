import type { $ZodType, $ZodTypes } from "zod/v4/core";
import { keySpec, type KeyedSpec } from "@ws/harnesses";
import { own } from "@ws/repo";

type Definition = $ZodTypes["_zod"]["def"];

/** The object or record that a schema allows, looking through `optional` and unions. */
export function mapDefinition(schema: $ZodType | undefined): Definition | undefined {
  const definition = schema?._zod.def as Definition | undefined;
  if (definition?.type === "optional") return mapDefinition(definition.innerType);
  if (definition?.type === "union") return definition.options.map(mapDefinition).find(Boolean);
  return definition?.type === "object" || definition?.type === "record" ? definition : undefined;
}

export function childSchema(definition: Definition | undefined, key: string): $ZodType | undefined {
  if (definition?.type === "record") return definition.valueType;
  return definition?.type === "object" ? (own(definition.shape, key) ?? definition.catchall) : undefined;
}

function splitBelow(steps: string[], schema: $ZodType | undefined): string[] {
  const definition = mapDefinition(schema);
  const [first, ...rest] = steps;
  if (first === undefined || !definition) return steps;
  const child = childSchema(definition, first);
  const isLeaf = definition.type === "record" && child?._zod.def.type !== "unknown" && !mapDefinition(child);
  return isLeaf ? [steps.join(".")] : [first, ...splitBelow(rest, child)];
}

/** The path that a dotted override key stands for. In `permission.read.*.env` the last dot is part of a pattern. */
export function splitKey(key: string, spec: KeyedSpec | undefined): string[] {
  if (!key.includes(".") || (spec && keySpec(spec, key))) return [key];
  const [first = "", ...rest] = key.split(".");
  return [first, ...splitBelow(rest, spec && keySpec(spec, first)?.schema)];
}
