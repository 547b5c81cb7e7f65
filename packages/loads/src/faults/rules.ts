import { parseAt, type Target } from "@ws/harnesses";
import { lineOfSetting } from "@ws/outputs";
import { finding, getAt, listOf, type Diagnostic } from "@ws/repo";
import { statedRules } from "../own-rules.js";
import { textAt } from "../surveys.js";
import type { Inspection } from "./inspection.js";

/** The deny and ask rules that a harness loads, and that stop nothing. */
export function findDeadRules({ view }: Inspection, target: Target): Diagnostic[] {
  const { read, findIdle } = target.kinds.permission ?? {};
  if (!read || !findIdle) return [];
  const stated = statedRules(target, view).filter(({ rule }) => rule.decision !== "allow");
  const all = stated.map(({ rule }) => rule);
  return stated.flatMap(({ rule, path, at = [] }) => {
    const idle = findIdle(rule, all, (name) => view.tree.kindOf(name) !== undefined);
    if (!idle) return [];
    const index = listOf(getAt(parseAt(view, path)?.fields, at)).indexOf(rule.text);
    const line = lineOfSetting(path, textAt(view, path), [...at, index]);
    return finding("dead-guard.rule", { rule: rule.text, ...idle }, { file: path, line, target: target.id });
  });
}
