import { previewNote } from "@ws/publish";
import { escapeBlock, escapeText } from "@ws/repo";
import { showPath } from "@ws/workspace";
import type { Context, Outcome } from "../command.js";
import { formatRules } from "../output/rules.js";
import { chosenWorkspace } from "../project.js";
import { noteQuery } from "../publish/note-argument.js";

export function preview(context: Context, [note]: [string], { target }: { target?: string[] }): Outcome {
  const workspace = chosenWorkspace(context);
  const result = previewNote(workspace, noteQuery(context, workspace, note), { only: target });
  const { diagnostics } = result;
  if (!result.ok) return { root: workspace.root, diagnostics };
  const { permissions } = result;
  const isScript = ({ path }: { path: string }): boolean =>
    permissions.length > 0 && !context.verbose && /\.[cm]?[jt]s$|\.gitattributes$/.test(path);
  const scripts = result.outputs.filter(isScript).map(({ path }) => escapeText(showPath(workspace, path)));
  const blocks = result.outputs
    .filter((output) => !isScript(output))
    .map(({ path, part, targets, link, text = link ? `(a link to ${link})` : "(copied as it is)" }) => {
      const heading = escapeText(
        `${targets.join(", ")}: ${showPath(workspace, path)}${part === undefined ? "" : ` (${part})`}`,
      );
      return `${context.paint.stdout("cyan", `==> ${heading}`)}\n${escapeBlock(text.trimEnd())}\n`;
    });
  const more = scripts.length > 0 ? `\nThe guard also needs ${scripts.join(", ")} (--verbose shows them).\n` : "";
  // One note gives few findings, and they are what a preview is for.
  context.verbose = true;
  return {
    root: workspace.root,
    diagnostics,
    text: (blocks.join("\n") || "No target gets this note.\n") + more + formatRules(permissions),
    data: { note: result.note, outputs: result.outputs, ...(permissions.length > 0 && { permissions }) },
  };
}
