import type { Kind, View } from "@ws/harnesses";
import type { HarnessLoads } from "../surveys.js";

/** One difference that a change makes to one harness. */
export interface LoadChange {
  /** A harness's id, or `ws` for the baseline. */
  target: string;
  kind: Kind | "setting" | "start-text" | "baseline";
  name: string;
  path: string;
  change: "gained" | "lost" | "changed" | "rejected";
  /** The harness may do more than before, or runs code that it did not run. */
  widens: boolean;
  /** As a sentence. Secrets are hidden. */
  message: string;
}

/** Own words and text from the repository's files, in turn. The first is ws's own. */
export type Words = string[];

/** What follows a harness's name. `{s}` ends a verb, and `{has}` stands for one. */
export function says(own: TemplateStringsArray, ...foreign: (string | Words)[]): Words {
  return foreign.reduce<Words>(
    (words, value, index) =>
      joinWords([words, typeof value === "string" ? ["", value, ""] : value, [own[index + 1] ?? ""]]),
    [own[0] ?? ""],
  );
}

export function joinWords(all: readonly Words[], separator = ""): Words {
  return all.reduce<Words>(
    (words, [first = "", ...rest], index) => [
      ...words.slice(0, -1),
      (words.at(-1) ?? "") + (index > 0 ? separator : "") + first,
      ...rest,
    ],
    [""],
  );
}

export interface Row extends Pick<LoadChange, "kind" | "name" | "path" | "change" | "widens"> {
  words: Words;
}

/** One harness's view of one side. */
export interface Side extends HarnessLoads {
  view: View;
  modeOf: (path: string) => number;
}

/** The items of two sides by their keys. */
export function pairUp<T>(
  before: readonly T[],
  after: readonly T[],
  keyOf: (item: T) => string,
): { lost: T[]; gained: T[]; kept: [T, T][] } {
  const [old, next] = [before, after].map((items) => new Map(items.map((item) => [keyOf(item), item]))) as [
    Map<string, T>,
    Map<string, T>,
  ];
  return {
    lost: [...old].flatMap(([key, item]) => (next.has(key) ? [] : [item])),
    gained: [...next].flatMap(([key, item]) => (old.has(key) ? [] : [item])),
    kept: [...old].flatMap(([key, item]): [T, T][] => (next.has(key) ? [[item, next.get(key) as T]] : [])),
  };
}
