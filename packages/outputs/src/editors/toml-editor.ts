import {
  RenderError,
  finding,
  getAt,
  isMap,
  lineEndOf,
  listOf,
  sameData,
  splice,
  withLineEnd,
  type Fields,
} from "@ws/repo";
import type { Scaffold } from "../record/types.js";
import { withBatches, withSplices } from "./batch.js";
import { appendBlock, removeBlock } from "./blocks.js";
import type { Editor, FoundPart, Part } from "./editor.js";
import { listItem, type GroupedEntry } from "./grouped-entry.js";
import { openTomlBatch } from "./toml-batch.js";
import { entriesOf, groupRanges, withoutEntry } from "./toml-hooks.js";
import { rangesAt, readToml, type Range, type TomlFile } from "./toml-read.js";
import { emitListTable, emitStatement } from "./toml-write.js";

/** A plain key must stand above every table, and below a line that names the file's schema. */
function prependKey(text: string, line: string): string {
  const directive = /^#:schema.*\n/.exec(text)?.[0];
  const block = withLineEnd(text === "" || directive ? line : `${line}\n`, lineEndOf(text));
  return splice(text, directive?.length ?? 0, directive?.length ?? 0, block);
}

/** Owns whole tables, such as `[mcp_servers.name]`, with their sub-tables, and plain keys at the top. */
export function tomlEditor(original: string, scaffold: Scaffold): Editor {
  let file = readToml(original);

  function set(next: string, at: string[], expected: unknown): void {
    let parsed: TomlFile | undefined;
    try {
      parsed = readToml(next);
    } catch {
      // Reported below: the position would be one in a text that the person never sees.
    }
    if (!parsed || !sameData(getAt(parsed.data, at), expected)) {
      throw new RenderError(finding("cannot-edit.inline-toml", { key: at.join(".") }));
    }
    file = parsed;
  }

  const cut = (pieces: Range[]): string =>
    pieces.reduceRight((rest, [start, end]) => removeBlock(rest, start, end), file.text);

  const commentsIn = (pieces: Range[]): string[] =>
    pieces.flatMap(([start, end]) =>
      file.layout.comments.flatMap(({ offset, text: comment }) => (offset >= start && offset < end ? comment : [])),
    );

  function findHooks(at: string[]): FoundPart[] {
    const groups = groupRanges(file.layout, file.text, at);
    return listOf(getAt(file.data, at) ?? []).flatMap((item, index) => {
      const comments = commentsIn([groups[index] ?? [0, 0]]);
      return entriesOf(item).map((value) => ({ type: "hook", at, value, comments }));
    });
  }

  function addHook({ at, value }: Part): void {
    const item = listItem(value as GroupedEntry);
    set(appendBlock(file.text, emitListTable(at, item), scaffold), at, [...listOf(getAt(file.data, at) ?? []), item]);
  }

  function removeHook({ at, value }: Part): void {
    const items = listOf(getAt(file.data, at)) as Fields[];
    const index = items.findLastIndex((item) => entriesOf(item).some((entry) => sameData(entry, value)));
    const [start, end] = groupRanges(file.layout, file.text, at)[index] ?? [0, 0];
    const rest = withoutEntry(items[index] ?? {}, value as GroupedEntry);
    const expected = items.toSpliced(index, 1, ...(rest ? [rest] : []));
    const table = rest && withLineEnd(emitListTable(at, rest), lineEndOf(file.text));
    set(
      table ? splice(file.text, start, end, table) : cut([[start, end]]),
      at,
      expected.length > 0 ? expected : undefined,
    );
  }

  const editor: Editor = {
    text: () => file.text,
    find(type, at) {
      if (type === "hook") return findHooks(at);
      const value = getAt(file.data, at);
      return value === undefined ? [] : [{ type, at, value, comments: commentsIn(rangesAt(file, at)) }];
    },
    add: (part) =>
      part.type === "hook"
        ? addHook(part)
        : set(
            isMap(part.value)
              ? appendBlock(file.text, emitStatement(part), scaffold)
              : prependKey(file.text, emitStatement(part)),
            part.at,
            part.value,
          ),
    replace(old, next) {
      if (old.type === "hook") {
        removeHook(old);
        return addHook(next);
      }
      const [first = [0, 0], ...others] = rangesAt(file, old.at);
      set(
        splice(cut(others), first[0], first[1], withLineEnd(emitStatement(next), lineEndOf(file.text))),
        next.at,
        next.value,
      );
    },
    remove: (part) => (part.type === "hook" ? removeHook(part) : set(cut(rangesAt(file, part.at)), part.at, undefined)),
    isVacant: () => file.text === "",
  };
  return withBatches(editor, {
    open: (type, holder) => openTomlBatch(file, type, holder),
    apply(splices) {
      file = readToml(withSplices(file.text, splices));
    },
  });
}
