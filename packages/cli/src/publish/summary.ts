import { diffOf } from "@ws/outputs";
import type { Plan } from "@ws/publish";
import { compareText, escapeText, plural } from "@ws/repo";
import type { Context } from "../command.js";
import { formatTable, paintDiff } from "../output/terminal.js";

const SIGNS = { create: ["green", "+"], update: ["yellow", "~"], remove: ["red", "-"] } as const;
export const PATHS_SHOWN = 20;
const DIFF_LINES = 60;
export const PRIVATE_TEXT = "Its text is private (--verbose shows it).\n";

export function formatPaths(changes: Plan["changes"], { paint, address }: Context): string {
  return changes
    .toSorted((a, b) => compareText(a.path, b.path))
    .map(
      ({ action, path, link }) =>
        `${paint.stdout(SIGNS[action][0], SIGNS[action][1])} ${escapeText(address.path(path) + (link ? ` -> ${link}` : ""))}\n`,
    )
    .join("");
}

/** Each file that changes. A long list gives way to a count per target. */
export function formatChanges({ changes, targets }: Plan, context: Context): string {
  if (context.verbose || changes.length <= PATHS_SHOWN) return formatPaths(changes, context);
  const rows = targets.map((id) => [
    "",
    id,
    plural(changes.filter((change) => change.targets.includes(id)).length, "file"),
  ]);
  return formatTable(rows);
}

/** What would change in files that exist and stay. A file that comes or goes is shown whole only on request. */
export function formatDiffs({ drift, changes }: Plan, { paint, verbose, address }: Context): string {
  const updated = new Set(changes.flatMap(({ action, path, backUp }) => (action === "update" || backUp ? path : [])));
  const blocks = drift
    .filter(({ path }) => verbose || updated.has(path))
    .map((item) => {
      const where = escapeText(address.path(item.path) + (item.part === undefined ? "" : ` (${item.part})`));
      const state = item.state === "missing" ? "new" : item.state;
      const diff =
        item.isPrivate && !verbose
          ? PRIVATE_TEXT
          : paintDiff(diffOf(item, verbose ? Infinity : DIFF_LINES), paint.stdout);
      return `${paint.stdout("bold", `${where}: ${state}`)}\n${diff}\n`;
    });
  return blocks.join("");
}

function countOutputs({ outputs }: Pick<Plan, "outputs">): number {
  return new Set(outputs.map(({ path }) => path)).size;
}

export function formatTotals(plan: Plan, dryRun: boolean): string {
  const count = (action: string): number => plan.changes.filter((change) => change.action === action).length;
  const scope = `${plural(plan.noteCount, "note")} to ${plural(plan.targets.length, "target")}`;
  if (plan.changes.length === 0) return `Up to date: ${scope}, ${plural(countOutputs(plan), "file")}.\n`;
  const totals = `${count("create")} created, ${count("update")} updated, ${count("remove")} removed`;
  return `${dryRun ? "Would publish" : "Published"} ${scope}: ${totals}.\n`;
}

export function formatAcknowledged({ acknowledged = [] }: Pick<Plan, "acknowledged">): string {
  const count = acknowledged.filter(({ severity }) => severity === "warning").length;
  return count > 0 ? `${plural(count, "warning")} acknowledged in ws.yaml.\n` : "";
}
