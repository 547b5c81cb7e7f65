import { existsSync } from "node:fs";
import { join } from "node:path";
import { escapeText } from "@ws/repo";
import { describeCredentials, describeTemplate, findInitRoot } from "@ws/sources/internal";
import { SavedTemplates, updateFromTemplate } from "@ws/sources/template";
import type { Context, Outcome } from "../command.js";
import { formatChanges } from "../init/changes.js";
import { whileFetching } from "../init/while-fetching.js";
import { formatTable } from "../output/terminal.js";

interface UpdateFlags {
  dryRun?: boolean;
  template?: string;
  ref?: string;
}

export async function update(context: Context, _args: [], flags: UpdateFlags): Promise<Outcome> {
  const { dryRun = false, template: source, ref } = flags;
  const root = findInitRoot(context);
  const from = source === undefined ? { ref } : new SavedTemplates(context).resolve({ source, ref });
  const options = { ...from, dryRun, env: context.env, wsVersion: context.version };
  const { changes, diagnostics, ...template } = await whileFetching(context, updateFromTemplate(root, options));

  const updated = dryRun ? "Would update from" : "Updated from";
  const verb = changes.length === 0 ? "Up to date with" : updated;
  const next = changes.length > 0 && !dryRun && existsSync(join(root, "ws.yaml")) ? "Next: `ws publish`.\n" : "";
  return {
    root,
    diagnostics,
    text: `${verb} ${escapeText(describeTemplate(template))}.\n${formatChanges(changes, context)}${next}`,
    data: { root, dryRun, template, changes },
  };
}

export function list(context: Context): Outcome {
  const saved = new SavedTemplates(context);
  const templates = saved.list();
  const recentWorkspaces = saved.recentWorkspaces();
  const rows = templates.map((template) => [
    template.name === template.source ? "(used)" : escapeText(template.name),
    escapeText(describeTemplate(template)),
    template.pinned ? "pinned" : "",
  ]);
  const table = formatTable(rows) || "No templates yet. Save one with `ws template add NAME SOURCE`.\n";
  const recent = recentWorkspaces.map((path) => `  ${escapeText(path)}\n`).join("");
  const text = table + (recent && `\nRecent workspaces:\n${recent}`);
  return { diagnostics: [], text, data: { templates, recentWorkspaces } };
}

export function add(context: Context, [name, source]: [string, string], { ref }: { ref?: string }): Outcome {
  const outcome = edit(context, `Saved ${name}. Use it with \`ws init --template ${name}\`.`, (saved) =>
    saved.add(name, { source, ref }),
  );
  return { ...outcome, diagnostics: describeCredentials(source) };
}

export function pin(context: Context, [name]: [string]): Outcome {
  return edit(context, `Pinned ${name}.`, (saved) => saved.pin(name));
}

export function rename(context: Context, [oldName, newName]: [string, string]): Outcome {
  return edit(context, `Renamed ${oldName} to ${newName}.`, (saved) => saved.rename(oldName, newName));
}

export function remove(context: Context, [name]: [string]): Outcome {
  return edit(context, `Removed ${name}.`, (saved) => saved.remove(name));
}

function edit(context: Context, done: string, change: (saved: SavedTemplates) => void): Outcome {
  const saved = new SavedTemplates(context);
  change(saved);
  return { diagnostics: [], text: `${escapeText(done)}\n`, data: { templates: saved.list() } };
}
