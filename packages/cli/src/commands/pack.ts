import { resolve } from "node:path";
import {
  checkPack,
  pack as packWorkspace,
  planPack,
  updateManifests,
  type ManifestUpdate,
  type PackPlan,
} from "@ws/pack";
import { childPath, escapeText, hasErrors, plural, relativePath } from "@ws/repo";
import { UsageError, type Context, type Outcome } from "../command.js";
import { withRoots } from "../output/roots.js";
import { loadProject } from "../project.js";
import { formatAcknowledged, formatPaths, PATHS_SHOWN } from "../publish/summary.js";

interface PackFlags {
  out?: string;
  check?: boolean;
  force?: boolean;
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

function inPlace(root: string, { ok, diagnostics, manifest, changes, backup }: ManifestUpdate): Outcome {
  const listed = changes.map(({ action, path }) => `${action === "create" ? "+" : "~"} ${path}\n`).join("");
  const saved = backup ? `What was replaced is in ${escapeText(backup)}.\n` : "";
  return {
    root,
    diagnostics,
    text: ok ? `${listed}The manifests are in line with ${manifest}.\n${saved}` : undefined,
    data: { manifest, changes, backup },
  };
}

export function pack(context: Context, _args: [], { out, check, force }: PackFlags): Outcome {
  if (check && force) throw new UsageError("--force cannot be used with --check, which writes nothing.");
  if (out === "") throw new UsageError("--out needs a folder.");
  const workspace = loadProject(context);
  const updated = out === undefined ? updateManifests(workspace, { check }) : undefined;
  if (updated) return inPlace(workspace.root, updated);
  const options = { out: out && resolve(context.cwd, out), force };
  if (check) return checked(planPack(workspace, options), context);

  const packed = packWorkspace(workspace, { ...options, env: context.env, home: context.home });
  const { ok, root, diagnostics, backup } = packed;
  const saved = backup ? `What was replaced is in ${escapeText(backup)}.\n` : "";
  const changes = ok ? packed.changes.map(({ action, path, targets }) => ({ action, path, targets })) : [];
  return withRoots(context, packed.roots, {
    root,
    diagnostics,
    notice: formatAcknowledged(packed) + (ok ? "" : "Nothing was written.\n"),
    text: ok ? formatResult(packed, context, false) + saved + formatInstall(packed, context) : undefined,
    data: { ...dataOf(packed), changes, backup },
  });
}
