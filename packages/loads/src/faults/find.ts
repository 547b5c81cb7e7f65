import type { View } from "@ws/harnesses";
import { uniqueBy, type Diagnostic } from "@ws/repo";
import type { Session } from "@ws/workspace";
import { harnessesCompared, harnessesJudged, survey, type HarnessLoads } from "../surveys.js";
import { checkSkillBudget, checkStartText } from "./budgets.js";
import { findDeadHooks } from "./hooks.js";
import { inspect } from "./inspection.js";
import { findMisplaced } from "./misplaced.js";
import { findOutranked } from "./outranked.js";
import { findDeadReferences } from "./references.js";
import { findRejected, findSkipped } from "./rejections.js";
import { findDeadRules } from "./rules.js";
import { findDriftedTwins } from "./twins.js";

/** The codes that a check gives, and a publish does not. */
export const FAULT_CODES = [
  "rejected-config",
  "dead-guard",
  "misplaced-file",
  "dead-reference",
  "drifted-twin",
  "skill-budget",
  "unmirrored",
];

/** Those that a publish gives too. */
export const SHARED_CODES = ["not-loaded", "instruction-budget"];

/** What is wrong with the agent files that the harnesses of `surveys` meet. */
export function faultsIn(session: Session, view: View, surveys: readonly HarnessLoads[]): Diagnostic[] {
  const inspection = inspect(session, view, surveys);
  const { judged } = inspection;
  const found = [
    ...findRejected(
      view,
      judged.map(({ target }) => target),
    ),
    ...judged.flatMap((one) => [
      ...findDeadRules(inspection, one.target),
      ...findDeadHooks(inspection, one),
      ...findSkipped(one),
      ...findOutranked(session, one, (path) => session.records.files.get(path)?.at(-1)),
    ]),
    ...findMisplaced(inspection),
    ...findDriftedTwins(inspection),
    ...findDeadReferences(inspection),
    ...judged.flatMap((one) => checkSkillBudget(view, one)),
    ...(judged.length > 0 ? judged : inspection.surveys).flatMap(checkStartText),
  ];
  return uniqueBy(found, ({ file, line, target, message }) => `${file} ${line} ${target} ${message}`);
}

/** The same for a start at the top. */
export function findFaults(session: Session): Diagnostic[] {
  const view = session.project.view(".");
  return faultsIn(session, view, survey([...harnessesCompared(session), ...harnessesJudged(session)], view));
}
