// A `ws mirror` and the publish after it, carried out in memory.
import { whatLoads, type Target } from "@ws/harnesses";
import { findTargets, isProgram } from "@ws/harnesses/targets";
import { emptyManifest, formatManifest, withChanges } from "@ws/outputs";
import { startPlan, type Planning } from "@ws/publish/internal";
import { decode, once } from "@ws/repo";
import { configSchemaComment, editConfig, parseConfig, type Session, type Workspace } from "@ws/workspace";
import { workOutEdits, type MirrorEdits, type MirrorOptions } from "./edits.js";

export interface Trial extends MirrorEdits {
  /** `ws.yaml` as it would be. */
  bytes: Buffer;
  session: Session;
  planning: Planning;
}

/** What a publish would add to the repository. A link counts as a file of one line. */
export interface Price {
  files: number;
  lines: number;
  /** For each target: how much text it has at every start. */
  startBytes: { target: string; before: number; after: number }[];
}

const HEADING =
  "# ws gives the files under `mirror` to the targets that lack them, and never changes what you wrote there.\n";

export function tryMirror(session: Session, options: MirrorOptions): Trial {
  const { workspace, workspaceDisk } = session;
  const worked = workOutEdits(session, options, findTargets(options.to ?? [], options.targets).targets);
  const edited = editConfig(workspaceDisk, worked.edits);
  const bytes = workspace.configured
    ? edited
    : Buffer.concat([Buffer.from(configSchemaComment(workspace) + HEADING), edited]);
  const next: Workspace = { ...workspace, configured: true, ...parseConfig(decode(bytes).text) };
  const planning = startPlan(next, { targets: options.targets }, workspaceDisk.snapshot);
  return { ...worked, bytes, planning, session: planning.work?.session ?? session };
}

const linesIn = (text: Buffer | string = ""): number =>
  text.toString().replace(/\n$/, "").split("\n").length * Number(text.length > 0);

function measure({ session, planning: { plan, work } }: Trial): {
  files: number;
  lines: number;
  startOf: (target: Target) => number;
} {
  const view = session.project.view(".", withChanges(session.project.tree, plan.changes));
  const record = formatManifest({
    ...emptyManifest(),
    ...work?.compared.owned,
  });
  return {
    files: plan.changes.reduce(
      (sum, { before, after }) => sum + Number(after !== undefined) - Number(before !== undefined),
      0,
    ),
    lines: plan.changes.reduce((sum, { before, after }) => sum + linesIn(after) - linesIn(before), linesIn(record)),
    startOf: (target) => whatLoads(target, view).loads.reduce((sum, { startBytes }) => sum + startBytes, 0),
  };
}

/** Gives what another trial adds to `base`. */
export function pricesAgainst(base: Trial): (other: Trial) => Price {
  const before = once(() => measure(base));
  const targets = base.session.targets.filter(isProgram);
  const atStart = once(() => targets.map(before().startOf));
  return (other) => {
    const after = measure(other);
    return {
      files: after.files - before().files,
      lines: after.lines - before().lines,
      startBytes: targets.map((target, index) => ({
        target: target.id,
        before: atStart()[index] ?? 0,
        after: after.startOf(target),
      })),
    };
  };
}
