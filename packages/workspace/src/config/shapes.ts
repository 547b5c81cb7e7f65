// The building blocks of `ws.yaml`'s definition. They stand in for zod, which the start-up hook has no time to load.
import { TEXT_SCHEMA, closedMapSchema, listSchema } from "@ws/overrides-render/internal";
import { didYouMean, isMap, mapValues, readFlag, show, splitList, type Fields, type Severity } from "@ws/repo";

/** Where a value stands in the file, and who hears of its faults. */
export interface Spot {
  path: readonly string[];
  report(severity: Severity, code: string, message: string, path: readonly string[]): void;
}

/** One form of value, for the compiler, for editors and for the reader. */
export interface Shape<T> {
  /** In TypeScript, or the settings of a section. */
  type: string | Settings;
  /** In JSON Schema. It describes the usual spellings; `read` may take more. */
  schema: Fields;
  /** Ends the sentence "It must be …". */
  expected: string;
  /** Gives undefined for a value of another form. */
  read(value: unknown, spot: Spot): T | undefined;
  /** Stands in for a value that is absent or faulty. Without one, the key stays out of the result. */
  fallback?: () => T;
}

export type WithFallback<T> = Shape<T> & { fallback: () => T };

export interface Setting<T> extends Shape<T> {
  /** Editors show it, in `ws.yaml` and on the type. */
  about: string;
  /** The error for a file that lacks the key. */
  whenMissing?: string;
}

export type Settings = Record<string, Setting<unknown>>;

type ValueOf<S extends Shape<unknown>> = NonNullable<ReturnType<S["read"]>>;
type KeysWithFallback<S extends Settings> = { [K in keyof S]: S[K] extends WithFallback<unknown> ? K : never }[keyof S];
type ValuesOf<S extends Settings> = { [K in KeysWithFallback<S>]: ValueOf<S[K]> } & { [K in keyof S]?: ValueOf<S[K]> };

const below = (spot: Spot, key: string): Spot => ({ ...spot, path: [...spot.path, key] });
const isAbsent = (value: unknown): boolean => value === undefined || value === null;

function readValue<T>(shape: Shape<T>, value: unknown, spot: Spot): T | undefined {
  if (isAbsent(value)) return shape.fallback?.();
  const result = shape.read(value, spot);
  if (result !== undefined) return result;
  const message = `"${spot.path.join(".")}" must be ${shape.expected}, not ${show(value)}.`;
  spot.report("error", "wrong-shape", message, spot.path);
  return shape.fallback?.();
}

export const text: Shape<string> = {
  type: "string",
  schema: TEXT_SCHEMA,
  expected: "text",
  read: (value) => (typeof value === "string" ? value : undefined),
};

export const flag: Shape<boolean> = {
  type: "boolean",
  schema: { type: "boolean" },
  expected: "true or false",
  read: readFlag,
};

export function readList(value: unknown): string[] | undefined {
  if (typeof value === "string") return splitList(value);
  return Array.isArray(value) && value.every((item) => typeof item === "string") ? value : undefined;
}

export function list(expected: string, read: (value: unknown) => string[] | undefined = readList): Shape<string[]> {
  return { type: "string[]", schema: listSchema(), expected, read };
}

export function matching(pattern: RegExp, expected: string): Shape<string> {
  const read = (value: unknown): string | undefined => pattern.exec(typeof value === "string" ? value : "")?.[0];
  return { type: "string", schema: { ...TEXT_SCHEMA, pattern: pattern.source }, expected, read };
}

export function oneOf<const T extends string>(...choices: T[]): Shape<T> {
  const quoted = choices.map((choice) => `"${choice}"`);
  return {
    type: quoted.join(" | "),
    schema: { enum: choices },
    expected: quoted.join(" or "),
    read: (value) => choices.find((choice) => choice === String(value).toLowerCase()),
  };
}

export function withDefault<T extends string | boolean>(shape: Shape<T>, value: NoInfer<T>): WithFallback<T> {
  return { ...shape, schema: { ...shape.schema, default: value }, fallback: () => value };
}

/** A map whose keys a person chooses. `keys` is their schema. */
export function mapOf<T>(values: WithFallback<T>, keys?: Fields): Shape<Record<string, T>> {
  const readEntries = (map: Fields, spot: Spot): Record<string, T> =>
    mapValues(map, (value, key) => readValue(values, value, below(spot, key)) ?? values.fallback());
  return {
    type: `Record<string, ${String(values.type)}>`,
    schema: { type: "object", ...(keys && { propertyNames: keys }), additionalProperties: values.schema },
    expected: "a map",
    read: (value, spot) => (isMap(value) ? readEntries(value, spot) : undefined),
  };
}

/** The entries of `map` under the `known` spelling of their keys. */
function knownEntries(map: Fields, known: readonly string[], { path, report }: Spot): Fields {
  const fields: Fields = {};
  for (const [key, item] of Object.entries(map)) {
    const name = known.find((candidate) => candidate.toLowerCase() === key.toLowerCase());
    const at = [...path, key];
    if (name && name in fields) report("error", "wrong-shape", `"${name}" is given twice. Keep one.`, at);
    else if (name) fields[name] = item;
    else report("warning", "unknown-key", `ws does not know the setting "${key}".${didYouMean(key, known)}`, at);
  }
  return fields;
}

/** A map with these keys, in any case of letters. */
export function section<S extends Settings>(settings: S): WithFallback<ValuesOf<S>> {
  const keys = Object.keys(settings);
  const collect = (valueOf: (setting: Setting<unknown>, key: string) => unknown): ValuesOf<S> =>
    Object.fromEntries(
      Object.entries(mapValues(settings, valueOf)).filter(([, value]) => value !== undefined),
    ) as ValuesOf<S>;
  return {
    type: settings,
    schema: closedMapSchema(
      mapValues(settings, ({ about, schema }) => ({ description: about, ...schema })),
      keys.filter((key) => settings[key]?.whenMissing),
    ),
    expected: "a map",
    fallback: () => collect(({ fallback }) => fallback?.()),
    read(value, spot) {
      if (!isMap(value)) return undefined;
      const given = knownEntries(value, keys, spot);
      return collect((setting, key) => {
        if (setting.whenMissing && isAbsent(given[key]))
          spot.report("error", "missing-field", setting.whenMissing, spot.path);
        return readValue(setting, given[key], below(spot, key));
      });
    },
  };
}
