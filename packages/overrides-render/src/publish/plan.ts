import { posix } from "node:path";
import { diagnostic, hasErrors, type Diagnostic } from "../diagnostics.js";
import { attempt } from "../errors.js";
import type { Note } from "../note/types.js";
import { allTargets, findTarget, unknownTarget } from "../targets/registry.js";
import type { Target } from "../targets/types.js";
import { CONFIG_FILE } from "../workspace/config.js";
import { openDisk, type Disk } from "../workspace/disk.js";
import type { Workspace } from "../workspace/load.js";
import { emptyManifest, hashSettings, readHistory, type History, type Manifest } from "../workspace/manifest.js";
import type { Change, Drift } from "./changes.js";
import { compareFiles } from "./compare-files.js";
import { compareShared, type SharedFile } from "./compare-shared.js";
import { driftError, needsForce } from "./drift-report.js";
import { isSelected, trustedRecords, type Ledger, type Records } from "./ledger.js";
import { loadVault } from "./load-notes.js";
import { startRouting } from "./outputs.js";
import { routeNotes } from "./route.js";
import { readSettings } from "./settings.js";

export interface PublishOptions {
  /** Publish to these of the workspace's targets, and leave the others' outputs alone. */
  only?: readonly string[];
  /** Replace hand-edited and foreign outputs, after a backup. */
  force?: boolean;
  /** The caller's own targets, so that `ws.yaml` and notes may name them. */
  targets?: readonly Target[];
  /** Notes that are not in the vault, such as a tool's own hook. */
  extraNotes?: readonly Note[];
  onProgress?: (message: string) => void;
}

/** All that a publish reads and owns, in the form that `recordPublish` of `@ws/prompt-roots` takes. */
export interface Footprint {
  sources: string[];
  files: { path: string; content: Uint8Array }[];
  removed: string[];
  shared: SharedFile[];
  /** The path of every output of every target, also of those that `only` leaves out. */
  planned?: string[];
}

/** What a publish would do. Making one writes nothing. */
export interface Plan {
  /** False when something was refused. Such a plan cannot be applied. */
  ok: boolean;
  root: string;
  diagnostics: Diagnostic[];
  /** The ids of the targets published to. */
  targets: string[];
  noteCount: number;
  /** Every file that holds an output, changed or not. */
  outputs: { path: string; targets: string[] }[];
  drift: Drift[];
  changes: Change[];
  footprint: Footprint;
  /** The bytes that planning read from a path, for callers that would otherwise read them again. */
  readFile(path: string): Buffer | undefined;
  /** For `applyPlan`. Its shape is not part of the API. */
  bookkeeping: unknown;
}

export interface Bookkeeping {
  history: History;
  next: Manifest;
}

export function vacatedFiles({ parts }: Records): Set<string> {
  return new Set(parts.filter(({ type, adopted }) => type === "text" || adopted).map(({ file }) => file));
}

function selectTargets(
  enabled: readonly Target[],
  { only, targets }: PublishOptions,
  diagnostics: Diagnostic[],
): Set<string> | undefined {
  const ids = only?.flatMap((name) => {
    const target = findTarget(name, targets);
    if (!target) diagnostics.push(unknownTarget(name, {}, targets));
    else if (!enabled.includes(target))
      diagnostics.push(
        diagnostic("error", "unknown-target", `${target.id} is not among the targets in ${CONFIG_FILE}. Add it there.`),
      );
    return target?.id ?? [];
  });
  return ids && new Set(ids);
}

function checkVault(disk: Disk, vault: string, records: Records, diagnostics: Diagnostic[]): void {
  if (attempt([], vault, () => disk.hasFolder(disk.resolve(vault))) !== false) return;
  const hasOutputs = [...[...records.files.values()].flat(), ...records.parts].some(({ note }) => note !== CONFIG_FILE);
  const effect = hasOutputs ? "publishing would remove every output" : "there are no notes";
  const message = `The vault "${vault}" does not exist, so ${effect}. Correct "vault" in ${CONFIG_FILE}, or create the folder.`;
  diagnostics.push(diagnostic(hasOutputs ? "error" : "warning", "missing-vault", message, { file: CONFIG_FILE }));
}

/** A file that stands where a new output needs a folder would stop the publish halfway. */
function checkFolders({ disk, changes, diagnostics }: Ledger): void {
  const cleared = new Set(changes.filter(({ action }) => action === "remove").map(({ real }) => real));
  for (const { real } of changes.filter(({ action }) => action === "create")) {
    for (
      let folder = posix.dirname(real);
      !cleared.has(folder) && !disk.hasFolder(folder);
      folder = posix.dirname(folder)
    ) {
      cleared.add(folder);
      if (!disk.hasFolder(posix.dirname(folder)) || !disk.exists(folder)) continue;
      diagnostics.push(
        diagnostic("error", "not-a-folder", "Outputs need a folder here. Move this out of the way.", { file: folder }),
      );
    }
  }
}

