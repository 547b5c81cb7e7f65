import { findKeyOffset, readYaml } from "@ws/overrides-render/internal";
import {
  CONFIG_FILE,
  conflictError,
  didYouMean,
  findConflict,
  finding,
  isMap,
  mapValues,
  own,
  pick,
  placed,
  positionAt,
  show,
  toDiagnostic,
  toLf,
  type Diagnostic,
  type Fields,
  type Place,
} from "@ws/repo";
import * as z from "zod/mini";
import { CONFIG, type Config } from "./definition.js";
import { ABOUT } from "./values.js";

export type { Config };

type Report = (found: Diagnostic, path: readonly string[]) => void;

export function defaultConfig(): Config {
  return CONFIG.parse({});
}

export function placeInConfig(text: string, path: readonly (string | number)[]): Place {
  return { file: CONFIG_FILE, ...positionAt(text, findKeyOffset(text, path) ?? 0) };
}

/** The entries of `map` under the `known` spelling of their keys, which count in any case of letters. */
function knownEntries(map: Fields, known: readonly string[], path: readonly string[], report: Report): Fields {
  const fields: Fields = {};
  for (const [key, value] of Object.entries(map)) {
    const name = known.find((candidate) => candidate.toLowerCase() === key.toLowerCase());
    if (name && name in fields) report(finding("wrong-shape.setting-twice", { key: name }), [...path, key]);
    else if (name) fields[name] = value;
    else report(finding("unknown-key.setting", { key, hint: didYouMean(key, known) }), [...path, key]);
  }
  return fields;
}

const REQUIRED = { targets: "missing-field.targets", name: "missing-field.name" } as const;

/** `value` without the settings in it that are empty or faulty. Each fault is reported at the smallest setting. */
function withoutFaults(schema: z.core.$ZodType, value: unknown, path: readonly string[], report: Report): unknown {
  if (value === null || value === undefined) return undefined;
  const { def } = schema._zod;
  const inner = ("innerType" in def ? (def.innerType as z.core.$ZodTypes) : (schema as z.core.$ZodTypes))._zod.def;
  if (isMap(value) && inner.type === "record" && ABOUT.get(inner.valueType)?.expected)
    return mapValues(value, (item, key) => withoutFaults(inner.valueType, item, [...path, key], report));
  if (isMap(value) && inner.type === "object") {
    const given = knownEntries(value, Object.keys(inner.shape), path, report);
    const sound = mapValues(inner.shape, (setting, key) => {
      const missing = own(REQUIRED, key);
      if (missing && (given[key] ?? undefined) === undefined) report(finding(missing), path);
      return withoutFaults(setting, given[key], [...path, key], report);
    });
    return pick(sound, (key) => sound[key] !== undefined);
  }
  if (z.safeParse(schema, value).success) return value;
  const expected = ABOUT.get(schema)?.expected ?? "a map";
  report(finding("wrong-shape.setting", { key: path.join("."), expected, written: show(value) }), path);
  return undefined;
}

/** A bad value takes its default. The names of targets stay as written; planning checks them. */
export function parseConfig(text: string): { config: Config; diagnostics: Diagnostic[] } {
  const conflict = findConflict(text);
  if (conflict !== undefined)
    return { config: defaultConfig(), diagnostics: [toDiagnostic(conflictError(text, conflict), CONFIG_FILE)] };
  const parsed = readYaml(toLf(text), { file: CONFIG_FILE });
  const { diagnostics } = parsed;
  if (!parsed.ok) return { config: defaultConfig(), diagnostics };
  const report: Report = (found, path) => void diagnostics.push(placed(found, placeInConfig(text, path)));
  return { config: CONFIG.parse(withoutFaults(CONFIG, parsed.data, [], report)), diagnostics };
}
