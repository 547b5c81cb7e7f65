// How each permission rule in a project's files holds in each harness.
import {
  filesByTemplate,
  GUARD_NAME,
  loadingOf,
  parseAt,
  settingsAt,
  stringsIn,
  type Decision,
  type PermissionRule,
  type Target,
  type View,
} from "@ws/harnesses";
import { RUNNER_FOLDER, type RuleData } from "@ws/hook-runner";
import { enforcementOf, renderOneRule, rulesOf, type Enforcement } from "@ws/overrides-render/internal";
import { getAt, groupBy } from "@ws/repo";
import { chooseFile } from "@ws/workspace";
import { statedRules } from "./own-rules.js";
import { textAt, type HarnessLoads } from "./surveys.js";

export interface RuleStatus {
  target: string;
  decision: Decision;
  /** In Claude Code's syntax. */
  rule: string;
  enforcement: Enforcement;
}

/** `Bash(x:*)` and `Bash(x *)` are one rule. */
export const ruleKey = ({ decision, text }: PermissionRule): string => `${decision} ${text.replace(/:\*\)$/, " *)")}`;

/** The permission notes that ws's guard enforces. */
export function guardedNotes(view: View): (RuleData & { path: string })[] {
  return filesByTemplate(view, ".", `${RUNNER_FOLDER}/permissions/{name}.json`).map((path) => {
    const data = parseAt(view, path)?.fields ?? {};
    return { ...data, path, targets: stringsIn(data.targets), deny: stringsIn(data.deny), ask: stringsIn(data.ask) };
  });
}

function isNative(view: View, target: Target, rule: PermissionRule): boolean {
  const { settings = [], file, express, findIdle } = target.kinds.permission ?? {};
  const { lines, entries } = express?.(rule) ?? {};
  const data = settingsAt(target, view, chooseFile(view.tree, settings));
  if (findIdle?.(rule, [], (name) => view.tree.kindOf(name) !== undefined)) return false;
  return (
    statedRules(target, view).some((other) => ruleKey(other.rule) === ruleKey(rule)) ||
    entries?.every(({ at, value }) => stringsIn(getAt(data, at)).includes(value)) === true ||
    (lines !== undefined && filesByTemplate(view, ".", file ?? "").some((path) => textAt(view, path).includes(lines)))
  );
}

/** The rules as people wrote them, whether or not the harness takes the file. */
function writtenRules(view: View, { kinds: { permission } }: Target): PermissionRule[] {
  return (permission?.read?.paths ?? [])
    .flatMap((template) => filesByTemplate(view, ".", template))
    .flatMap((path) => permission?.read?.rules(textAt(view, path), parseAt(view, path)?.fields ?? {}) ?? [])
    .map(({ rule }) => rule);
}

/** Every deny and ask rule that some harness has here, for each of `surveys`. */
export function findRuleStatuses(view: View, surveys: readonly HarnessLoads[]): RuleStatus[] {
  const notes = guardedNotes(view);
  const all = [...view.targets.flatMap((target) => writtenRules(view, target)), ...notes.flatMap(rulesOf)];
  return Array.from(groupBy(all, ruleKey).values(), ([first]) => first)
    .filter(({ decision }) => decision !== "allow")
    .flatMap((rule) =>
      surveys.map(({ target, loads }) => {
        const isListed = notes.some(
          (data) => data.targets.includes(target.id) && rulesOf(data).map(ruleKey).includes(ruleKey(rule)),
        );
        const isGuarded =
          isListed && renderOneRule(target, rule).isGuarded && loads.some(({ name }) => name === GUARD_NAME);
        const findsSettings = view.start === "." || loadingOf(target).hook?.looksUp === true;
        return {
          target: target.id,
          decision: rule.decision,
          rule: rule.text,
          enforcement: enforcementOf(findsSettings && isNative(view, target, rule), isGuarded),
        };
      }),
    );
}
