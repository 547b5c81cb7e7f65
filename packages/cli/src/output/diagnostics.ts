import { readFileSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { decodeText } from "@ws/appdata";
import {
  escapeText,
  groupBy,
  hideSecretsInText,
  isPrivate,
  listIgnored,
  once,
  openDisk,
  openExposures,
  plural,
  toLf,
  type Exposure,
} from "@ws/repo";
import type { Context, Diagnostic } from "../command.js";
import { paintDiff } from "./terminal.js";

const COLOURS = { error: "red", warning: "yellow", info: "cyan" } as const;
const ORDER = ["info", "warning", "error"];
const PLACES_SHOWN = { error: 20, warning: 3, info: 3 };
const EXCERPT_WIDTH = 100;
const EXCERPT_FILE_BYTES = 4 * 1024 * 1024;

type ExposureAt = () => (path: string) => Exposure;

function sourceLine(root: string, exposureAt: ExposureAt, { file, line, column = 1 }: Diagnostic): string | undefined {
  // Settings and MCP files may hold secrets, and this output ends up in CI logs.
  if (file === undefined || line === undefined || !/\.md$|(?:^|\/)ws\.yaml$/i.test(file)) return undefined;
  try {
    const stats = statSync(resolve(root, file));
    if (!stats.isFile() || stats.size > EXCERPT_FILE_BYTES) return undefined;
    if (isPrivate(exposureAt()(file))) return undefined;
    const source = decodeText(readFileSync(resolve(root, file)))?.text ?? "";
    const text = hideSecretsInText(toLf(source), line);
    const start = column > EXCERPT_WIDTH - 20 ? column - 20 : 0;
    const excerpt = escapeText(text.slice(start, start + EXCERPT_WIDTH));
    return `${start > 0 ? "..." : ""}${excerpt}${text.length > start + EXCERPT_WIDTH ? "..." : ""}`;
  } catch {
    return undefined;
  }
}

function placeOf({ file, line, column }: Diagnostic): string {
  return escapeText([file, line, column].filter((part) => part !== undefined).join(":"));
}

function formatGroup(
  group: [Diagnostic, ...Diagnostic[]],
  context: Context,
  excerptOf: (found: Diagnostic) => string | undefined,
): string {
  const paint = context.paint.stderr;
  const { severity, code, message } = group[0];
  const targets = [...new Set(group.flatMap(({ target }) => target ?? []))];
  const label =
    paint(COLOURS[severity], `${severity} ${code}`) +
    (targets.length > 0 ? ` [${escapeText(targets.join(", "))}]` : "");
  const lines = [`${label}: ${escapeText(message)}`];
  const places = [...new Map(group.filter(({ file }) => file !== undefined).map((item) => [placeOf(item), item]))];
  const shown = context.verbose ? places : places.slice(0, PLACES_SHOWN[severity]);
  for (const [place, item] of shown) {
    lines.push(`  ${place}`);
    const source = severity === "error" || places.length === 1 ? excerptOf(item) : undefined;
    if (source) lines.push(paint("dim", `    ${item.line} | `) + source);
    if (item.diff) lines.push(paintDiff(item.diff.trimEnd(), paint).replace(/^/gm, "    "));
  }
  if (places.length > shown.length)
    lines.push(paint("dim", `  and ${places.length - shown.length} more (--verbose lists all)`));
  return `${lines.join("\n")}\n`;
}

/** All problems at once, repeats grouped, and errors last, where they stay on the screen. */
export function formatDiagnostics(diagnostics: readonly Diagnostic[], context: Context, root: string): string {
  const isMinor = ({ severity, code }: Diagnostic): boolean =>
    !context.verbose && severity === "info" && code === "dropped-field";
  const minor = diagnostics.filter(isMinor);
  const groups = groupBy(
    diagnostics.filter((item) => !isMinor(item)),
    ({ severity, code, message }) => `${severity} ${code} ${message}`,
  );
  const summary =
    minor.length === 0
      ? ""
      : `${context.paint.stderr("cyan", "info dropped-field")}: ${plural(minor.length, "descriptive field")} left out where a harness has no place for them (--verbose lists all).\n`;
  const sorted = [...groups.values()].sort(([a], [b]) => ORDER.indexOf(a.severity) - ORDER.indexOf(b.severity));
  const exposureAt = once(() =>
    openExposures(
      openDisk(root),
      once(() => listIgnored(root) ?? new Set()),
    ),
  );
  return (
    summary +
    sorted.map((group) => formatGroup(group, context, (found) => sourceLine(root, exposureAt, found))).join("")
  );
}
