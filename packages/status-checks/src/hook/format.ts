import { codePointName, revealText } from "@ws/repo";
import type { CheckOutcome, Report } from "../run-checks.js";
import { protocolOf, type HookHarness } from "./protocols.js";

/** Room for the keys, the heading and the closing line. */
const FRAME_BYTES = 500;
const MAX_WARNING_CHARACTERS = 700;

/** What to print for a harness, in exactly its shape and within its size; an empty string when there is nothing to say. */
export function formatHookOutput(report: Report, target: HookHarness): string {
  const { output, hidesMessage, maxBytes } = protocolOf(target);
  const budget = (maxBytes - FRAME_BYTES) / 2;
  const notes = report.results.flatMap(({ status, message }) => (status === "note" && message !== "" ? message : []));
  const warnings = report.results
    .filter(({ status, silenced }) => status === "warn" && !silenced)
    .sort((a, b) => Number(b.mandatory) - Number(a.mandatory));
  const banner = formatBanner(warnings, budget);
  // A warning can quote file names and settings that anyone may have chosen, so the model gets only their number.
  const relay =
    banner && (hidesMessage || output === "context-only")
      ? [`Tell the user that \`ws status\` reports ${count(warnings)} and that they should run it.`]
      : [];
  const context = [...keepWithin(budget, notes), ...relay].join("\n");
  if (!context && !banner) return "";

  switch (output) {
    case "nested":
      return jsonLine({
        ...(banner && { systemMessage: banner }),
        ...(context && { hookSpecificOutput: { hookEventName: "SessionStart", additionalContext: context } }),
      });
    case "progress":
      return (
        (banner && jsonLine({ type: "progress", message: banner })) +
        (context && jsonLine({ additionalContext: context }))
      );
    case "context-only":
      return jsonLine({ additional_context: context });
    case "none":
      return "";
  }
}

function formatBanner(warnings: CheckOutcome[], budget: number): string {
  if (warnings.length === 0) return "";
  const lines = keepWithin(budget, warnings.map(formatWarning));
  const more = lines.length < warnings.length ? [`- and ${warnings.length - lines.length} more`] : [];
  const hint = warnings.every(({ mandatory }) => mandatory) ? "" : "; `ws status suppress ID` hides a warning for good";
  return [`ws status: ${count(warnings)}`, ...lines, ...more, `Run \`ws status\` for details${hint}.`].join("\n");
}

function formatWarning({ id, message, fix }: CheckOutcome): string {
  const text = `- ${shorten(id, 80)}: ${shorten(message, MAX_WARNING_CHARACTERS)}`;
  return fix ? `${text} ${shorten(fix, 200)}` : text;
}

/** One line, in which control, direction and invisible characters are spelt out rather than obeyed by a terminal. */
function shorten(text: string, limit: number): string {
  const line = text.slice(0, limit * 2 + 2).replace(/[\t\r\n]+/g, " ");
  const visible = revealText(line, (character) => `<${codePointName(character)}>`);
  const characters = [...visible];
  return characters.length > limit ? `${characters.slice(0, limit - 1).join("")}…` : visible;
}

/** Whole lines only: a note cut in half could say something else. */
function keepWithin(budget: number, lines: string[]): string[] {
  let room = budget;
  return lines.filter((line) => {
    const size = Buffer.byteLength(JSON.stringify(line));
    if (size > room) return false;
    room -= size;
    return true;
  });
}

function count(warnings: CheckOutcome[]): string {
  return warnings.length === 1 ? "1 warning" : `${warnings.length} warnings`;
}

function jsonLine(value: object): string {
  return `${JSON.stringify(value)}\n`;
}
