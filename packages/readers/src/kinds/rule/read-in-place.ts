import { instructionNames, type Target } from "@ws/harnesses";
import { unfencedText, type Part } from "@ws/outputs";
import { LIMITS, attempt, childPath, decode, groupBy, hasOwnText } from "@ws/repo";
import { newItem, type Item, type Scan } from "../../items/item.js";
import { inFolder, instructionsId } from "./names.js";

/** A folder's instruction files as rules that stay where they are. Files with the same text give one rule. */
export function readInPlace(scan: Scan, sources: readonly Target[], folder: string): Item[] {
  const read = (name: string): Item | undefined => {
    const path = childPath(folder, name);
    const target = sources.find(({ kinds }) => kinds.rule?.reads.includes(name));
    const bytes = target && scan.disk.read(path, LIMITS.noteBytes)?.bytes;
    const body = bytes && unfencedText(decode(bytes).text);
    if (!target || !body || !hasOwnText(body)) return undefined;
    const part: Part = { type: "text", at: [], value: body };
    return newItem({
      target,
      kind: "rule",
      id: instructionsId(name),
      path,
      body: `${body}\n`,
      files: [{ path, bytes }],
      part,
    });
  };
  const isPersons = (path: string): boolean =>
    !scan.records.links.has(path) && !scan.records.parts.some(({ type, file }) => type === "text" && file === path);
  const items = instructionNames(sources)
    .filter(
      (name) =>
        scan.disk.exists(childPath(folder, name)) &&
        isPersons(childPath(folder, name)) &&
        scan.wants(childPath(folder, name)),
    )
    .flatMap((name) => attempt(scan.diagnostics, childPath(folder, name), () => read(name)) ?? []);
  return [...groupBy(items, ({ body }) => body).values()].flatMap((same) =>
    same.map((item) => inFolder({ ...item, id: same[0].id }, folder)),
  );
}
