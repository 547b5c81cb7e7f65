import { existsSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { initUserWorkspace, initWorkspace, type Initialised } from "@ws/migrate";
import { CONFIG_FILE, escapeText, finding, withTilde, type Diagnostic } from "@ws/repo";
import { describeTemplate, findInitRoot, followTemplate, type Followed } from "@ws/sources/internal";
import { SavedTemplates, type TemplateSource } from "@ws/sources/template";
import { loadUserWorkspace } from "@ws/workspace";
import { UsageError, type Context, type Outcome } from "../command.js";
import { formatChanges } from "../init/changes.js";
import { whileFetching } from "../init/while-fetching.js";
import { withRoots } from "../output/roots.js";

interface InitFlags {
  template?: string;
  ref?: string;
  force?: boolean;
}

/** A read-only home folder must not fail an init that worked. */
function remember(context: Context, root: string, template?: TemplateSource): Diagnostic[] {
  try {
    new SavedTemplates(context).recordUse(root, template);
    return [];
  } catch (error) {
    return [finding("history-not-saved", { reason: (error as Error).message })];
  }
}

function formatFollowed(context: Context, root: string, { state, template, changes }: Followed): string {
  const [place, origin] = [escapeText(root), escapeText(describeTemplate(template))];
  if (state === "already-initialised")
    return `${place} is already initialised from ${origin}, so no defaults were added. \`ws template update\` brings in its changes.\n`;
  const next = existsSync(join(root, CONFIG_FILE)) ? "Next: `ws publish`.\n" : "";
  return `Initialised ${place} from ${origin}.\n${formatChanges(changes, context)}${next}`;
}

function formatInitialised(
  context: Context,
  { root, state, override, targets = [], importable = [], changes }: Initialised,
): string {
  const place = escapeText(root);
  if (override) return `${place} is already initialised from a template, so no defaults were added.\n`;
  if (state === "already-initialised")
    return `${place} is already initialised. \`ws init --force\` restores missing default files.\n`;
  const next =
    importable.length > 0
      ? `Found files for ${importable.join(", ")}: \`ws mirror\` shares them as they are, and \`ws import\` turns them into notes. Then run \`ws publish\`.`
      : "Next: `ws publish`.";
  return `Initialised ${place} for ${escapeText(targets.join(", "))}.\n${formatChanges(changes, context)}${next}\n`;
}

function initUser(context: Context): Outcome {
  const workspace = loadUserWorkspace(context);
  const { ok, diagnostics, ...data } = initUserWorkspace(workspace);
  const { root, state, targets = [] } = data;
  const where = escapeText(withTilde(root, workspace.home ?? context.home));
  if (state === "already-initialised") return { root, diagnostics, text: `${where} is already initialised.\n`, data };
  const first =
    targets.length > 0
      ? `Initialised ${where} for ${targets.join(", ")}.`
      : `Initialised ${where}. No harness has a folder in your home yet, so list yours under "targets" in ${CONFIG_FILE} there.`;
  const next = `Write notes in ${where}/${workspace.config.vault}, or share what one harness has with \`ws mirror --user\`. Then run \`ws publish --user\`.`;
  return { root, diagnostics, text: `${first}\n${next}\n`, data };
}

export async function init(context: Context, [dir]: [string?], { template, ref, force }: InitFlags): Promise<Outcome> {
  if (ref !== undefined && template === undefined) throw new UsageError("--ref needs --template.");
  if (context.user && (dir ?? template) !== undefined)
    throw new UsageError('--user takes no folder and no template. To take notes from a repository, use "ws add".');
  if (context.user) return initUser(context);
  const root = dir === undefined ? findInitRoot(context) : resolve(context.cwd, dir);
  if (existsSync(root) && !statSync(root).isDirectory()) throw new UsageError(`${root} is not a folder.`);

  const options = { force, env: context.env, home: context.home, wsVersion: context.version };
  const from = template === undefined ? undefined : new SavedTemplates(context).resolve({ source: template, ref });
  const followed = await whileFetching(context, followTemplate(root, from, options));
  if (followed) {
    const { state, diagnostics, changes } = followed;
    return {
      root,
      diagnostics: [...diagnostics, ...(state === "initialised" ? remember(context, root, from) : [])],
      text: formatFollowed(context, root, followed),
      data: { root, state, override: true, template: followed.template, changes },
    };
  }
  const made = initWorkspace(root, options);
  const { ok, diagnostics, roots, ...data } = made;
  if (!ok) return { root, diagnostics };
  return withRoots(context, roots, {
    root,
    diagnostics: [...diagnostics, ...(data.state === "initialised" ? remember(context, root) : [])],
    text: formatInitialised(context, made),
    data,
  });
}
