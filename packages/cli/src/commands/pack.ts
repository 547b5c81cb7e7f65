import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { applyPack, checkPack, planPack, type PackPlan } from "@ws/pack";
import type { Footprint } from "@ws/publish";
import { childPath, escapeText, hasErrors, insidePath, relativePath, withWorkspaceLock } from "@ws/repo";
import { UsageError, type Context, type Outcome } from "../command.js";
import { plural } from "../output/terminal.js";
import { loadProject } from "../project.js";
import { PATHS_SHOWN, formatAcknowledged, formatPaths } from "../publish/summary.js";
import { guardPublish } from "../roots/guard.js";

interface PackFlags {
  out?: string;
  check?: boolean;
  force?: boolean;
}

/** A plugin's files are prompt roots too. A pack accepts its own writes, and none of the notes. */
function footprintOf({ files, changes }: PackPlan, folder: string): Footprint {
  const removed = changes.flatMap(({ action, path }) => (action === "remove" ? childPath(folder, path) : []));
  return {
    sources: [],
    files: files.map(({ path, content }) => ({ path: childPath(folder, path), content })),
    removed,
    retired: removed,
    shared: [],
  };
}

function formatInstall({ plugins }: PackPlan, { paint }: Context): string {
  const blocks = plugins.map(({ label, noteCount, install, advice }) => {
    const lines = [...install, ...(advice ? [`# ${advice}`] : [])].map((line) => `  ${escapeText(line)}\n`);
    return `${paint.stdout("bold", label)} (${plural(noteCount, "note")}):\n${lines.join("")}`;
  });
  return `To install:\n${blocks.join("")}`;
}

function formatResult(plan: PackPlan, context: Context, isCheck: boolean): string {
  const place = relativePath(context.cwd, plan.folder);
  const where = `${plural(plan.plugins.length, "plugin")} in ${escapeText(place || ".")}`;
  const changes = plan.changes.map((change) => ({ ...change, path: childPath(place, change.path) }));
  if (isCheck || changes.length === 0) return `Up to date: ${where}, ${plural(plan.files.length, "file")}.\n`;
  const count = (action: string): number => changes.filter((change) => change.action === action).length;
  const listed = context.verbose || changes.length <= PATHS_SHOWN ? formatPaths(changes, context) : "";
  return `${listed}Packed ${where}: ${count("create")} created, ${count("update")} updated, ${count("remove")} removed.\n`;
}

function dataOf({ folder, plugins, acknowledged }: PackPlan): object {
  return { folder, plugins, acknowledged: acknowledged?.length };
}

function checked(plan: PackPlan, context: Context): Outcome {
  const diagnostics = checkPack(plan);
  return {
    root: plan.root,
    diagnostics,
    notice: formatAcknowledged(plan),
    text: hasErrors(diagnostics) ? "Check failed.\n" : formatResult(plan, context, true),
    data: { ...dataOf(plan), drift: plan.drift.map(({ before, after, ...drift }) => drift) },
  };
}

export function pack(context: Context, _args: [], { out, check, force }: PackFlags): Outcome {
  if (check && force) throw new UsageError("--force cannot be used with --check, which writes nothing.");
  if (out === "") throw new UsageError("--out needs a folder.");
  const workspace = loadProject(context);
  const options = { out: out && resolve(context.cwd, out), force };
  if (check) return checked(planPack(workspace, options), context);

  const work = (): Outcome => {
    const plan = planPack(workspace, options);
    const { root, diagnostics } = plan;
    if (!plan.ok)
      return {
        root,
        diagnostics,
        notice: `${formatAcknowledged(plan)}Nothing was written.\n`,
        data: { ...dataOf(plan), changes: [] },
      };
    const inside = insidePath(root, plan.folder);
    // The first baseline takes every file as it is, which is for a publish to do.
    const isWatched = inside !== undefined && existsSync(join(root, ".ws/prompt-roots.json"));
    const guard = isWatched ? guardPublish(context, workspace) : undefined;
    const { backup } = applyPack(plan);
    const roots = guard?.settle(footprintOf(plan, inside ?? ""));
    const saved = backup ? `What was replaced is in ${escapeText(backup)}.\n` : "";
    return {
      root,
      diagnostics: [...diagnostics, ...(roots?.diagnostics ?? [])],
      shown: roots?.shown,
      notice: formatAcknowledged(plan) + (roots?.notice ?? ""),
      text: formatResult(plan, context, false) + saved + formatInstall(plan, context),
      data: {
        ...dataOf(plan),
        changes: plan.changes.map(({ action, path, targets }) => ({ action, path, targets })),
        backup,
      },
    };
  };
  return workspace.configured ? withWorkspaceLock(workspace.root, work) : work();
}
