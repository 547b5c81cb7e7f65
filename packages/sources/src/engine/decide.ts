/** One file's hash: as it was last delivered, as it is here, and as it is delivered now. Undefined where there is none. */
interface Sides {
  base: string | undefined;
  ours: string | undefined;
  theirs: string | undefined;
}

/**
 * What an update does with a file.
 * - `kept`: they have dropped it and we have edited it, so it stays.
 * - `merge`: both have changed it. `conflict`: so too, and one side has nothing to merge.
 */
export function decide({
  base,
  ours,
  theirs,
}: Sides): "none" | "added" | "replaced" | "removed" | "kept" | "merge" | "conflict" {
  if (theirs === base || theirs === ours) return "none";
  if (theirs === undefined) return ours === base ? "removed" : "kept";
  if (ours === base) return ours === undefined ? "added" : "replaced";
  return ours === undefined || base === undefined ? "conflict" : "merge";
}

/** A file that is there keeps its readers, and follows the delivery only in whether it can be run. */
export function modeFor(executable: boolean, old: number | undefined): number | undefined {
  if (old === undefined) return executable ? 0o755 : undefined;
  if (executable === ((old & 0o100) !== 0)) return old;
  return executable ? old | ((old & 0o444) >> 2) : old & ~0o111;
}
