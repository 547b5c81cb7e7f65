import { listingOf, type View } from "@ws/harnesses";
import { finding, formatSize, type Diagnostic } from "@ws/repo";
import type { HarnessLoads } from "../surveys.js";

/** About 16,000 tokens. */
const LARGE_START_BYTES = 64 * 1024;
const LARGEST_NAMED = 3;

export function checkSkillBudget(view: View, { target, loads }: HarnessLoads): Diagnostic[] {
  const { listed, isDescribed, isByChoice, onSmallerModel, remedy } = listingOf(target, view, loads);
  const [shown, total] = [isDescribed.filter(Boolean).length, listed.length];
  const smaller = onSmallerModel && `${onSmallerModel.model} only ${onSmallerModel.count}`;
  const about = { harness: target.label, shown, total, smaller, remedy };
  const place = {
    file: listed.find((_, index) => !isDescribed[index])?.path ?? listed.at(-1)?.path,
    target: target.id,
  };
  if (shown < total)
    return [
      isByChoice
        ? finding("skill-budget.choice", about, { ...place, severity: "info" })
        : finding("skill-budget.full", about, place),
    ];
  return onSmallerModel && onSmallerModel.count < total
    ? [finding("skill-budget.smaller", about, { ...place, severity: "info" })]
    : [];
}

export function checkStartText({ target, loads }: HarnessLoads): Diagnostic[] {
  const rules = loads
    .filter(({ kind, startBytes }) => kind === "rule" && startBytes > 0)
    .sort((a, b) => b.startBytes - a.startBytes);
  const bytes = rules.reduce((sum, { startBytes }) => sum + startBytes, 0);
  if (bytes <= LARGE_START_BYTES) return [];
  const largest = rules.slice(0, LARGEST_NAMED).map(({ path, startBytes }) => `${path} (${formatSize(startBytes)})`);
  return [
    finding(
      "instruction-budget.large",
      { size: formatSize(bytes), largest },
      { file: rules[0]?.path, target: target.id },
    ),
  ];
}
