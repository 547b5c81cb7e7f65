import { escapeBlock, escapeText } from "@ws/repo";

const STYLES = { bold: 1, dim: 2, red: 31, green: 32, yellow: 33, cyan: 36 } as const;
const PROGRESS_DELAY_MS = 500;
const PROGRESS_INTERVAL_MS = 100;

export type Style = keyof typeof STYLES;
export type Paint = (style: Style, text: string) => string;

function isTerminal(stream: NodeJS.WriteStream, env: NodeJS.ProcessEnv): boolean {
  return stream.isTTY === true && env.TERM !== "dumb";
}

export function createPaint(stream: NodeJS.WriteStream, env: NodeJS.ProcessEnv): Paint {
  if (!isTerminal(stream, env) || env.NO_COLOR) return (_style, text) => text;
  return (style, text) => `\x1b[${STYLES[style]}m${text}\x1b[0m`;
}

/** Work is synchronous, so no timer can draw this: each call looks at the clock. An empty message clears the line. */
export function createProgress(stream: NodeJS.WriteStream, env: NodeJS.ProcessEnv): (message: string) => void {
  if (!isTerminal(stream, env)) return () => {};
  let due: number | undefined = Date.now() + PROGRESS_DELAY_MS;
  let drawn = false;
  return (message) => {
    due ??= Date.now() + PROGRESS_DELAY_MS;
    if (message === "" ? drawn : Date.now() >= due) {
      stream.write(`\r\x1b[K${escapeText(message).slice(0, (stream.columns || 80) - 1)}`);
      drawn = message !== "";
      due = Date.now() + PROGRESS_INTERVAL_MS;
    }
    if (message === "") due = undefined;
  };
}

export function paintDiff(diff: string, paint: Paint): string {
  const styles: Record<string, Style> = { "+": "green", "-": "red", "@": "cyan" };
  return escapeBlock(diff).replace(/^[-+@].*/gm, (line) => paint(styles[line.charAt(0)] ?? "dim", line));
}

/** Columns padded to their widest cell. */
export function formatTable(rows: readonly (readonly string[])[]): string {
  const widths: number[] = [];
  for (const row of rows) row.forEach((cell, column) => (widths[column] = Math.max(widths[column] ?? 0, cell.length)));
  return rows
    .map(
      (row) =>
        `${row
          .map((cell, column) => cell.padEnd(widths[column] ?? 0))
          .join("  ")
          .trimEnd()}\n`,
    )
    .join("");
}

const PAGE_WIDTH = 100;

/** A table with a column for each harness. One that is too wide goes on below, with its first column repeated. */
export function formatWideTable(rows: readonly (readonly string[])[]): string {
  const count = rows[0]?.length ?? 0;
  const columns = (from: number, to: number): string[][] =>
    rows.map(([label = "", ...cells]) => [label, ...cells.slice(from - 1, to - 1)]);
  const fits = (to: number): boolean =>
    formatTable(columns(1, to))
      .split("\n")
      .every((line) => line.length <= PAGE_WIDTH);
  let end = count;
  while (end > 2 && !fits(end)) end--;
  return formatTable(columns(1, end)) + (end < count ? `\n${formatWideTable(columns(end, count))}` : "");
}
