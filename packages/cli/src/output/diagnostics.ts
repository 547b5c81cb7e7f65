import { readFileSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { decodeText } from "@ws/appdata";
import {
  CODE_GROUPS,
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
import type { Outcome } from "../command.js";
import { andMore } from "./and-more.js";
import { paintDiff } from "./terminal.js";

const COLOURS = { error: "red", warning: "yellow", info: "cyan" } as const;
const ORDER = ["info", "warning", "error"];
const PLACES_SHOWN = { error: 20, warning: 3, info: 3 };
const REPORT_LINES = 32;
const EXCERPT_WIDTH = 100;
const EXCERPT_FILE_BYTES = 4 * 1024 * 1024;

const rankOf = ({ severity }: Pick<Diagnostic, "severity">): number => ORDER.indexOf(severity);
const isFault = ({ code }: Pick<Diagnostic, "code">): boolean =>
  Object.hasOwn(CODE_GROUPS["Faults in agent files"], code);

/** Where the files are whose lines may be quoted. Without a root, none is. */
type Sources = Pick<Outcome, "root" | "ignored">;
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
  if (places.length > shown.length) lines.push(paint("dim", `  ${andMore(places.length - shown.length)}`));
  return `${lines.join("\n")}\n`;
}

interface Block extends Pick<Diagnostic, "severity" | "code"> {
  text: string;
}

/** One block for each message, the least severe first. */
function blocksOf(diagnostics: readonly Diagnostic[], context: Context, { root, ignored }: Sources): Block[] {
  const isMinor = ({ severity, code }: Diagnostic): boolean =>
    !context.verbose && severity === "info" && code === "dropped-field";
  const minor = diagnostics.filter(isMinor);
  const groups = groupBy(
    diagnostics.filter((item) => !isMinor(item)),
    ({ severity, code, message }) => `${severity} ${code} ${message}`,
  );
  const summary = `${context.paint.stderr("cyan", "info dropped-field")}: ${plural(minor.length, "descriptive field")} left out where a harness has no place for them (--verbose lists all).\n`;
  const exposureAt = once(() =>
    openExposures(
      openDisk(root ?? "."),
      once(() => new Set(ignored ?? listIgnored(root ?? "."))),
    ),
  );
  const excerptOf = (found: Diagnostic): string | undefined =>
    isFault(found) ? undefined : root && sourceLine(root, exposureAt, found);
  const blocks = [...groups.values()].map((group) => ({ ...group[0], text: formatGroup(group, context, excerptOf) }));
  return [...minor.slice(0, 1).map((first) => ({ ...first, text: summary })), ...blocks].sort(
    (a, b) => rankOf(a) - rankOf(b),
  );
}

/** All problems at once, repeats grouped, and errors last, where they stay on the screen. */
export function formatDiagnostics(diagnostics: readonly Diagnostic[], context: Context, sources: Sources): string {
  return blocksOf(diagnostics, context, sources)
    .map(({ text }) => text)
    .join("");
}

/** The worst first. Each code has its say before any has a second, until the screen is full. */
export function formatReport(
  diagnostics: readonly Diagnostic[],
  context: Context,
  sources: Sources,
  lines = REPORT_LINES,
): string {
  const sorted = blocksOf(diagnostics, context, sources).sort((a, b) => rankOf(b) - rankOf(a));
  const byCode = [...groupBy(sorted, ({ severity, code }) => `${severity} ${code}`).values()];
  const inTurn = byCode
    .flatMap((blocks) => blocks.map((block, turn) => ({ block, turn })))
    .sort((a, b) => a.turn - b.turn);
  let room = context.verbose ? Infinity : lines;
  // What is wrong with a note is always told in full, since it stops a publish.
  const fits = ({ block, turn }: (typeof inTurn)[number]): boolean =>
    (room -= block.text.split("\n").length - 1) >= 0 || (block.severity === "error" && (turn === 0 || !isFault(block)));
  const shown = new Set(inTurn.filter(fits).map(({ block }) => block));
  const left = byCode.flatMap((blocks) => {
    const count = blocks.filter((block) => !shown.has(block)).length;
    return count > 0
      ? plural(count, `${blocks[0].code} ${blocks[0].severity === "info" ? "note" : blocks[0].severity}`)
      : [];
  });
  const texts = byCode.flat().flatMap((block) => (shown.has(block) ? block.text : []));
  return texts.join("") + (left.length > 0 ? `Not shown: ${left.join(", ")} (--verbose lists all).\n` : "");
}
