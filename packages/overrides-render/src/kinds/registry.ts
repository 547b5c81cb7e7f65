import { KINDS, type Kind } from "@ws/harnesses";
import { unique } from "@ws/repo";
import type { FieldSpec } from "../note/fields.js";
import { AGENT_FIELDS, settleAgent } from "./agent/fields.js";
import { COMMAND_FIELDS } from "./command/fields.js";
import { HOOK_FIELDS, settleHook } from "./hook/fields.js";
import type { KindDefinition } from "./kind.js";
import { SERVER_FIELDS, checkServer } from "./mcp/fields.js";
import { PERMISSION_FIELDS, checkRules } from "./permission/fields.js";
import { RULE_FIELDS, settleRule } from "./rule/fields.js";
import { SKILL_FIELDS } from "./skill/fields.js";

export const KIND_DEFINITIONS: Readonly<Record<Kind, KindDefinition>> = {
  skill: { fields: SKILL_FIELDS, isKnownByName: true, hasBody: true },
  agent: { fields: AGENT_FIELDS, settle: settleAgent, isKnownByName: true, hasBody: true },
  command: { fields: COMMAND_FIELDS, isKnownByName: false, hasBody: true },
  hook: { fields: HOOK_FIELDS, settle: settleHook, isKnownByName: false, hasBody: false },
  mcp: { fields: SERVER_FIELDS, settle: checkServer, isKnownByName: true, hasBody: false },
  rule: { fields: RULE_FIELDS, settle: settleRule, isKnownByName: false, hasBody: true },
  permission: { fields: PERMISSION_FIELDS, settle: checkRules, isKnownByName: true, hasBody: false },
};

/** Every field that ws models. The parser, the reference page and the JSON Schema are all made from this list. */
export const FIELD_SPECS: readonly FieldSpec[] = unique(KINDS.flatMap((kind) => KIND_DEFINITIONS[kind].fields)).map(
  (field) => ({
    ...field,
    kinds: KINDS.filter((kind) => KIND_DEFINITIONS[kind].fields.includes(field)),
  }),
);

const SPECS_BY_NAME = new Map<string, FieldSpec>(FIELD_SPECS.map((spec) => [spec.name, spec]));

export function fieldSpec(name: string): FieldSpec | undefined {
  return SPECS_BY_NAME.get(name);
}
