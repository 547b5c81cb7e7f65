import type { Decision } from "@ws/harnesses";
import { RUNNER_FOLDER, type RuleData } from "@ws/hook-runner";
import { formatJson, unique } from "@ws/repo";
import type { RenderedFile, RenderedRule, Rendering } from "../../render/rendering.js";

export function needsGuard({ rules = [] }: Rendering): boolean {
  return rules.some(({ isGuarded }) => isGuarded);
}

function textsOf(rules: readonly RenderedRule[], decision: Decision): string[] | undefined {
  const texts = unique(rules.flatMap(({ rule }) => (rule.decision === decision ? rule.text : [])));
  return texts.length > 0 ? texts : undefined;
}

/** What the guard needs of one note. It is the same for every harness, but for who asks by itself. */
export function guardData(name: string, guarded: readonly Rendering[]): RenderedFile {
  const all = guarded.flatMap(({ rules = [] }) => rules.filter(({ isGuarded }) => isGuarded));
  const askedBy = guarded.flatMap(({ target, rules = [] }) => {
    const texts = textsOf(
      rules.filter(({ native }) => native && !native.givesWay),
      "ask",
    );
    return texts ? [[target.id, texts] as const] : [];
  });
  const data = {
    targets: guarded.map(({ target }) => target.id),
    deny: textsOf(all, "deny"),
    ask: textsOf(all, "ask"),
    askedBy: askedBy.length > 0 ? Object.fromEntries(askedBy) : undefined,
  } satisfies RuleData;
  return { path: `${RUNNER_FOLDER}/permissions/${name}.json`, text: formatJson(data), fields: data };
}
