import { escapeText, firstOf, groupBy, hideSecretsInLine, plural, splitList } from "@ws/repo";
import {
  addSource,
  listSource,
  removeSource,
  updateSources,
  type SourceChange,
  type SourceOutcome,
  type SourcesResult,
} from "@ws/sources";
import { checkOutdated, shortCommit, skillBudgets } from "@ws/sources/internal";
import type { Context, Outcome } from "../command.js";
import { whileFetching } from "../init/while-fetching.js";
import { andMore } from "../output/and-more.js";
import { formatTable, paintDiff } from "../output/terminal.js";
import { chosenWorkspace } from "../project.js";

const SIGNS = { added: "+", replaced: "~", merged: "~", removed: "-", conflict: "!", kept: "!" };
const FILES_SHOWN = 20;
const NAMES_SHOWN = 8;

/** Where nobody can answer, git and ssh fail at once in place of asking for a password. */
function fetchEnv({ env }: Context): NodeJS.ProcessEnv {
  if (process.stdin.isTTY && !env.CI) return env;
  return {
    GIT_TERMINAL_PROMPT: "0",
    GCM_INTERACTIVE: "never",
    SSH_ASKPASS_REQUIRE: "force",
    SSH_ASKPASS: "false",
    ...env,
  };
}

function formatChange({ action, path, concerns }: SourceChange): string {
  return `${SIGNS[action]} ${escapeText(path)}${concerns.length > 0 ? `: ${escapeText(concerns.join("; "))}` : ""}\n`;
}

/** By kind, on one line each. */
function formatItems(verb: string, items: readonly string[]): string {
  const byKind = [...groupBy(items, (item) => item.replace(/\/.*/, ""))];
  return byKind
    .map(
      ([kind, all]) =>
        `${verb} ${kind} (${all.length}): ${escapeText(
          firstOf(
            all.map((item) => item.slice(kind.length + 1)),
            NAMES_SHOWN,
          ),
        )}\n`,
    )
    .join("");
}

function formatBudgets(budgets: ReturnType<typeof skillBudgets>): string {
  const parts = budgets.flatMap(({ target, offered, described, isByChoice }) =>
    offered === 0 ? [] : `${target} ${isByChoice ? "only names, by design" : `${described} of ${offered}`}`,
  );
  return parts.length > 0 ? `Skill descriptions that each model will be shown: ${parts.join("; ")}.\n` : "";
}

/** The list comes first, with what matters most at its top. An update then shows every diff, in the same order. */
function formatSource(
  { name, commit, previous, changes, taken, leftOut }: SourceOutcome,
  { paint, verbose }: Context,
): string {
  const from = previous && previous !== commit ? `${shortCommit(previous)} -> ` : "";
  const heading = paint.stdout(
    "bold",
    `${escapeText(name)} ${from}${shortCommit(commit)}: ${changes.length > 0 ? plural(changes.length, "file") : "up to date"}`,
  );
  if (!previous && !verbose && changes.length > FILES_SHOWN / 2)
    return `${heading}\n${formatItems("Taken:", taken)}${formatItems("Waiting for --allow-run:", leftOut)}`;
  const listed = changes.filter(
    ({ concerns }, index) => verbose || index < FILES_SHOWN || (previous && concerns.length > 0),
  );
  const more = listed.length < changes.length ? `${andMore(changes.length - listed.length)}\n` : "";
  const diffs = (previous ? changes : []).map(
    ({ path, diff }) => `\n${paint.stdout("bold", escapeText(path))}\n${paintDiff(diff, paint.stdout)}`,
  );
  return `${heading}\n${listed.map(formatChange).join("")}${more}${diffs.join("")}`;
}

function toOutcome(
  context: Context,
  root: string,
  { ok, diagnostics, sources }: SourcesResult,
  dryRun: boolean,
  remarks = "",
): Outcome {
  const next = dryRun
    ? "Nothing was written.\n"
    : `Next: "${context.address.ws("publish")}" gives these to your harnesses.\n`;
  const body =
    sources.map((source) => formatSource(source, context)).join("\n") ||
    `There are no sources. "${context.address.ws("add")}" adds one.\n`;
  return {
    root,
    diagnostics,
    text: ok ? body + remarks + (sources.some(({ changes }) => changes.length > 0) ? next : "") : undefined,
    data: { dryRun, sources },
  };
}

