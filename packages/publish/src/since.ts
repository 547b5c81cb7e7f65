// The gate for a pull request: what a change brings, and not what the repository had before.
import { CONFIG_FILE, groupBy, isInside, pick, stableJson, type Diagnostic } from "@ws/repo";
import type { Workspace } from "@ws/workspace";
import type { Survey } from "./survey/recall.js";

/** These arguments follow from the rest of a file or a folder, and a change in them makes no new finding. */
const INCIDENTAL = ["lost", "shown", "total", "smaller", "remedy", "size", "largest", "reason", "count"];

/** Equal for one finding before and after lines have moved. */
function identityOf({ code, file, target, detail, message }: Diagnostic): string {
  const args = detail ? pick({ ...detail.args }, (key) => !INCIDENTAL.includes(key)) : message;
  const isOfAllFiles = code === "skill-budget" || detail?.id === "instruction-budget.large";
  return stableJson([detail?.id ?? code, isOfAllFiles || file, target, args]).replace(/\[\d+\]/g, "[]");
}

/** `found` less one for each that `earlier` has too. */
export function withoutEarlier(found: readonly Diagnostic[], earlier: readonly Diagnostic[]): Diagnostic[] {
  const left = groupBy(earlier, identityOf);
  return found.filter((one) => left.get(identityOf(one))?.pop() === undefined);
}

/** A contributor without ws cannot publish, and a mirrored file is theirs to change. */
export function withDueAsNotice(
  { config: { vault, mirror } }: Workspace,
  { diagnostics, drift }: Survey,
): Diagnostic[] {
  const isMirrored = (note: string): boolean => mirror !== undefined && note !== CONFIG_FILE && !isInside(note, vault);
  const byPath = groupBy(drift, ({ path }) => path);
  return diagnostics.map((found) => {
    const isDue =
      /^(?:missing|stale|orphaned)-output$/.test(found.code) &&
      byPath.get(found.file ?? "")?.every(({ note }) => isMirrored(note));
    return isDue || found.code === "rerouted" ? { ...found, severity: "info" } : found;
  });
}
