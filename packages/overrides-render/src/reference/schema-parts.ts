import type { Fields } from "@ws/repo";

export const TEXT_SCHEMA = { type: "string" };

/** Wherever ws takes a list, it takes one text too. */
export function listSchema(items: Fields = TEXT_SCHEMA): Fields {
  return { anyOf: [{ type: "array", items }, TEXT_SCHEMA] };
}

export function closedMapSchema(properties: Fields, required: readonly string[] = []): Fields {
  return { type: "object", properties, ...(required.length > 0 && { required }), additionalProperties: false };
}
