import { getAt, isMap, lineEndOf, listOf, once, sameData, stableJson, toLf, unlessFaulty, withLineEnd } from "@ws/repo";
import type { Batch, Splice } from "./batch.js";
import type { Part } from "./editor.js";
import { listItem, type GroupedEntry } from "./grouped-entry.js";
import { entriesOf, groupRanges, withoutEntry } from "./toml-hooks.js";
import { parseToml, rangesAt, type Range, type TomlFile } from "./toml-read.js";
import { emitListTable, emitStatement } from "./toml-write.js";

/** Whether some tables, read alone, give `value`. That stands in for a parse of the whole file after the edit. */
function gives(tables: string, at: string[], value: unknown): boolean {
  // Tables that do not parse are edited one by one, which reports the fault.
  const data = unlessFaulty(() => parseToml(toLf(tables)));
  return data !== undefined && sameData(getAt(data, at), value);
}

/** What differs between the two things that are edited in batches. */
interface Holding {
  nameOf: (part: Part) => string;
  /** The part as a table, if that reads back as the part. */
  print: (part: Part) => string | undefined;
  /** The one stretch of text that holds the part and nothing else. */
  rangeOf: (part: Part) => Range | undefined;
  /** A name stands there once, and a new version takes the old one's place. */
  isKeyed: boolean;
}

function tablesOfMap(file: TomlFile, holder: string[]): Holding | undefined {
  const { text, data, layout } = file;
  const hasTable = layout.tables.some(({ path }) => sameData(path.slice(0, -1), holder));
  if (holder.length === 0 || !isMap(getAt(data, holder)) || !hasTable) return undefined;
  return {
    isKeyed: true,
    nameOf: ({ at }) => stableJson(at),
    print(part) {
      const table = isMap(part.value) ? emitStatement(part) : undefined;
      return table !== undefined && gives(table, part.at, part.value) ? table : undefined;
    },
    rangeOf({ at }) {
      const [range, ...others] = rangesAt(file, at);
      return range && others.length === 0 && gives(text.slice(...range), at, getAt(data, at)) ? range : undefined;
    },
  };
}

function listOfHooks({ text, data, layout }: TomlFile, holder: string[]): Holding | undefined {
  const [ranges, items] = [groupRanges(layout, text, holder), listOf(getAt(data, holder))];
  if (ranges.length === 0) return undefined;
  const indexes = once(
    () => new Map(items.flatMap((item, index) => entriesOf(item).map((entry) => [stableJson(entry), index]))),
  );
  return {
    isKeyed: false,
    nameOf: ({ value }) => stableJson(value),
    print({ at, value }) {
      const item = listItem(value as GroupedEntry);
      const table = emitListTable(holder, item);
      return gives(table, at, [item]) ? table : undefined;
    },
    rangeOf({ value }) {
      const index = indexes().get(stableJson(value)) ?? -1;
      const [range, item] = [ranges[index], items[index]];
      if (!range || !isMap(item) || withoutEntry(item, value as GroupedEntry)) return undefined;
      return gives(text.slice(...range), holder, [item]) ? range : undefined;
    },
  };
}

/** A block between two blank lines takes one of them along, whatever happens to its neighbours. */
function removalOf({ text, layout }: TomlFile, [start, end]: Range): Splice | undefined {
  const lineEnd = lineEndOf(text);
  const isSetOff = (start === 0 || text.endsWith(`\n${lineEnd}`, start)) && text.startsWith(lineEnd, end);
  return isSetOff && end < (layout.tables.at(-1)?.start ?? 0)
    ? { start, end: end + lineEnd.length, text: "" }
    : undefined;
}

function batchOver(file: TomlFile, { nameOf, print, rangeOf, isKeyed }: Holding): Batch {
  const lineEnd = lineEndOf(file.text);
  const splices: Splice[] = [];
  const touched = new Set<string>();

  function writing(part: Part, [start, end]: Range, gap = ""): Splice | undefined {
    const table = print(part);
    return table === undefined ? undefined : { start, end, text: gap + withLineEnd(table, lineEnd) };
  }

  function addition(part: Part): Splice | undefined {
    const isTaken = isKeyed && (touched.has(nameOf(part)) || getAt(file.data, part.at) !== undefined);
    return isTaken ? undefined : writing(part, [file.text.length, file.text.length], lineEnd);
  }

  function inPlaceOf(part: Part, edit: (range: Range) => Splice | undefined): Splice | undefined {
    const range = touched.has(nameOf(part)) ? undefined : rangeOf(part);
    return range && edit(range);
  }

  function take(edits: (Splice | undefined)[], ...parts: Part[]): boolean {
    if (!edits.every((edit) => edit !== undefined)) return false;
    splices.push(...edits);
    for (const part of parts) touched.add(nameOf(part));
    return true;
  }

  const removal = (part: Part): Splice | undefined => inPlaceOf(part, (range) => removalOf(file, range));
  return {
    add: (part) => take([addition(part)], part),
    replace: (old, next) =>
      isKeyed
        ? take([inPlaceOf(old, (range) => writing(next, range))], old)
        : take([removal(old), addition(next)], old, next),
    remove: (part) => take([removal(part)], part),
    splices: () => splices,
  };
}

/** Edits to a list of hooks, or to the tables of one map, where the file has such a table already. */
export function openTomlBatch(file: TomlFile, type: Part["type"], holder: string[]): Batch | undefined {
  const mixesLineEnds = file.text.includes("\r") && /(?<!\r)\n/.test(file.text);
  if (mixesLineEnds || !file.text.endsWith("\n")) return undefined;
  if (type !== "hook" && type !== "key") return undefined;
  const holding = (type === "hook" ? listOfHooks : tablesOfMap)(file, holder);
  return holding && batchOver(file, holding);
}
