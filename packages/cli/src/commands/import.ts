import { importWorkspace, planImport, type ImportedNote } from "@ws/migrate";
import { KINDS } from "@ws/overrides-render";
import { escapeText, plural } from "@ws/repo";
import type { Context, Outcome } from "../command.js";
import { formatTable } from "../output/terminal.js";
import { chosenWorkspace } from "../project.js";
import { pathInWorkspace } from "../publish/note-argument.js";

const NOTES_SHOWN = 20;

function formatNotes(notes: readonly ImportedNote[], { verbose, address }: Context): string {
  if (verbose || notes.length <= NOTES_SHOWN) {
    const signs = { create: "+", update: "~", adopt: "=" };
    return formatTable(
      notes.map(({ action, path, from }) => [
        `${signs[action]} ${escapeText(path)}`,
        `from ${escapeText(from.map(address.path).join(", "))}`,
      ]),
    );
  }
  const counts = KINDS.map((kind) => [kind, notes.filter((note) => note.kind === kind).length] as const);
  return counts
    .map(([kind, count]) => (count > 0 ? `  ${plural(count, kind === "mcp" ? "MCP server" : kind)}\n` : ""))
    .join("");
}

export function importFiles(
  context: Context,
  typed: string[],
  { from, dryRun = false }: { from?: string[]; dryRun?: boolean },
): Outcome {
  const workspace = chosenWorkspace(context);
  const paths = typed.length > 0 ? typed.map((path) => pathInWorkspace(context, workspace, path)) : undefined;
  const options = { from, paths, onProgress: context.progress };
  const result = dryRun
    ? { ...planImport(workspace, options), backup: undefined }
    : importWorkspace(workspace, options);
  const { ok, root, diagnostics, notes, newTargets, backup } = result;
  const lines = [
    newTargets && `${dryRun ? "Would create" : "Created"} ws.yaml with the targets ${newTargets.join(", ")}.`,
    notes.length === 0
      ? "Found nothing new to import."
      : `${dryRun ? "Would import" : "Imported"} ${plural(notes.length, "note")}.`,
    backup && `Copies of the originals are in ${context.address.path(backup)}.`,
    notes.length > 0 &&
      !dryRun &&
      `Next: "${context.address.ws("publish")} --dry-run" shows what would change, and "${context.address.ws("publish")}" does it.`,
  ];
  const text = ok ? `${formatNotes(notes, context)}${lines.filter(Boolean).join("\n")}\n` : undefined;
  return { root, diagnostics, text, data: { dryRun, notes, newTargets, backup } };
}
