import { decodeLeniently, isMap, isPlainPath, isSha256 } from "@ws/repo";
import { NO_CONTENT, type Entry } from "../scan/entry.js";
import { completeSettings, type RootSettings } from "../settings.js";

const SEAL_VERSION = 1;

/** One accepted state of a workspace. */
export interface State {
  settings: RootSettings;
  entries: Map<string, Entry>;
}

export class NewerVersion extends Error {}

/** The readers below throw a plain error with the reason; the caller knows which file it was. */
export function parseVersioned(bytes: Buffer, newest = SEAL_VERSION): Record<string, unknown> {
  let data: unknown;
  try {
    data = JSON.parse(decodeLeniently(bytes));
  } catch (cause) {
    throw new Error("it is not valid JSON", { cause });
  }
  if (!isMap(data) || typeof data.version !== "number" || data.version < 1) throw new Error("it has no version");
  if (data.version > newest) throw new NewerVersion();
  return data;
}

export function parseSettings(value: unknown): RootSettings {
  const isGlobs = (list: unknown): list is string[] =>
    Array.isArray(list) && list.every((glob) => typeof glob === "string");
  if (isMap(value)) {
    const { include, exclude, unfenced } = value;
    if (isGlobs(include) && isGlobs(exclude) && (unfenced === "report" || unfenced === "ignore")) {
      return completeSettings({ include, exclude, unfenced });
    }
  }
  throw new Error("its settings are malformed");
}

const MARKERS: readonly unknown[] = Object.values(NO_CONTENT);

export function parseEntry(path: string, value: unknown): Entry {
  const isValid =
    isPlainPath(path) &&
    isMap(value) &&
    (isSha256(value.hash) || MARKERS.includes(value.hash)) &&
    (value.link === undefined || typeof value.link === "string") &&
    (value.parts === undefined || isMap(value.parts));
  if (!isValid) throw new Error(`its entry for ${JSON.stringify(path.slice(0, 200))} is malformed`);
  return value as unknown as Entry;
}

export function parseState(data: Record<string, unknown>): State {
  const { roots } = data;
  if (!isMap(roots)) throw new Error("it has no list of roots");
  const entries = new Map<string, Entry>();
  for (const path of Object.keys(roots)) entries.set(path, parseEntry(path, roots[path]));
  return { settings: parseSettings(data.settings), entries };
}

function formatEntry({
  hash,
  link,
  parts,
  prose,
  chunks,
  byPieces,
  to,
  partial,
  overrulesLog,
  local,
  foreign,
  foreignData,
  owned,
}: Entry): string {
  return JSON.stringify({
    hash,
    link,
    parts,
    prose,
    chunks,
    byPieces,
    to,
    partial,
    overrulesLog,
    local,
    foreign,
    foreignData,
    owned,
  });
}

export function sameEntry(a: Entry | undefined, b: Entry | undefined): boolean {
  if (a === undefined || b === undefined) return a === b;
  return (
    a.hash === b.hash &&
    a.link === b.link &&
    a.partial === b.partial &&
    a.overrulesLog === b.overrulesLog &&
    a.local === b.local &&
    a.foreign === b.foreign &&
    a.foreignData === b.foreignData &&
    a.owned === b.owned &&
    (a.parts === b.parts || JSON.stringify(a.parts) === JSON.stringify(b.parts))
  );
}

/** The seal's text. */
export function formatState(state: State, extra: Record<string, unknown> = {}): string {
  const head = Object.entries({ version: SEAL_VERSION, settings: state.settings, ...extra });
  const lines = [...state.entries.keys()]
    .sort()
    .map((path) => `    ${JSON.stringify(path)}: ${formatEntry(state.entries.get(path) as Entry)}`);
  const roots = lines.length === 0 ? "{}" : `{\n${lines.join(",\n")}\n  }`;
  return `{\n${head.map(([key, value]) => `  "${key}": ${JSON.stringify(value)},\n`).join("")}  "roots": ${roots}\n}\n`;
}
