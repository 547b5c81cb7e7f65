import { formatRebaseline, formatWarning, strictFailure, type Finding } from "@ws/prompt-roots";
import type { RootsReport } from "@ws/publish";
import { firstOf, quote, unique, type Address } from "@ws/repo";
import type { Context, Diagnostic, Outcome } from "../command.js";
import { andMore } from "./and-more.js";
import type { Style } from "./terminal.js";

const LINES_SHOWN = 12;
const NOTES_NAMED = 3;

const STRAY_SEAL_HINT =
  '  ws has your private record of this folder, but .ws/ holds no records. If this is a new project at an old path, "ws roots accept" starts afresh.\n';

function advice({ ws }: Address, findings: readonly Finding[]): string {
  const teams = unique(findings.flatMap(({ team }) => team ?? []));
  const steps = [
    ...(findings.some(({ baseline }) => baseline === "workspace")
      ? [
          `See "${ws("roots diff")}". Then keep a change with "${ws("roots accept")} [paths]", or undo it with "${ws("roots restore")} PATH".`,
        ]
      : []),
    ...teams.map((team) => `To accept what differs from that team's build log, run "ws roots record --team ${team}".`),
  ];
  return steps.map((step) => `  ${step}\n`).join("");
}

/** A block of a heading and a list, with no more of the list than a person will read. */
function formatBlock({ verbose, paint }: Context, style: Style, block: string): string {
  if (block === "") return "";
  const [heading = "", ...lines] = block.trimEnd().split("\n");
  const isWhole = verbose || lines.length <= LINES_SHOWN + 1;
  const listed = isWhole ? lines : [...lines.slice(0, LINES_SHOWN), `  ${andMore(lines.length - LINES_SHOWN)}`];
  return `${[paint.stderr(style, heading), ...listed].join("\n")}\n`;
}

/** Publishing the notes that one has just edited is routine, and takes a line. Anything else is listed. */
function formatAccepted(context: Context, { accepted, acceptedOnlyNotes }: RootsReport): string {
  const paths = unique(accepted.map(({ path }) => path));
  if (context.verbose || paths.length === 0 || !acceptedOnlyNotes) return formatRebaseline(accepted);
  return `PROMPT-ROOT RE-BASELINE: accepted the changes to ${firstOf(paths.map(quote), NOTES_NAMED)}.\n`;
}

function formatRoots(context: Context, roots: RootsReport): string {
  const { isStrict, isStraySeal } = roots;
  const shown = <T extends { path: string }>(all: readonly T[]): T[] =>
    all.map((one) => ({ ...one, path: context.address.path(one.path) }));
  const [accepted, changed, explanations] = [shown(roots.accepted), shown(roots.changed), shown(roots.explanations)];
  const failure = isStrict ? strictFailure(changed) : null;
  return (
    formatBlock(context, "cyan", formatAccepted(context, { ...roots, accepted })) +
    formatBlock(context, isStrict ? "red" : "yellow", formatWarning(changed, explanations)) +
    advice(context.address, changed) +
    (isStraySeal && changed.length > 0 ? STRAY_SEAL_HINT : "") +
    (failure ? `${context.paint.stderr("red", "error prompt-root-changed")}: ${failure}\n` : "")
  );
}

/** Shows the changes to prompt roots as blocks for people. Their diagnostics are then listed under `--json` alone. */
export function withRoots(context: Context, roots: RootsReport | undefined, outcome: Outcome): Outcome {
  if (!roots) return outcome;
  const isInBlock = (found: Diagnostic): boolean =>
    found.code === "prompt-root-accepted" ||
    found.code === "prompt-root-changed" ||
    (found.code === "hidden-text" && found.severity === "info" && !context.verbose);
  const shown = new Set(roots.diagnostics.filter(isInBlock));
  return {
    ...outcome,
    diagnostics: outcome.diagnostics.filter((found) => !shown.has(found)),
    shown: [...shown],
    notice: formatRoots(context, roots) + (outcome.notice ?? ""),
  };
}
