import {
  RenderError,
  finding,
  lineEndOf,
  parseRegions,
  splice,
  textAround,
  toLf,
  trimLines,
  withLineEnd,
  type Region,
} from "@ws/repo";
import type { Scaffold } from "../record/types.js";
import { appendBlock, removeBlock } from "./blocks.js";
import type { Editor, Part } from "./editor.js";

function regionsById(text: string): Map<string, Region> {
  const parsed = parseRegions(text);
  if (!parsed.ok)
    throw new RenderError(finding("broken-fence.unpaired", { reason: parsed.reason }, { line: parsed.line }));
  return new Map(parsed.regions.filter(({ family }) => family === "WS").map((region) => [region.id, region]));
}

/** What people wrote: the text outside ws's regions, or outside those named. */
export function unfencedText(text: string, ids?: ReadonlySet<string>): string {
  const regions = [...regionsById(text).values()].filter(({ id }) => ids?.has(id) ?? true);
  return textAround(text, regions)
    .map((gap) => trimLines(toLf(gap)))
    .filter(Boolean)
    .join("\n\n");
}

export function markdownEditor(original: string, scaffold: Scaffold): Editor {
  let text = original;
  let parsed: Map<string, Region> | undefined = regionsById(text);
  const regions = (): Map<string, Region> => (parsed ??= regionsById(text));
  const set = (next: string): void => {
    text = next;
    parsed = undefined;
  };
  const regionOf = ({ at: [id = ""] }: Part): Region => regions().get(id) as Region;

  return {
    text: () => text,
    find(type, at) {
      const region = regions().get(at[0] ?? "");
      const value =
        type === "text" ? unfencedText(text) : region && toLf(text.slice(region.start, region.end)).replace(/\n$/, "");
      return value ? [{ type, at, value }] : [];
    },
    add: ({ value }) => set(appendBlock(text, `${String(value)}\n`, scaffold)),
    replace(old, { value }) {
      const { start, end } = regionOf(old);
      set(splice(text, start, end, withLineEnd(`${String(value)}\n`, lineEndOf(text))));
    },
    remove(part) {
      if (part.type === "text") {
        Object.assign(scaffold, { created: true, noFinalNewline: undefined });
        return set([...regions().values()].map(({ start, end }) => text.slice(start, end)).join(lineEndOf(text)));
      }
      const { start, end } = regionOf(part);
      set(removeBlock(text, start, end));
    },
    isVacant: () => text === "",
  };
}
