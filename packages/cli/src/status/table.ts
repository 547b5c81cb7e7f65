import { escapeText } from "@ws/repo";
import type { SentinelFields } from "@ws/sentinel";
import type { CheckOutcome } from "@ws/status-checks";
import { formatTable, type Paint, type Style } from "../output/terminal.js";

const STYLES: Record<CheckOutcome["status"], Style> = { ok: "green", note: "cyan", warn: "yellow" };

/** One row per check, with each warning's fix on a row below it. */
export function formatChecks(results: readonly CheckOutcome[], paint: Paint): string {
  const rows = results.flatMap((result) => {
    const { id, status, silenced, message, fix } = result;
    const label = paint(silenced ? "dim" : STYLES[status], (silenced === "disabled" ? "off" : status).padEnd(4));
    const row = [label, escapeText(id), escapeText([markOf(result), message].filter(Boolean).join(" "))];
    // Colour codes have a length but no width, so they stay out of the padded columns.
    return fix ? [row, ["    ", "", `Fix: ${escapeText(fix)}`]] : [row];
  });
  const lines = formatTable(rows.map((row) => row.slice(1))).split("\n");
  return rows.map(([label], index) => `${label}  ${lines[index]}\n`).join("");
}

function markOf({ silenced, snoozedIn }: CheckOutcome): string {
  if (silenced === "disabled") return "(disabled in ws.yaml)";
  if (silenced) return silenced === "snoozed" ? "(snoozed today)" : "(suppressed)";
  return snoozedIn.length > 0 ? `(snoozed today in ${snoozedIn.join(", ")})` : "";
}

export function formatSentinel(fields: SentinelFields | null): string {
  const rows = Object.entries(fields ?? {}).map(([key, value]) => [`  ${escapeText(key)}`, escapeText(value)]);
  return rows.length > 0 ? `\nInitialised with:\n${formatTable(rows)}` : "";
}
