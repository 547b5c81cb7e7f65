// Secretlint's rules. Its own runner is asynchronous, but each rule is a plain function of a text.
import { once } from "../data/values.js";

/** Where a secret starts and ends in a text. */
export type Span = [start: number, end: number];

interface Rule {
  meta: { type: string };
  create(
    context: { createTranslator: () => () => string; report: (found: { range: Span }) => void },
    options: object,
  ): { file(source: { content: string; ext: string }): void };
}

const scanners = once(() => {
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- most runs meet nothing that looks like a key
  const { rules } = require("@secretlint/secretlint-rule-preset-recommend") as { rules: Rule[] };
  return rules.filter(({ meta }) => meta.type === "scanner");
});

export function matchRuleSet(content: string): Span[] {
  const spans: Span[] = [];
  const context = { createTranslator: () => () => "", report: ({ range }: { range: Span }) => void spans.push(range) };
  for (const rule of scanners()) rule.create(context, {}).file({ content, ext: "" });
  return spans;
}
