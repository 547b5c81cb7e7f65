import * as z from "zod/mini";
import type { $ZodType, JSONSchema } from "zod/v4/core";
import { keySpec, keyedSpec, type Kind, type Target } from "@ws/harnesses";
import { isMap, unique } from "@ws/repo";

export function toJsonSchema(schema: $ZodType): JSONSchema.BaseSchema {
  const { $schema, ...json } = z.toJSONSchema(schema, { unrepresentable: "any", target: "draft-7" });
  return json;
}

function describeJson(json: JSONSchema.BaseSchema): string {
  if (json.anyOf) return json.anyOf.map(describeJson).join(", or ");
  if (Array.isArray(json.type)) return json.type.map((type) => describeJson({ type })).join(", or ");
  if (json.enum) return json.enum.length === 1 ? String(json.enum[0]) : `one of ${json.enum.join(", ")}`;
  if (json.const !== undefined) return String(json.const);
  switch (json.type) {
    case "string":
      return `text${json.maxLength ? ` of at most ${json.maxLength} characters` : ""}${json.pattern ? ` matching ${json.pattern}` : ""}`;
    case "boolean":
      return "true or false";
    case "integer":
    case "number": {
      const noun = json.type === "integer" ? "whole number" : "number";
      if (json.exclusiveMinimum === 0) return `a positive ${noun}`;
      return Number(json.minimum) > 0 ? `a ${noun} of at least ${json.minimum}` : `a ${noun}`;
    }
    case "array":
      return `a list (each ${describeJson(json.items as JSONSchema.BaseSchema)})`;
    case "object":
      return json.properties ? `a map (${Object.keys(json.properties).join(", ")})` : "a map";
    default:
      return "any value";
  }
}

function choicesIn(json: JSONSchema.BaseSchema): string[] {
  if (json.anyOf) return json.anyOf.flatMap(choicesIn);
  return isMap(json.items) ? choicesIn(json.items) : (json.enum ?? []).map(String);
}

/** The fixed words that a schema allows, as its value or in its list. */
export function choicesOf(schema: $ZodType): string[] {
  return choicesIn(toJsonSchema(schema));
}

/** A schema in words: `one of low, high`. */
export function describeSchema(schema: $ZodType): string {
  return describeJson(toJsonSchema(schema));
}

export interface KeyDescription {
  key: string;
  type: string;
  required: boolean;
  /** Why the harness does not act on it. */
  inert?: string;
  sidecar?: string;
}

export interface KindDescription {
  kind: Kind;
  /** Where a note of this kind goes. */
  path: string;
  format: string;
  /** Set when the harness lacks this kind, and gets another in its place. */
  publishedAs?: Kind;
  evidence: "verified" | "docs";
  keys: KeyDescription[];
  omitFields: string[];
}

function describePermissions({ kinds: { permission, hook }, verified }: Target): KindDescription {
  const places = [permission?.file, permission?.settings?.[0], hook?.runner && hook.path].filter(Boolean);
  const evidence = permission?.evidence ?? (verified ? "verified" : "docs");
  return { kind: "permission", path: unique(places).join(", "), format: "rules", evidence, keys: [], omitFields: [] };
}

/** One cell of the matrix as plain data, or undefined when the target has no place for the kind. */
export function describeKind(target: Target, kind: Kind): KindDescription | undefined {
  const cell = target.kinds[kind];
  if (!cell) return undefined;
  if (kind === "permission") return describePermissions(target);
  const spec = keyedSpec(target, kind);
  const keys = Object.keys(spec?.keys ?? {}).flatMap((key) => {
    const known = spec && keySpec(spec, key);
    if (!known) return [];
    const { schema, inert, sidecar } = known;
    return { key, type: describeSchema(schema), required: spec.required?.includes(key) === true, inert, sidecar };
  });
  if (kind === "hook")
    keys.push({
      key: "event",
      type: "one of its own event names",
      required: false,
      inert: undefined,
      sidecar: undefined,
    });
  return {
    kind,
    path: kind === "rule" ? ["AGENTS.md", ...(spec ? [spec.path] : [])].join(", ") : (spec?.path ?? ""),
    format: spec?.format ?? "markdown",
    publishedAs: cell === "skill" ? cell : undefined,
    evidence: (cell === "skill" ? spec : cell)?.evidence ?? (target.verified ? "verified" : "docs"),
    keys,
    omitFields: spec?.omitFields ?? [],
  };
}
