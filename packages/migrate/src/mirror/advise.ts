import type { LoadReport, ReportOptions } from "@ws/loads";
import { reportWithAdvice, type Simulation, type Wish } from "@ws/loads/internal";
import type { Result } from "@ws/repo";
import { BARE_SHARE, SHARE_KINDS, type Session, type ShareKind, type Workspace } from "@ws/workspace";
import { tryMirror } from "./trial.js";

/** What a mirror of these kinds, and the publish after it, would leave. */
function simulate(session: Session, { share, links }: Wish, { targets }: ReportOptions): Simulation {
  const trial = tryMirror(session, { share, links, targets });
  const { plan, work } = trial.planning;
  const { config } = session.workspace;
  const isNew = (kind: ShareKind): boolean =>
    !(config.share ?? (config.mirror ? SHARE_KINDS : BARE_SHARE)).includes(kind);
  const isListed = (kind: ShareKind): boolean =>
    session.workspace.configured && !trial.survey.found.some((one) => one.kind === kind) && !isNew(kind);
  return {
    session: trial.session,
    plan: plan.ok && work ? { changes: plan.changes, owned: work.compared.owned } : undefined,
    notes: work?.mirrored.notes ?? [],
    said: [...plan.diagnostics, ...(plan.acknowledged ?? []), ...trial.survey.diagnostics],
    flagsFor(kind) {
      const flags = [...(isNew(kind) ? [`--share ${kind}`] : []), ...(links ? ["--links"] : [])];
      return flags.length === 0 && isListed(kind) && trial.newTargets.length === 0 ? undefined : flags;
    },
  };
}

/** `reportLoads`, where each gap comes with the command that has been seen to fill it, or with the reason why none does. */
export function adviseOnLoads(workspace: Workspace, options: ReportOptions = {}): Result<LoadReport> {
  return reportWithAdvice(workspace, options, (session, wish) => simulate(session, wish, options));
}
