import { conventionsOf } from "@ws/harnesses";
import { isSelected, planOutputs, type Differences, type OutputPlan, type Scope, type Wanted } from "@ws/outputs";
import { CONFIG_FILE, diagnostic, hasErrors, homeRefusal, toDiagnostic, uniqueBy, type Diagnostic } from "@ws/repo";
import { routeNotes } from "../route/route.js";
import { listAll, type NoteListing } from "../sources/source.js";
import { vaultSource } from "../sources/vault.js";
import type { Workspace } from "../workspace/load.js";
import { hashSettings } from "../workspace/settings-hash.js";
import { driftError, needsForce } from "./drift-report.js";
import { checkPlace, checkVault } from "./guards.js";
import { changedTest, markRerouted } from "./history-checks.js";
import { findLosses } from "./losses.js";
import { selectTargets } from "./selection.js";
import { openSession, type Session } from "./session.js";
import { checkSharedFiles } from "./shared-warnings.js";
import type { Bookkeeping, Footprint, Plan, PublishOptions } from "./types.js";

function withoutRepeats(diagnostics: readonly Diagnostic[]): Diagnostic[] {
  return uniqueBy(diagnostics, ({ file, line, target, message }) => `${file}:${line}:${target}:${message}`);
}

function refusedPlan({ root }: Workspace, diagnostics: Diagnostic[]): Plan {
  const footprint = { sources: [], files: [], removed: [], shared: [] };
  const nothing = { targets: [], noteCount: 0, outputs: [], drift: [], changes: [], footprint };
  return { ok: false, root, diagnostics, ...nothing, readFile: () => undefined, bookkeeping: undefined };
}

function missingConfig(): Diagnostic {
  const message = `There is no ${CONFIG_FILE} here or above. Run "ws init" or "ws import", or write one: "targets: [claude]".`;
  return diagnostic("error", "missing-config", message);
}

function scopeOf(session: Session, only: Scope["only"]): Scope {
  const { disk, records, everyTarget } = session;
  return {
    disk,
    records,
    only,
    checkPlace: (path, real) => checkPlace(session, path, real),
    baseOf: (path) => conventionsOf(path, everyTarget).base,
  };
}

/** Decides what is reported, and whether the changes may be made. `earlier` is what reading and routing found. */
function judge(
  earlier: readonly Diagnostic[],
  compared: Differences,
  { force, only }: { force?: boolean; only: Scope["only"] },
): Pick<Plan, "ok" | "diagnostics" | "drift" | "changes"> {
  // After a refusal, a broken note's outputs would pass for orphans; only clashes with people's files are still true.
  const isRefused = hasErrors(earlier);
  const drift = isRefused
    ? compared.drift.filter((item) => needsForce(item) && item.after !== undefined)
    : compared.drift;
  const clashes = force ? [] : drift.filter(needsForce).map(driftError);
  const hasDuplicates = earlier.some(({ code }) => code === "duplicate-name");
  const causes = [...earlier, ...compared.diagnostics].filter(
    ({ code }) => !hasDuplicates || code !== "output-collision",
  );
  const diagnostics = withoutRepeats([...causes, ...clashes]).filter(
    ({ severity, target }) => severity === "error" || !target || isSelected({ only }, [target]),
  );
  return { ok: !hasErrors(diagnostics), diagnostics, drift, changes: isRefused ? [] : compared.changes };
}

function listOutputs(scope: Scope, { files, parts }: Wanted): Plan["outputs"] {
  const all = [
    ...files.map(({ path, targets }) => ({ path, targets })),
    ...parts.map(({ file, targets }) => ({ path: file, targets })),
  ];
  return all.filter(({ targets }) => isSelected(scope, targets));
}

function footprintOf(
  scope: Scope,
  listing: NoteListing,
  wanted: Wanted,
  { shared, changes }: Pick<OutputPlan, "shared" | "changes">,
): Footprint {
  return {
    sources: [CONFIG_FILE, ...Object.keys(listing.files)],
    files: wanted.files
      .filter(({ targets }) => isSelected(scope, targets))
      .map(({ path, bytes }) => ({ path, content: bytes })),
    removed: changes.filter((change) => change.action === "remove" && !change.shared).map(({ path }) => path),
    shared: shared.map(({ file }) => file),
    planned: [...wanted.files.map(({ path }) => path), ...wanted.parts.map(({ file }) => file)],
  };
}

function bookkeepingOf(
  { workspace, destination, history }: Session,
  scope: Scope,
  listing: NoteListing,
  { owned }: OutputPlan,
): Bookkeeping {
  // The sources stand for the last publish to every target.
  const sources = scope.only
    ? (history.manifests[0]?.sources ?? {})
    : { ...listing.files, [CONFIG_FILE]: hashSettings(workspace.config) };
  return { root: destination.root, stateRoot: destination.stateRoot, history, next: { sources, ...owned } };
}

/** Reads the notes, renders each, and holds the result against the disk. */
export function planPublish(workspace: Workspace, options: PublishOptions = {}): Plan {
  const { sources = [vaultSource], extraNotes = [], force, onProgress } = options;
  if (!workspace.configured)
    return refusedPlan(workspace, [workspace.isHome ? toDiagnostic(homeRefusal()) : missingConfig()]);
  const { session, diagnostics } = openSession(workspace, options);
  if (!session) return refusedPlan(workspace, diagnostics);

  const selection = selectTargets(session.targets, options);
  const vaultFaults = sources.includes(vaultSource) ? checkVault(session) : [];
  const listing = listAll(sources, { disk: session.workspaceDisk, options: session.options, onProgress });
  const notes = [...listing.notes, ...extraNotes.map((note) => ({ note, assets: [] }))];
  const routed = routeNotes(notes, session, onProgress);
  const scope = scopeOf(session, selection.only);
  const compared = planOutputs(routed, scope, onProgress);
  const warnings = checkSharedFiles(session, routed.parts, compared.shared);

  const earlier = [
    diagnostics,
    selection.diagnostics,
    vaultFaults,
    listing.diagnostics,
    routed.diagnostics,
    warnings,
  ].flat();
  // A finding that names the file and the harness already has said it.
  const isNews = ({ file, target }: Diagnostic): boolean =>
    !earlier.some((said) => said.code === "shadowed-file" && said.file === file && said.target === target);
  const losses = hasErrors(earlier) ? [] : findLosses(session, compared, changedTest(session, listing)).filter(isNews);
  const drift = markRerouted(session, listing, compared.drift);
  const verdict = judge([...earlier, ...losses], { ...compared, drift }, { force, only: selection.only });
  return {
    ...verdict,
    root: workspace.root,
    targets: session.targets.map(({ id }) => id).filter((id) => isSelected(scope, [id])),
    noteCount: listing.notes.length,
    outputs: listOutputs(scope, routed),
    footprint: footprintOf(scope, listing, routed, { ...compared, ...verdict }),
    readFile: session.workspaceDisk.seen,
    bookkeeping: bookkeepingOf(session, scope, listing, compared),
  };
}

/** The findings of `ws check`: the plan's, and an error for each output that is not as the notes say. */
export function checkPlan(plan: Plan): Diagnostic[] {
  return withoutRepeats([...plan.diagnostics, ...plan.drift.filter((drift) => !needsForce(drift)).map(driftError)]);
}
