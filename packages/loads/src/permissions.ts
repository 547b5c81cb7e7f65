// How each permission rule in a project's files holds in each harness.
import {
  GUARD_NAME,
  loadingOf,
  stringsIn,
  type Decision,
  type Loaded,
  type PermissionRule,
  type Target,
} from "@ws/harnesses";
import { RUNNER_FOLDER } from "@ws/hook-runner";
import { enforcementOf, renderOneRule, rulesOf, type Enforcement } from "@ws/overrides-render/internal";
import { decodeLeniently, getAt, sameData, uniqueBy, type Fields } from "@ws/repo";
import { chooseFile, type Project, type Session } from "@ws/workspace";
import { filesOf, ownRules } from "./own-rules.js";

export interface RuleStatus {
  target: string;
  decision: Decision;
  /** In Claude Code's syntax. */
  rule: string;
  enforcement: Enforcement;
}

const textAt = ({ tree }: Project, path: string): string => decodeLeniently(tree.read(path) ?? Buffer.alloc(0));
const dataAt = (project: Project, path: string): Fields =>
  project.parse(path, project.tree.read(path) ?? Buffer.from("{}")).fields ?? {};

function isNative(project: Project, target: Target, rule: PermissionRule): boolean {
  const { settings = [], file, express } = target.kinds.permission ?? {};
  const { lines, entries } = express?.(rule) ?? {};
  const data = dataAt(project, chooseFile(project.tree, settings));
  return (
    ownRules(project, project.tree, target).some((other) => sameData(other, rule)) ||
    entries?.every(({ at, value }) => stringsIn(getAt(data, at)).includes(value)) === true ||
    (lines !== undefined && filesOf(project.tree, file ?? "").some((path) => textAt(project, path).includes(lines)))
  );
}

/** Every deny and ask rule that some harness has here, for each of `surveys`. */
export function findRuleStatuses(
  { project, everyTarget }: Session,
  at: string,
  surveys: readonly ({ target: Target } & Loaded)[],
): RuleStatus[] {
  const notes = filesOf(project.tree, `${RUNNER_FOLDER}/permissions/{name}.json`).map((path) => dataAt(project, path));
  const rulesIn = (data: Fields): PermissionRule[] => rulesOf({ deny: stringsIn(data.deny), ask: stringsIn(data.ask) });
  const all = [...everyTarget.flatMap((target) => ownRules(project, project.tree, target)), ...notes.flatMap(rulesIn)];
  return uniqueBy(all, ({ decision, text }) => `${decision} ${text}`)
    .filter(({ decision }) => decision !== "allow")
    .flatMap((rule) =>
      surveys.map(({ target, loads }) => {
        const isListed = notes.some(
          (data) => stringsIn(data.targets).includes(target.id) && rulesIn(data).some((other) => sameData(other, rule)),
        );
        const isGuarded =
          isListed && renderOneRule(target, rule).isGuarded && loads.some(({ name }) => name === GUARD_NAME);
        const findsSettings = at === "." || loadingOf(target).hook?.looksUp === true;
        return {
          target: target.id,
          decision: rule.decision,
          rule: rule.text,
          enforcement: enforcementOf(findsSettings && isNative(project, target, rule), isGuarded),
        };
      }),
    );
}