function withoutRepeats(diagnostics: readonly Diagnostic[]): Diagnostic[] {
  return [
    ...new Map(diagnostics.map((item) => [`${item.file}:${item.line}:${item.target}:${item.message}`, item])).values(),
  ];
}

/** Reads the vault, renders every note and holds the result against the disk. */
export function planPublish(workspace: Workspace, options: PublishOptions = {}): Plan {
  const { root, config } = workspace;
  const disk = openDisk(root);
  const diagnostics = [...workspace.diagnostics];
  const footprint: Footprint = { sources: [], files: [], removed: [], shared: [] };
  const plan: Plan = {
    ok: false,
    root,
    diagnostics,
    targets: [],
    noteCount: 0,
    outputs: [],
    drift: [],
    changes: [],
    footprint,
    readFile: disk.seen,
    bookkeeping: undefined,
  };
  if (!workspace.configured) {
    diagnostics.push(
      diagnostic(
        "error",
        "missing-config",
        `There is no ${CONFIG_FILE} here or above. Run "ws init" or "ws import", or write one: "targets: [claude]".`,
      ),
    );
  }
  const settings = readSettings(workspace, disk, options.targets, diagnostics);
  const only = selectTargets(settings.targets, options, diagnostics);
  const history = attempt(diagnostics, undefined, () => readHistory(disk));
  if (!history || hasErrors(workspace.diagnostics) || !workspace.configured) return plan;

  diagnostics.push(...history.diagnostics);
  const everyTarget = allTargets(options.targets);
  const records = trustedRecords(history, everyTarget, diagnostics);
  checkVault(disk, config.vault, records, diagnostics);
  const vault = loadVault(disk, settings.render, diagnostics, options.onProgress);
  const routing = startRouting(disk, settings.targets, settings.render, diagnostics, vacatedFiles(records));
  routeNotes(
    routing,
    [...vault.notes, ...(options.extraNotes ?? []).map((note) => ({ note, assets: [] }))],
    options.onProgress,
  );

  // After a refusal, a broken note's outputs would pass for orphans; only clashes with people's files are still true.
  const refused = hasErrors(diagnostics);
  const sources = only
    ? (history.manifests[0]?.sources ?? {})
    : { ...vault.sources, [CONFIG_FILE]: hashSettings(config) };
  const next = { ...emptyManifest(), sources };
  const ledger: Ledger = {
    disk,
    vault: config.vault,
    targets: settings.targets,
    allTargets: everyTarget,
    records,
    only,
    next,
    drift: [],
    changes: [],
    diagnostics,
  };
  compareFiles(ledger, routing.files, options.onProgress);
  const shared = compareShared(ledger, routing.parts);
  attempt(diagnostics, undefined, () => checkFolders(ledger));
  const drift = refused ? ledger.drift.filter((item) => needsForce(item) && item.after !== undefined) : ledger.drift;
  const clashes = options.force ? [] : drift.filter(needsForce).map(driftError);
  const hasDuplicates = diagnostics.some(({ code }) => code === "duplicate-name");
  const causes = diagnostics.filter(({ code }) => !hasDuplicates || code !== "output-collision");
  const reported = withoutRepeats([...causes, ...clashes]).filter(
    ({ severity, target }) => severity === "error" || !target || isSelected(ledger, [target]),
  );

  const files = routing.files.filter(({ targets }) => isSelected(ledger, targets));
  const parts = routing.parts.filter(({ targets }) => isSelected(ledger, targets));
  const changes = refused ? [] : ledger.changes;
  return {
    ...plan,
    ok: !hasErrors(reported),
    diagnostics: reported,
    targets: settings.targets.map(({ id }) => id).filter((id) => isSelected(ledger, [id])),
    noteCount: vault.notes.length,
    outputs: [
      ...files.map(({ path, targets }) => ({ path, targets })),
      ...parts.map(({ file, targets }) => ({ path: file, targets })),
    ],
    drift,
    changes,
    footprint: {
      sources: [CONFIG_FILE, ...Object.keys(vault.sources)],
      files: files.map(({ path, bytes }) => ({ path, content: bytes })),
      removed: changes
        .filter(({ action, shared: isShared }) => action === "remove" && !isShared)
        .map(({ path }) => path),
      shared,
      planned: [...routing.files.map(({ path }) => path), ...routing.parts.map(({ file }) => file)],
    },
    bookkeeping: { history, next } satisfies Bookkeeping,
  };
}

/** The findings of `ws check`: the plan's, and an error for each output that is not as the notes say. */
export function checkPlan(plan: Plan): Diagnostic[] {
  return withoutRepeats([...plan.diagnostics, ...plan.drift.filter((drift) => !needsForce(drift)).map(driftError)]);
}
