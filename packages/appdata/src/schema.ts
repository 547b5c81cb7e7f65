import { getOwn, isObject, setOwn, type JsonObject } from "./json.js";

interface SchemaIssue {
  readonly message: string;
  readonly path?: readonly (PropertyKey | { readonly key: PropertyKey })[] | undefined;
}

type SchemaResult<T> = { readonly value: T; readonly issues?: undefined } | { readonly issues: readonly SchemaIssue[] };

/** The part of the Standard Schema interface that is used here. zod, Valibot and ArkType schemas all have it. */
export interface StandardSchema<T> {
  readonly "~standard": {
    readonly validate: (value: unknown) => SchemaResult<T> | Promise<SchemaResult<T>>;
  };
}

/** The schema's output (so defaults apply) with the keys that it stripped put back, or why the data fails. */
export function validate<T>(schema: StandardSchema<T> | undefined, data: JsonObject): { data: T } | { reason: string } {
  if (!schema) return { data: data as T };
  const result = schema["~standard"].validate(data);
  if (result instanceof Promise) throw new TypeError("Expected a synchronous schema, got one that returns a promise.");
  if (result.issues) return { reason: result.issues.slice(0, 5).map(describeIssue).join("; ") };
  return { data: withUnknownKeys(data, result.value) as T };
}

function describeIssue({ path = [], message }: SchemaIssue): string {
  const keys = path.map((step) => String(typeof step === "object" ? step.key : step));
  return keys.length > 0 ? `${keys.join(".")}: ${message}` : message;
}

/** A newer version of the app may have written keys that this version's schema has never heard of. */
function withUnknownKeys(stored: unknown, parsed: unknown): unknown {
  if (stored === parsed) return parsed;
  if (Array.isArray(stored) && Array.isArray(parsed) && stored.length === parsed.length) {
    return parsed.map((item, index) => withUnknownKeys(stored[index], item));
  }
  if (!isObject(stored) || !isObject(parsed)) return parsed;
  const merged = { ...stored };
  for (const [key, value] of Object.entries(parsed)) setOwn(merged, key, withUnknownKeys(getOwn(stored, key), value));
  return merged;
}
