import { findFaults } from "@ws/loads/internal";
import {
  hashContent,
  homeRefusal,
  openDisk,
  openTree,
  takeSnapshot,
  type Diagnostic,
  type Snapshot,
  type StampTable,
} from "@ws/repo";
import { mergeBaseWith, openSession, workspaceAt, type Past, type Workspace } from "@ws/workspace";
import { ignoredIn } from "./ignored.js";
import type { PlanOptions } from "./plan/types.js";
import { checkRoots } from "./roots/guard.js";
import type { RootsReport } from "./roots/report.js";
import { withDueAsNotice, withoutEarlier } from "./since.js";
import { recallSurvey, tableFor, type Survey, type TableOptions } from "./survey/recall.js";
import { surveyOutputs, type Surveyed } from "./survey/survey.js";

export interface CheckOptions extends Pick<PlanOptions, "targets" | "extraNotes" | "onProgress">, TableOptions {
  /** Fail on any change to a file that agents obey which nobody has accepted. Every byte is then read. */
  strictPromptRoots?: boolean;
  /** Fail on a warning too, unless it is acknowledged. */
  strict?: boolean;
  /** A git revision. Only what is new since the merge base with it is reported. Throws `unknown-revision`. */
  since?: string;
}

export interface Checked {
  ok: boolean;
  root: string;
  diagnostics: Diagnostic[];
  /** Absent without a `ws.yaml`. */
  outputs?: Survey;
  roots: RootsReport;
  /** The files and folders that git ignores, whose text a report must not quote. Absent where git was not asked. */
  ignored?: string[];
}

function surveyFor(workspace: Workspace, options: CheckOptions, snapshot: Snapshot, given?: StampTable): Surveyed {
  // A caller's own targets and notes are nothing that a table could compare.
  const table = (options.targets ?? options.extraNotes) ? undefined : given;
  const survey = table && recallSurvey(workspace, table);
  return survey ? { survey } : surveyOutputs(workspace, options, snapshot, table);
}

function faultsWithoutConfig(workspace: Workspace, { targets }: CheckOptions, snapshot: Snapshot): Diagnostic[] {
  const { session } = workspace.isUser ? {} : openSession(workspace, { targets, snapshot });
  return session ? findFaults(session) : [];
}

function findingsAtBase({ workspace, snapshot }: Past, options: CheckOptions): Diagnostic[] {
  const { survey } = workspace.configured ? surveyOutputs(workspace, options, snapshot) : {};
  return survey
    ? [...survey.faults, ...withDueAsNotice(workspace, survey)]
    : faultsWithoutConfig(workspace, options, snapshot);
}

/** The hidden text in the files that the change leaves alone is old. */
function withoutOldRoots(roots: RootsReport, { workspace: { root }, snapshot }: Past): RootsReport {
  const [before, now] = [openTree(openDisk({ root, snapshot })), openTree(openDisk(root))];
  const isOld = ({ code, file = "" }: Diagnostic): boolean =>
    code === "hidden-text" &&
    hashContent(before.read(file) ?? Buffer.alloc(0)) === hashContent(now.read(file) ?? Buffer.alloc(0));
  return { ...roots, diagnostics: roots.diagnostics.filter((found) => !isOld(found)) };
}

/** All that `ws check` does. Each output that is not as the notes say is an error. It writes nothing in the workspace. */
export function checkWorkspace(workspace: Workspace, options: CheckOptions = {}): Checked {
  if (workspace.isHome) throw homeRefusal();
  const isStrict = options.strictPromptRoots === true;
  const base =
    options.since === undefined ? undefined : workspaceAt(workspace, mergeBaseWith(workspace, options.since));
  const table = isStrict ? undefined : tableFor(workspace, options);
  const snapshot = table?.snapshot ?? takeSnapshot();
  const { survey, readFile } = workspace.configured ? surveyFor(workspace, options, snapshot, table) : {};
  const reviewed = checkRoots(
    workspace,
    { ...options, readFile, snapshot, isReadOnly: true, comparesWithHead: isStrict },
    isStrict,
  );
  const roots = base ? withoutOldRoots(reviewed, base) : reviewed;
  table?.save();
  const faults = survey?.faults ?? faultsWithoutConfig(workspace, options, snapshot);
  const found = [...faults, ...(survey && base ? withDueAsNotice(workspace, survey) : (survey?.diagnostics ?? []))];
  const diagnostics = [
    ...(base && found.length > 0 ? withoutEarlier(found, findingsAtBase(base, options)) : found),
    ...roots.diagnostics,
  ];
  const fails = ({ severity }: Diagnostic): boolean =>
    severity === "error" || (severity === "warning" && options.strict === true);
  const ignored = ignoredIn(workspace, snapshot);
  return { ok: !diagnostics.some(fails), root: workspace.root, diagnostics, outputs: survey, roots, ignored };
}
