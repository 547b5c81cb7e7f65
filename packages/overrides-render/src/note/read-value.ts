import { isMap, isScalar, mapValues, readFlag, splitList } from "@ws/repo";
import type { FieldType } from "./fields.js";

function readScalars(value: unknown): string[] | undefined {
  return Array.isArray(value) && value.every(isScalar) ? value.map(String) : undefined;
}

/** Per type: how to say it, and how to read it. `read` gives undefined for a value of another shape. */
export const FIELD_TYPES: Record<FieldType, { expected: string; read(value: unknown): unknown }> = {
  text: { expected: "text", read: (value) => (isScalar(value) ? String(value) : undefined) },
  flag: { expected: "true or false", read: readFlag },
  seconds: {
    expected: "a positive number of seconds",
    read: (value) => (/^\d+(?:\.\d+)?$/.test(String(value)) && Number(value) > 0 ? Number(value) : undefined),
  },
  list: {
    expected: "a list, or names with commas between",
    read: (value) => (typeof value === "string" ? splitList(value) : readScalars(value)),
  },
  words: {
    expected: "a list, one argument per item",
    read: (value) =>
      readScalars(value) ?? (isScalar(value) && !/[\s,]/.test(String(value)) ? [String(value)] : undefined),
  },
  "text-or-list": {
    expected: "text or a list",
    read: (value) => (typeof value === "string" ? value : readScalars(value)),
  },
  "text-map": {
    expected: "a map of names to text",
    read: (value) => (isMap(value) && Object.values(value).every(isScalar) ? mapValues(value, String) : undefined),
  },
  map: { expected: "a map", read: (value) => (isMap(value) ? value : undefined) },
};

export function asList(value: unknown): string[] {
  if (typeof value === "string") return splitList(value);
  return Array.isArray(value) ? value.map(String) : [];
}
