import { foldersAbove } from "@ws/repo";
import type { Scan } from "../scan/types.js";

const BIG_FOLDER_ENTRIES = 1000;

/** The outermost folders that git ignores and that hold many files, such as a build's. Git is asked only if there are that many. */
export function findBigIgnored({ sizes }: Scan, isIgnored: (path: string) => boolean): string[] {
  const totals = new Map<string, number>();
  for (const [folder, size] of sizes)
    for (const path of [...foldersAbove(folder), folder])
      if (sizes.has(path)) totals.set(path, (totals.get(path) ?? 0) + size);
  const big = new Set(
    [...totals].flatMap(([path, total]) => (total >= BIG_FOLDER_ENTRIES && isIgnored(path) ? path : [])),
  );
  return [...big].filter((path) => !foldersAbove(path).some((above) => big.has(above))).sort();
}
