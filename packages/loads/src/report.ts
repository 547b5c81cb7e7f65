import { isDefaultTarget, joinLoaded, whatLoads, type Loaded, type Target } from "@ws/harnesses";
import { findTargets, isProgram } from "@ws/harnesses/targets";
import { hasErrors, unique, type Diagnostic, type Result } from "@ws/repo";
import { defaultConfig, detectTargets, openSession, type Session, type Workspace } from "@ws/workspace";
import { startFolder, type LoadOptions } from "./find.js";
import { findGaps } from "./gaps.js";
import { findRuleStatuses, type RuleStatus } from "./permissions.js";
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

/** The workspace's targets. Without any, the usual harnesses and the others that have files here. */
function harnessesOf({ targets, everyTarget, workspace }: Session): Target[] {
  const present = detectTargets(workspace.root, everyTarget);
  const configured = targets.filter(isProgram);
  return configured.length > 0
    ? configured
    : everyTarget.filter((target) => isProgram(target) && (isDefaultTarget(target) || present.includes(target.id)));
}

/** A harness whose own rules are enough needs no guard, so its absence is no gap. */
function withoutGuard<T extends Loaded>(survey: T): T {
  return { ...survey, loads: survey.loads.filter(({ kind }) => kind !== "permission") };
}

/** Compares the harnesses with each other. It needs no `ws.yaml`, and writes nothing. */
export function reportLoads(workspace: Workspace, { user, ...options }: ReportOptions = {}): Result<LoadReport> {
  const opened = openSession(workspace, options);
  const asked = findTargets(options.only ?? [], options.targets);
  // What is there counts, whatever the person's ws.yaml says.
  const own = user && openSession({ ...user, config: defaultConfig(), diagnostics: [] }, options);
  const faults = [...opened.diagnostics, ...asked.diagnostics, ...(own?.diagnostics ?? [])];
  const { session } = opened;
  if (!session || hasErrors(faults)) return { ok: false, diagnostics: faults };

  const at = startFolder(options.at);
  const shown = options.only ? asked.targets : harnessesOf(session);
  const compared = unique([...harnessesOf(session), ...shown]);
  const surveys = compared.map((target) => ({ target, ...whatLoads(target, session.project.view(at)) }));
  const isShown = ({ target }: { target?: string }): boolean => shown.some(({ id }) => id === target);
  const { loads, misses } = joinLoaded(surveys);
  const inProject = { loads: loads.filter(isShown), misses: misses.filter(isShown), diagnostics: [] };
  const { diagnostics, ...all } = own?.session ? withUserLoads(session, own.session, shown, inProject) : inProject;
  return {
    ok: true,
    at,
    targets: shown.map(({ id, label }) => ({ id, label })),
    ...all,
    permissions: findRuleStatuses(session, at, surveys).filter(isShown),
    diagnostics: [...faults, ...diagnostics, ...findGaps(session, at, surveys.map(withoutGuard)).filter(isShown)],
  };
}
