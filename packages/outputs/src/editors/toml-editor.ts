import {
  RenderError,
  getAt,
  isMap,
  lineEndOf,
  nextLineAt,
  sameData,
  splice,
  toLf,
  withLineEnd,
  type Fields,
} from "@ws/repo";
import type { Scaffold } from "../record/manifest.js";
import { appendBlock, removeBlock } from "./blocks.js";
import type { Editor, Part } from "./editor.js";
import { parseToml, scanToml } from "./toml-read.js";
import { emitToml, emitTomlKey } from "./toml-write.js";

function statement({ at, value }: Part): string {
  const [key = ""] = at;
  if (isMap(value)) return `[${at.map(emitTomlKey).join(".")}]\n${emitToml(value)}`;
  return emitToml({ [key]: value }, typeof value === "string" ? key : undefined);
}

/** A plain key must stand above every table, and below a line that names the file's schema. */
function prependKey(text: string, line: string): string {
  const directive = /^#:schema.*\n/.exec(text)?.[0];
  const block = withLineEnd(text === "" || directive ? line : `${line}\n`, lineEndOf(text));
  return splice(text, directive?.length ?? 0, directive?.length ?? 0, block);
}

/** Owns whole tables, such as `[mcp_servers.name]`, with their sub-tables, and plain keys at the top. */
export function tomlEditor(original: string, scaffold: Scaffold): Editor {
  let text = original;
  let data = parseToml(toLf(text));
  let layout = scanToml(text);

  const ranges = (at: string[]): [number, number][] =>
    [...layout.topKeys, ...layout.tables]
      .filter(({ path }) => at.every((step, index) => path[index] === step))
      .map(({ start, end }) => [start, nextLineAt(text, end)]);

  function set(next: string, at: string[], expected: unknown): void {
    let parsed: Fields | undefined;
    try {
      parsed = parseToml(toLf(next));
    } catch {
      // Reported below: the position would be one in a text that the person never sees.
    }
    if (!parsed || !sameData(getAt(parsed, at), expected)) {
      const message = `ws cannot edit "${at.join(".")}" while it, or its parent, is written inline. Give each server a [${at.join(".")}] table.`;
      throw new RenderError("cannot-edit", message);
    }
    [text, data, layout] = [next, parsed, scanToml(next)];
  }

  const cut = (pieces: [number, number][]): string =>
    pieces.reduceRight((rest, [start, end]) => removeBlock(rest, start, end), text);

  return {
    text: () => text,
    find(type, at) {
      const value = getAt(data, at);
      const inside = ranges(at).flatMap(([start, end]) =>
        layout.comments.filter(({ offset }) => offset >= start && offset < end),
      );
      return value === undefined ? [] : [{ type, at, value, comments: inside.map((comment) => comment.text) }];
    },
    add: (part) =>
      set(
        isMap(part.value) ? appendBlock(text, statement(part), scaffold) : prependKey(text, statement(part)),
        part.at,
        part.value,
      ),
    replace(old, next) {
      const [first = [0, 0], ...others] = ranges(old.at);
      set(splice(cut(others), first[0], first[1], withLineEnd(statement(next), lineEndOf(text))), next.at, next.value);
    },
    remove: ({ at }) => set(cut(ranges(at)), at, undefined),
    isVacant: () => text === "",
  };
}
