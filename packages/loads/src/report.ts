import { joinLoaded, type Loaded, type Target, type View } from "@ws/harnesses";
import { findTargets } from "@ws/harnesses/targets";
import { listMirrored } from "@ws/readers";
import { hasErrors, takeSnapshot, unique, uniqueBy, type Diagnostic, type Result } from "@ws/repo";
import { defaultConfig, openSession, type Session, type Workspace } from "@ws/workspace";
import { acknowledgementTest } from "./acknowledge.js";
import { adviseOn, type Simulate } from "./advice.js";
import { lookAround } from "./around.js";
import { recordedAuthorship } from "./authorship.js";
import { findEditorDifferences } from "./editor.js";
import { faultsIn } from "./faults/find.js";
import { findSkipped } from "./faults/rejections.js";
import { startFolder, type LoadOptions } from "./find.js";
import { describeLackingNotes, findDoubles, findGaps } from "./gaps.js";
import { findRuleStatuses, type RuleStatus } from "./permissions.js";
import {
  harnessesCompared,
  harnessesJudged,
  stopsHarness,
  survey,
  withoutSamples,
  type HarnessLoads,
} from "./surveys.js";
import { withUserLoads, type NameClash } from "./with-user.js";

/** What each harness loads in one workspace, and what about that matters. */
export interface LoadReport extends Loaded {
  /** The start folder, from the workspace's root. */
  at: string;
  /** The harnesses that were asked about. */
  targets: { id: string; label: string }[];
  /** How each deny and ask rule holds in each of them. */
  permissions: RuleStatus[];
  /** With `user`: the names that both the project and the person have. */
  clashes?: NameClash[];
  diagnostics: Diagnostic[];
}

export interface ReportOptions extends Omit<LoadOptions, "planned"> {
  /** A person's own workspace, whose files the harnesses load too. */
  user?: Workspace;
}

function describeGaps(
  session: Session,
  view: View,
  surveys: readonly HarnessLoads[],
  simulate?: Simulate,
): Diagnostic[] {
  const scene = {
    session,
    view,
    authorship: recordedAuthorship(view.tree, session.records, listMirrored(session).notes),
  };
  const gaps = findGaps(scene, surveys);
  return [
    ...adviseOn(
      session,
      view,
      gaps.filter(({ note }) => note === undefined),
      surveys.map(({ target }) => target),
      simulate,
    ),
    ...describeLackingNotes(scene, gaps),
    ...withoutSamples(surveys, view.start).flatMap((one) => [
      ...findSkipped(one),
      ...findDoubles(scene, one),
      ...findEditorDifferences(view, one),
    ]),
  ];
}

function withoutAcknowledged(session: Session, found: readonly Diagnostic[]): Diagnostic[] {
  const tests = (session.workspace.config.acknowledge ?? []).map((entry) => acknowledgementTest(session, [], entry));
  return found.filter((one) => one.severity === "error" || !tests.some((isNamed) => isNamed(one)));
}

/** Compares the harnesses with each other. It needs no `ws.yaml`, and writes nothing. */
export function reportLoads(workspace: Workspace, options: ReportOptions = {}): Result<LoadReport> {
  return reportWithAdvice(workspace, options);
}

/** The project and the person's own set-up, the view from the start folder, and the harnesses that were asked about. */
export function openSessions(
  workspace: Workspace,
  user: Workspace | undefined,
  options: LoadOptions,
): Result<{ session: Session; own?: Session; view: View; shown: Target[] }> {
  const opened = openSession(workspace, { ...options, snapshot: takeSnapshot() });
  const asked = findTargets(options.only ?? [], options.targets);
  // What is there counts, whatever the person's ws.yaml says.
  const own = user && openSession({ ...user, config: defaultConfig(), diagnostics: [] }, options);
  const diagnostics = [...opened.diagnostics, ...asked.diagnostics, ...(own?.diagnostics ?? [])];
  const { session } = opened;
  if (!session || hasErrors(diagnostics)) return { ok: false, diagnostics };
  const view = { ...session.project.view(startFolder(options.at)), around: lookAround(session, own?.session) };
  return {
    ok: true,
    diagnostics,
    session,
    own: own?.session,
    view,
    shown: options.only ? asked.targets : harnessesCompared(session),
  };
}

export function reportWithAdvice(
  workspace: Workspace,
  { user, ...options }: ReportOptions,
  simulate?: Simulate,
): Result<LoadReport> {
  const opened = openSessions(workspace, user, options);
  if (!opened.ok) return opened;
  const { session, own, view, shown, diagnostics: faults } = opened;
  const compared = unique([...harnessesCompared(session), ...shown]);
  const surveys = survey([...compared, ...harnessesJudged(session)], view);
  const isShown = ({ target }: { target?: string }): boolean =>
    target === undefined || shown.some(({ id }) => id === target);
  const running = surveys.map((one) => (stopsHarness(one.target, view) ? { ...one, loads: [] } : one));
  const { loads, misses } = joinLoaded(running);
  const inProject = { loads: loads.filter(isShown), misses: misses.filter(isShown), diagnostics: [] };
  const { diagnostics, ...all } = own ? withUserLoads(view, own, shown, inProject) : inProject;
  const others = surveys.filter(({ target }) => compared.includes(target));
  const found = [
    ...faultsIn(session, view, surveys).filter((one) => !options.only || isShown(one)),
    ...diagnostics,
    ...describeGaps(session, view, others, simulate).filter(isShown),
  ];
  return {
    ok: true,
    at: view.start,
    targets: shown.map(({ id, label }) => ({ id, label })),
    ...all,
    permissions: findRuleStatuses(view, running).filter(isShown),
    diagnostics: [
      ...faults,
      ...uniqueBy(
        withoutAcknowledged(session, found),
        ({ file, line, target, message }) => `${file} ${line} ${target} ${message}`,
      ),
    ],
  };
}
