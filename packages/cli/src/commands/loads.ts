import type { Load } from "@ws/harnesses";
import type { LoadReport } from "@ws/loads";
import { adviseOnLoads } from "@ws/migrate";
import { KINDS, type Kind } from "@ws/overrides-render";
import { escapeText, formatSize, unique, type Diagnostic } from "@ws/repo";
import { loadUserWorkspace, loadWorkspace } from "@ws/workspace";
import type { Context, Outcome } from "../command.js";
import { formatReport } from "../output/diagnostics.js";
import { formatRules } from "../output/rules.js";
import { formatTable, formatWideTable } from "../output/terminal.js";
import { startFolderOf } from "../project.js";

const ROW_NAMES: Record<Kind, string> = {
  rule: "instructions",
  skill: "skills",
  agent: "agents",
  command: "commands",
  hook: "hooks",
  mcp: "MCP servers",
  permission: "permission rules",
};
const ROW_ORDER = unique<Kind>(["rule", ...KINDS]);
const FINDING_LINES = 18;

function formatCount(loads: readonly Load[]): string {
  const later = loads.filter(({ when }) => when === "on-demand").length;
  if (loads.length === 0) return "-";
  return `${loads.length - later}${later > 0 ? ` (+${later})` : ""}`;
}

function startSize(loads: readonly Load[]): string {
  return formatSize(loads.reduce((sum, { startBytes }) => sum + startBytes, 0));
}

function formatOverview({ targets, loads }: LoadReport): string {
  const columns = targets.map(({ id }) => loads.filter(({ target }) => target === id));
  const table = formatWideTable([
    ["", ...targets.map(({ id }) => id)],
    // Permission rules have a table of their own.
    ...ROW_ORDER.filter((kind) => kind !== "permission").map((kind) => [
      ROW_NAMES[kind],
      ...columns.map((column) => formatCount(column.filter((load) => load.kind === kind))),
    ]),
    ...(loads.some(({ isNameOnly }) => isNameOnly)
      ? [["shown by name only", ...columns.map((column) => formatCount(column.filter(({ isNameOnly }) => isNameOnly)))]]
      : []),
    ["text at start", ...columns.map(startSize)],
  ]);
  return (
    table +
    (loads.some(({ when }) => when === "on-demand")
      ? "(+N): read on demand, once the work reaches a folder or a file.\n"
      : "")
  );
}

function formatItems({ loads, misses }: LoadReport, { paint }: Context): string {
  const sections = ROW_ORDER.flatMap((kind) => {
    const rows = loads
      .filter((load) => load.kind === kind)
      .map(({ name, path, bytes, reason, manual, isNameOnly }) => [
        "",
        ...(kind === "rule" ? [] : [name]),
        path,
        formatSize(bytes),
        [reason, manual && "only a person can invoke it", isNameOnly && "shown by name only"]
          .filter(Boolean)
          .join("; "),
      ]);
    return rows.length > 0
      ? `${paint.stdout("bold", ROW_NAMES[kind])}\n${formatTable(rows.map((row) => row.map(escapeText)))}`
      : [];
  });
  const missed = formatTable(misses.map(({ path, reason }) => ["", escapeText(path), escapeText(reason)]));
  const passedOver = missed && `${paint.stdout("bold", "passed over")}\n${missed}`;
  return `${sections.join("") || "Nothing.\n"}${passedOver}Text at every start: ${startSize(loads)}.\n`;
}

function formatFindings(findings: readonly Diagnostic[], context: Context): string {
  const text = formatReport(
    findings,
    { ...context, paint: { ...context.paint, stderr: context.paint.stdout } },
    {},
    FINDING_LINES,
  );
  return text && `\n${text}`;
}

export function loads(context: Context, [name]: [string?], flags: { at?: string }): Outcome {
  const workspace = loadWorkspace(context.cwd);
  const at = startFolderOf(context, workspace, flags.at);
  const report = adviseOnLoads(workspace, {
    user: context.user ? loadUserWorkspace(context) : undefined,
    at,
    only: name === undefined ? undefined : [name],
  });
  if (!report.ok) return { root: workspace.root, diagnostics: report.diagnostics };

  const who = name === undefined ? "each harness" : report.targets[0]?.label;
  const heading = `What ${who} loads when it starts ${at === "" ? "at the top of this project" : `in ${escapeText(at)}`}${context.user ? ", with your own files" : ""}:\n\n`;
  const body = name === undefined ? formatOverview(report) : formatItems(report, context);
  return {
    root: workspace.root,
    // It shows, and `ws check` judges.
    ok: true,
    diagnostics: [],
    shown: report.diagnostics,
    text: heading + body + formatRules(report.permissions) + formatFindings(report.diagnostics, context),
    data: {
      at: report.at,
      targets: report.targets.map(({ id }) => id),
      loads: report.loads,
      misses: report.misses,
      clashes: report.clashes,
      permissions: report.permissions,
    },
  };
}
