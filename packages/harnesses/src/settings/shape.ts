// What a harness accepts in its settings. The status hook reads this too, so it does without zod.
import { isMap, isScalar, own, type Fields } from "@ws/repo";

export type Key = string | number;

/** A value that a harness does not accept. */
export interface Misfit {
  at: Key[];
  /** Completes a sentence that starts with the key. It never repeats the value, which may be a secret. */
  problem: string;
  /** The entry that the harness drops for it. Absent: the file's own cost applies. */
  entry?: Key[];
}

type Check = (value: unknown, at: Key[]) => Misfit[];

/** Each key is a list of names that share a shape. A closing `!` makes one required, and `*` stands for all others. */
export interface MapShape {
  readonly [names: string]: Shape;
}

/** Text lists the names in `TYPES`, and literals behind `=`, with `|` between them. A list holds its items' shape. */
export type Shape = string | readonly [Shape] | MapShape | Check;

const isNumber = (value: unknown): boolean => typeof value === "number" || typeof value === "bigint";
const isInteger = (value: unknown): boolean => isNumber(value) && Number.isInteger(Number(value));

const TYPES: Record<string, [words: string, fits: (value: unknown) => boolean]> = {
  any: ["anything", () => true],
  null: ["null", (value) => value === null],
  string: ["a string", (value) => typeof value === "string"],
  word: ["a string that is not empty", (value) => typeof value === "string" && value !== ""],
  boolean: ["true or false", (value) => typeof value === "boolean"],
  false: ["false", (value) => value === false],
  number: ["a number", isNumber],
  integer: ["a whole number", isInteger],
  positive: ["a number above 0", (value) => isNumber(value) && Number(value) > 0],
  share: ["a number from 0 to 1", (value) => isNumber(value) && Number(value) >= 0 && Number(value) <= 1],
  count: ["a whole number above 0", (value) => isInteger(value) && Number(value) > 0],
  list: ["a list", Array.isArray],
  map: ["an object", isMap],
  // These two may stand in quotes, or come from a variable.
  flag: ["true or false", (value) => isScalar(value) && /^(?:true|false)$|\$/i.test(String(value))],
  amount: ["a number", (value) => isScalar(value) && /^\s*-?[\d.e+]+\s*$|\$/.test(String(value))],
};

function misfitsOfType(types: string, value: unknown, at: Key[]): Misfit[] {
  const options = types.split("|");
  if (options.some((type) => TYPES[type]?.[1](value) ?? value === type.slice(1))) return [];
  const words = options.map((type) => TYPES[type]?.[0] ?? `"${type.slice(1)}"`);
  return [{ at, problem: `must be ${words.length > 2 ? `one of ${words.join(", ")}` : words.join(" or ")}` }];
}

function misfitsOfMap(shape: MapShape, value: Fields, at: Key[]): Misfit[] {
  const known = Object.entries(shape).flatMap(([names, inner]) =>
    names.split(" ").map((name) => [name, inner] as const),
  );
  const byName = new Map(known.map(([name, inner]) => [name.replace(/!$/, ""), inner]));
  const lacking = known
    .flatMap(([name]) => (name.endsWith("!") ? name.slice(0, -1) : []))
    .find((name) => !(name in value));
  return [
    ...(lacking === undefined ? [] : [{ at, problem: `needs "${lacking}"` }]),
    ...Object.entries(value).flatMap(([key, inner]) =>
      misfitsOf(byName.get(key) ?? byName.get("*") ?? "any", inner, [...at, key]),
    ),
  ];
}

const isListShape = (shape: Shape): shape is readonly [Shape] => Array.isArray(shape);

export function misfitsOf(shape: Shape, value: unknown, at: Key[] = []): Misfit[] {
  if (typeof shape === "function") return shape(value, at);
  if (typeof shape === "string") return misfitsOfType(shape, value, at);
  if (!isListShape(shape)) return isMap(value) ? misfitsOfMap(shape, value, at) : misfitsOfType("map", value, at);
  if (!Array.isArray(value)) return misfitsOfType("list", value, at);
  return value.flatMap((item, index) => misfitsOf(shape[0], item, [...at, index]));
}

/** A fault in it costs this entry alone. */
export function entry(shape: Shape): Check {
  return (value, at) => misfitsOf(shape, value, at).map((misfit) => ({ entry: at, ...misfit }));
}

/** One of `types`, or else a list or an object of that shape. */
export function either(types: string, shape: MapShape | readonly [Shape]): Check {
  return (value, at) => {
    const [type, isOfIt] = isListShape(shape) ? ["list", Array.isArray(value)] : ["map", isMap(value)];
    return misfitsOf(isOfIt ? shape : `${types}|${type}`, value, at);
  };
}

/** An object whose shape depends on what it holds. */
export function depending(choose: (value: Fields) => Shape): Check {
  return (value, at) => misfitsOf(isMap(value) ? choose(value) : "map", value, at);
}

/** An object whose `type` says which of `shapes` it has besides `common`. */
export function byType(shapes: Record<string, MapShape>, common: MapShape = {}): Check {
  const types = Object.keys(shapes).map((type) => `=${type}`);
  return depending(({ type }) => ({ "type!": types.join("|"), ...common, ...own(shapes, String(type)) }));
}

export function refused(problem: string): Check {
  return (_value, at) => [{ at, problem }];
}

/** The same shape for each of these names, which are too many for one line. */
export function allOf(shape: Shape, names: string): MapShape {
  return { [names.trim().split(/\s+/).join(" ")]: shape };
}
