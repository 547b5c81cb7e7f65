import {
  foldersAbove,
  formatJson,
  groupBy,
  hashData,
  isMap,
  mapValues,
  pick,
  sortedByKey,
  type Fields,
} from "@ws/repo";
import { looseParts, sameContent, type Entry } from "../scan/entry.js";
import { parseState, parseVersioned, type State } from "./state.js";

// The committed baseline, laid out so that git merges two branches' changes, and a formatter finds nothing to do.

const BASELINE_VERSION = 2;

function storeEntry(entry: Entry): Fields {
  const { hash, link, parts, partial, overrulesLog, chunks } = entry;
  const regions = looseParts(entry);
  // Two branches that each change one piece would both change the hash of the whole.
  if (chunks) return { chunks, link, overrulesLog };
  if (regions) return { link, overrulesLog, regions: sortedByKey(Object.entries(regions)) };
  const isPlain = parts && Object.keys(parts).join() === "frontmatter,text";
  return { hash, link, overrulesLog, partial, parts: isPlain ? `${parts.frontmatter} ${parts.text}` : parts };
}

function readEntry(stored: unknown): unknown {
  if (!isMap(stored)) return stored;
  const { hash, link, partial, overrulesLog, chunks, regions, parts, to } = stored;
  // Anyone can write this file, so what only the seal may say is not taken from it.
  const marks = pick({ link, overrulesLog, partial, to }, (_key, value) => value !== undefined);
  if (Array.isArray(chunks)) return { ...marks, hash: hashData(chunks), chunks, byPieces: true };
  if (isMap(regions)) return { ...marks, hash: hashData(regions), parts: regions, byPieces: true };
  const [frontmatter, text] = typeof parts === "string" ? parts.split(" ") : [];
  return { ...marks, hash, ...(parts !== undefined && { parts: text ? { frontmatter, text } : parts }) };
}

/** The entries that a link to a folder gives, under its own name, for those in that folder. */
function seenThrough(path: string, to: string, entries: Iterable<[string, Entry]>): [string, Entry][] {
  return [...entries].flatMap(([real, entry]) =>
    real.startsWith(`${to}/`) ? [[path + real.slice(to.length), entry] as [string, Entry]] : [],
  );
}

const folderLinksOf = (entries: ReadonlyMap<string, Entry>): [string, Entry & { to: string }][] =>
  [...entries].filter((pair): pair is [string, Entry & { to: string }] => typeof pair[1].to === "string");

/** What lies behind a link to a folder is left out, as long as it is just what that folder's own entries say. */
export function formatBaseline({ settings, entries }: State, unit?: string): string {
  const links = folderLinksOf(entries);
  const linkPaths = new Set(links.map(([path]) => path));
  const outerLinkOf = (path: string): string => foldersAbove(path).find((folder) => linkPaths.has(folder)) ?? "";
  const byLink = groupBy(entries, ([path]) => outerLinkOf(path));
  const direct = byLink.get("") ?? [];
  const folded = new Set(
    links.flatMap(([path, { to }]) => {
      const expected = seenThrough(path, to, direct);
      const isMirrorImage =
        expected.length === (byLink.get(path)?.length ?? 0) &&
        expected.every(([name, entry]) => sameContent(entries.get(name), entry));
      return isMirrorImage && outerLinkOf(path) === "" ? path : [];
    }),
  );
  const roots = [...entries]
    .filter(([path]) => !folded.has(outerLinkOf(path)))
    .map(([path, entry]): [string, Fields] => [
      path,
      { ...storeEntry(entry), to: folded.has(path) ? entry.to : undefined },
    ]);
  const data = { version: BASELINE_VERSION, settings, roots: sortedByKey(roots) };
  return formatJson(data, { unit, isSpaced: (key) => key === "chunks" || key === "regions" });
}

/** Reads either version. Throws as `parseState` does. */
export function parseBaseline(bytes: Buffer): State {
  const data = parseVersioned(bytes, BASELINE_VERSION);
  const state = parseState({ ...data, roots: isMap(data.roots) ? mapValues(data.roots, readEntry) : data.roots });
  const listed = [...state.entries];
  const behind = folderLinksOf(state.entries).flatMap(([path, { to }]) => seenThrough(path, to, listed));
  return { ...state, entries: new Map([...behind, ...listed]) };
}
