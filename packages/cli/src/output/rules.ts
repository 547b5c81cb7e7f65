import type { RuleStatus } from "@ws/loads";
import { escapeText, groupBy, unique } from "@ws/repo";
import { formatWideTable } from "./terminal.js";

/** One row for each permission rule, and one column for each harness. Empty without rules. */
export function formatRules(statuses: readonly RuleStatus[]): string {
  const targets = unique(statuses.map(({ target }) => target));
  const rows = [...groupBy(statuses, ({ decision, rule }) => `${decision} ${rule}`)].map(([name, same]) => [
    escapeText(name),
    ...targets.map((id) => same.find(({ target }) => target === id)?.enforcement.replace(" and ", "+") ?? "-"),
  ]);
  return rows.length > 0 ? `\n${formatWideTable([["", ...targets], ...rows])}` : "";
}
