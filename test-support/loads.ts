import { findLoads } from "@ws/loads";
import { read } from "./scratch.js";

/** How often `word` stands in the instructions that a harness gets, at the start or on demand. */
export function timesLoaded(root: string, target: string, word: string, at = "."): number {
  const { loads } = findLoads(root, { at, only: [target] });
  const texts = loads.filter(({ kind }) => kind === "rule").map(({ path }) => read(root, path));
  return texts.join("\n").split(word).length - 1;
}
