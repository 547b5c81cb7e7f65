// `ws publish` adds its entries to the settings file that a template ships, right beside the admin's lines.
// Those edits touch as lines but not as keys.

const CONFLICT = Symbol("conflict");
const MAX_DEPTH = 64;
/** Lists whose meaning lies in their order. */
const ORDERED_KEY = /^(args|command)$/;

/** Whether parsing and printing `text` changes only white space: no comment, repeated key or rounded number. */
export function isPlainJson(text: string): boolean {
  try {
    return JSON.stringify(JSON.parse(text)) === text.replace(/("[^"\\]*(?:\\.[^"\\]*)*")|[ \t\r\n]+/g, "$1");
  } catch {
    return false;
  }
}

/** Merges by key, with the indentation of `ours`. Undefined on a conflict. */
export function mergeJson(ours: string, base: string, theirs: string): string | undefined {
  if (![ours, base, theirs].every(isPlainJson)) return undefined;
  const merged = mergeValues(JSON.parse(ours), JSON.parse(base), JSON.parse(theirs), []);
  return merged === CONFLICT ? undefined : `${JSON.stringify(merged, null, /^[ \t]+/m.exec(ours)?.[0] ?? 2)}\n`;
}

/** `ours` with the other side's removals and additions. Undefined when both may have rewritten the same item. */
export function mergeSets(ours: string[], base: string[], theirs: string[]): string[] | undefined {
  const [inOurs, inBase, inTheirs] = [new Set(ours), new Set(base), new Set(theirs)];
  if (base.some((item) => !inOurs.has(item) && !inTheirs.has(item))) return undefined;
  return [
    ...ours.filter((item) => inTheirs.has(item) || !inBase.has(item)),
    ...theirs.filter((item) => !inOurs.has(item) && !inBase.has(item)),
  ];
}

function mergeValues(ours: unknown, base: unknown, theirs: unknown, keys: string[]): unknown {
  const [mine, old, next] = [ours, base, theirs].map((value) => JSON.stringify(value));
  if (mine === next || next === old) return ours;
  if (mine === old) return theirs;
  if (keys.length >= MAX_DEPTH) return CONFLICT;

  const baseList = base ?? [];
  if (Array.isArray(ours) && Array.isArray(baseList) && Array.isArray(theirs)) {
    if (ORDERED_KEY.test(keys.at(-1) ?? "")) return CONFLICT;
    const items = (list: unknown[]): string[] => list.map((item) => JSON.stringify(item));
    return mergeSets(items(ours), items(baseList), items(theirs))?.map((item): unknown => JSON.parse(item)) ?? CONFLICT;
  }

  const [a, o, b] = [ours, base ?? {}, theirs].map(toMap);
  if (!a || !o || !b) return CONFLICT;
  const entries = [...new Set([...a.keys(), ...b.keys()])].map(
    (key) => [key, mergeValues(a.get(key), o.get(key), b.get(key), [...keys, key])] as const,
  );
  return entries.some(([, value]) => value === CONFLICT) ? CONFLICT : Object.fromEntries(entries);
}

function toMap(value: unknown): Map<string, unknown> | undefined {
  return typeof value === "object" && value && !Array.isArray(value) ? new Map(Object.entries(value)) : undefined;
}
