import { KINDS, type Kind } from "@ws/harnesses";
import { unique } from "@ws/repo";
import type { FieldSpec } from "../note/fields.js";
import { agent } from "./agent/index.js";
import { command } from "./command/index.js";
import { hook } from "./hook/index.js";
import type { KindModule } from "./kind.js";
import { mcp } from "./mcp/index.js";
import { permission } from "./permission/index.js";
import { rule } from "./rule/index.js";
import { skill } from "./skill/index.js";

/** Every kind, in the order in which they are routed. */
export const KIND_MODULES: Readonly<Record<Kind, KindModule>> = { skill, agent, command, hook, mcp, rule, permission };

/** Every field that ws models. The parser, the reference page and the JSON Schema are all made from this list. */
export const FIELD_SPECS: readonly FieldSpec[] = unique(KINDS.flatMap((kind) => KIND_MODULES[kind].fields)).map(
  (field) => ({
    ...field,
    kinds: KINDS.filter((kind) => KIND_MODULES[kind].fields.includes(field)),
  }),
);

const SPECS_BY_NAME = new Map<string, FieldSpec>(FIELD_SPECS.map((spec) => [spec.name, spec]));

export function fieldSpec(name: string): FieldSpec | undefined {
  return SPECS_BY_NAME.get(name);
}
