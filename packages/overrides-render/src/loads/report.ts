import { joinLoaded, whatLoads, type Loaded, type Target } from "@ws/harnesses";
import { findTargets, isProgram } from "@ws/harnesses/targets";
import { hasErrors, unique, type Diagnostic, type Result } from "@ws/repo";
import { detectTargets } from "../import/detect.js";
import { openSession, type Session } from "../publish/session.js";
import type { Workspace } from "../workspace/load.js";
import { startFolder, type LoadOptions } from "./find.js";
import { findGaps } from "./gaps.js";
import { findRuleStatuses, type RuleStatus } from "./permissions.js";

/** What each harness loads in one workspace, and what about that matters. */
export interface LoadReport extends Loaded {
  /** The start folder, from the workspace's root. */
  at: string;
  /** The harnesses that were asked about. */
  targets: { id: string; label: string }[];
  /** How each deny and ask rule holds in each of them. */
  permissions: RuleStatus[];
  diagnostics: Diagnostic[];
}

/** The workspace's targets. Without any, the verified harnesses and the others that have files here. */
function harnessesOf({ targets, everyTarget, workspace }: Session): Target[] {
  const present = detectTargets(workspace.root, everyTarget);
  const configured = targets.filter(isProgram);
  return configured.length > 0
    ? configured
    : everyTarget.filter((target) => isProgram(target) && (target.verified || present.includes(target.id)));
}

/** A harness whose own rules are enough needs no guard, so its absence is no gap. */
function withoutGuard<T extends Loaded>(survey: T): T {
  return { ...survey, loads: survey.loads.filter(({ kind }) => kind !== "permission") };
}

/** Compares the harnesses with each other. It needs no `ws.yaml`, and writes nothing. */
export function reportLoads(workspace: Workspace, options: Omit<LoadOptions, "planned"> = {}): Result<LoadReport> {
  const opened = openSession(workspace, options);
  const asked = findTargets(options.only ?? [], options.targets);
  const faults = [...opened.diagnostics, ...asked.diagnostics];
  const { session } = opened;
  if (!session || hasErrors(faults)) return { ok: false, diagnostics: faults };

  const at = startFolder(options.at);
  const shown = options.only ? asked.targets : harnessesOf(session);
  const compared = unique([...harnessesOf(session), ...shown]);
  const surveys = compared.map((target) => ({ target, ...whatLoads(target, session.project.view(at)) }));
  const isShown = ({ target }: { target?: string }): boolean => shown.some(({ id }) => id === target);
  const { loads, misses } = joinLoaded(surveys);
  return {
    ok: true,
    at,
    targets: shown.map(({ id, label }) => ({ id, label })),
    loads: loads.filter(isShown),
    misses: misses.filter(isShown),
    permissions: findRuleStatuses(session, at, surveys).filter(isShown),
    diagnostics: [...faults, ...findGaps(session, at, surveys.map(withoutGuard)).filter(isShown)],
  };
}
