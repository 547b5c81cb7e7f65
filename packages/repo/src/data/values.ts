/** A map of keys to plain data, as read from YAML, JSON or TOML. */
export type Fields = Record<string, unknown>;

export function isMap(value: unknown): value is Fields {
  return typeof value === "object" && value !== null && !Array.isArray(value) && !(value instanceof Date);
}

export function isScalar(value: unknown): boolean {
  return ["string", "number", "boolean"].includes(typeof value);
}

/** Reads a key that a user chose: `constructor` must not find the prototype's. */
export function own<T>(map: Readonly<Record<string, T>> | undefined, key: string): T | undefined {
  return map && Object.hasOwn(map, key) ? map[key] : undefined;
}

export function getAt(value: unknown, path: readonly (string | number)[]): unknown {
  return path.reduce<unknown>(
    (at, key) => (typeof at === "object" && at !== null ? own(at as Fields, String(key)) : undefined),
    value,
  );
}

export function nest(path: readonly string[], value: unknown): unknown {
  return path.reduceRight((inner, key) => ({ [key]: inner }), value);
}

/** Maps merge deeply; lists and scalars replace. The keys of each side keep their order among themselves. */
export function merge(base: Fields, over: Fields): Fields {
  const overKeys = Object.keys(over);
  const slots = [...new Set([...Object.keys(base), ...overKeys])];
  let next = 0;
  return Object.fromEntries(
    slots.map((slot) => {
      if (!Object.hasOwn(over, slot)) return [slot, base[slot]];
      const key = overKeys[next++] as string;
      const [below, above] = [own(base, key), over[key]];
      return [key, isMap(below) && isMap(above) ? merge(below, above) : above];
    }),
  );
}

/** The keys of all the maps. Of two values for one key, the later stays whole. */
export function joinFields(maps: readonly Fields[]): Fields {
  return maps.reduce((all, map) => ({ ...all, ...map }), {});
}

export function pick(map: Fields, keep: (key: string, value: unknown) => boolean): Fields {
  return Object.fromEntries(Object.entries(map).filter(([key, value]) => keep(key, value)));
}

export function mapValues<T, U>(
  map: Readonly<Record<string, T>>,
  change: (value: T, key: string) => U,
): Record<string, U> {
  return Object.fromEntries(Object.entries(map).map(([key, value]) => [key, change(value, key)]));
}

export function isEmpty(map: object): boolean {
  return Object.keys(map).length === 0;
}

/** Orders by code unit, so that the result does not depend on the locale. */
export function compareText(a: string, b: string): number {
  return Number(a > b) - Number(a < b);
}

/** JSON with sorted keys: equal for equal data, however it was laid out. */
export function stableJson(value: unknown): string {
  return JSON.stringify(value, (_key, item: unknown) => {
    if (typeof item === "bigint") return String(item);
    return isMap(item) ? Object.fromEntries(Object.entries(item).sort(([a], [b]) => compareText(a, b))) : item;
  });
}

export function sameData(a: unknown, b: unknown): boolean {
  return a === b || stableJson(a) === stableJson(b);
}

export function unique<T>(items: Iterable<T>): T[] {
  return [...new Set(items)];
}

export function groupBy<T>(items: Iterable<T>, keyOf: (item: T) => string): Map<string, [T, ...T[]]> {
  const groups = new Map<string, [T, ...T[]]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

/** A boolean, also as people type it: `yes`, `Off`, `"true"`. */
export function readFlag(value: unknown): boolean | undefined {
  if (typeof value !== "string") return typeof value === "boolean" ? value : undefined;
  return /^(?:true|yes|on)$/i.test(value) || (/^(?:false|no|off)$/i.test(value) ? false : undefined);
}

export function listOf(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}

/** The last of the items that share a key, in the place of the first. */
export function uniqueBy<T>(items: Iterable<T>, keyOf: (item: T) => string): T[] {
  return [...new Map(Array.from(items, (item) => [keyOf(item), item])).values()];
}

/** Whether `value` holds every key of `expected`, at any depth. Flags count however they are spelt. */
export function saysAll(value: unknown, expected: unknown): boolean {
  if (!isMap(expected)) return (readFlag(value) ?? value) === expected;
  return isMap(value) && Object.entries(expected).every(([key, inner]) => saysAll(own(value, key), inner));
}

/** `work`, done once for each key. */
export function remembered<T>(work: (key: string) => T): (key: string) => T {
  const known = new Map<string, T>();
  return (key) => {
    const found = known.get(key);
    if (found !== undefined || known.has(key)) return found as T;
    const made = work(key);
    known.set(key, made);
    return made;
  };
}

/** `work`, done on first use. */
export function once<T>(work: () => T): () => T {
  let known: [T] | undefined;
  return () => (known ??= [work()])[0];
}

/** `value` with every string in it changed. `key` is the nearest key above the string. */
export function mapTexts<T>(value: T, change: (text: string, key: string) => string, key = ""): T {
  if (Array.isArray(value)) return value.map((item: unknown) => mapTexts(item, change, key)) as T;
  if (isMap(value)) return mapValues(value, (item, name) => mapTexts(item, change, name)) as T;
  return typeof value === "string" ? (change(value, key) as T) : value;
}