interface AddFlags {
  name?: string;
  ref?: string;
  only?: string[];
  exclude?: string[];
  prefix?: string;
  target?: string[];
  allowRun?: boolean;
  allowWiden?: boolean;
  list?: boolean;
  dryRun?: boolean;
}

export async function add(
  context: Context,
  [address]: [string],
  { name, ref, only, exclude, prefix, target, allowRun, allowWiden, list, dryRun = false }: AddFlags,
): Promise<Outcome> {
  const workspace = chosenWorkspace(context);
  // The flag parser has split each value at its commas, those inside braces too.
  const options = {
    name,
    ref,
    only: only && splitList(only.join()),
    exclude: exclude && splitList(exclude.join()),
    prefix,
    targets: target,
    allowRun,
    allowWiden,
    dryRun,
    cwd: context.cwd,
    env: fetchEnv(context),
  };
  if (!list) {
    const result = await whileFetching(context, addSource(workspace, address, options), "the source");
    const changed = result.ok && !dryRun ? chosenWorkspace(context) : undefined;
    const budgets = changed ? skillBudgets(changed) : [];
    const created =
      changed && !workspace.configured
        ? `Created ws.yaml, with the targets ${changed.config.targets.join(", ")}.\n`
        : "";
    const outcome = toOutcome(context, workspace.root, result, dryRun, created + formatBudgets(budgets));
    return { ...outcome, data: { ...outcome.data, budgets }, isReport: result.ok };
  }
  const { diagnostics, items } = await whileFetching(context, listSource(workspace, address, options), "the source");
  const rows = items.map(({ name: item, plugin = "", runs, remote, description = "" }) => {
    const about = runs ? `needs --allow-run for ${hideSecretsInLine(runs)}` : description;
    return [
      item,
      remote === undefined ? plugin : "",
      (remote === undefined ? about : `a plugin at ${remote}`).replace(/\s+/g, " ").slice(0, 70),
    ].map(escapeText);
  });
  return { diagnostics, text: formatTable(rows), data: { items } };
}

export async function update(
  context: Context,
  names: string[],
  { dryRun = false, allowRun, allowWiden }: AddFlags,
): Promise<Outcome> {
  const workspace = chosenWorkspace(context);
  const work = updateSources(workspace, names, { dryRun, allowRun, allowWiden, env: fetchEnv(context) });
  return toOutcome(context, workspace.root, await whileFetching(context, work, "the sources"), dryRun);
}

export async function outdated(context: Context): Promise<Outcome> {
  const workspace = chosenWorkspace(context);
  const work = checkOutdated(workspace, { env: fetchEnv(context) });
  const { diagnostics, outdated: behind, template, newerTags } = await whileFetching(context, work, "the sources");
  return {
    root: workspace.root,
    diagnostics,
    text:
      (diagnostics.length === 0 ? "Nothing is behind.\n" : "") +
      newerTags
        .map(
          ({ name, ref, newest }) =>
            `${escapeText(`The source "${name}" is pinned to ${ref}, and ${newest} exists.`)}\n`,
        )
        .join(""),
    data: { outdated: behind, template, newerTags },
  };
}

export async function remove(context: Context, [name]: [string]): Promise<Outcome> {
  const workspace = chosenWorkspace(context);
  const { ok, diagnostics, backup } = await removeSource(workspace, name);
  const kept = backup ? `The files that you had edited are in ${context.address.path(backup)}.\n` : "";
  return {
    root: workspace.root,
    diagnostics,
    text: ok
      ? `Removed ${escapeText(name)}.\n${kept}Next: "${context.address.ws("publish")}" removes its outputs.\n`
      : undefined,
    data: { backup },
  };
}
