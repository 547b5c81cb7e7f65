// It gives its list of skills a share of the model's context, and leaves out the descriptions that do not fit.
import { getAt, type Fields } from "@ws/repo";
import type { Fit, ListEntry } from "../loads/types.js";

/** Characters in the context of its default model, and of one with 200,000 tokens. */
const CONTEXT = { usual: 3_000_000, smaller: 800_000 };
const SMALLER_MODEL = /^(?!.*\[1m\]).*(?:haiku|(?:sonnet|opus)-4)/;
const USUAL_SHARE = 0.01;
const LONGEST_DESCRIPTION = 1536;
/** What its own skills take first. */
const BUILT_IN = 6316;

export function listSkills(entries: readonly ListEntry[], settings: Fields): Fit {
  const longest = Number(settings.skillListingMaxDescChars ?? LONGEST_DESCRIPTION);
  const costs = entries.map(({ name, fields: { description, when_to_use: when } }) =>
    getAt(settings, ["skillOverrides", name]) === "name-only"
      ? 0
      : ": ".length +
        Math.min([description, when].filter(Boolean).join(" - ").trim().replace(/[<>]/g, "&lt;").length, longest),
  );
  const fixed = entries.reduce((sum, { name }) => sum + `- ${name}\n`.length, BUILT_IN);
  const fit = (context: number): boolean[] => {
    let room = context * Number(settings.skillListingBudgetFraction ?? USUAL_SHARE) - fixed;
    return costs.map((cost) => {
      const fits = cost === 0 || cost <= room;
      if (fits) room -= cost;
      return fits;
    });
  };
  const isSmaller = SMALLER_MODEL.test(String(settings.model));
  const [isDescribed, onSmaller] = [fit(isSmaller ? CONTEXT.smaller : CONTEXT.usual), fit(CONTEXT.smaller)];
  const context = isSmaller || isDescribed.every(Boolean) ? CONTEXT.smaller : CONTEXT.usual;
  const share = Math.ceil((100 * costs.reduce((sum, cost) => sum + cost, fixed)) / context) / 100;
  return {
    isDescribed,
    onSmallerModel: settings.model ? undefined : { model: "Sonnet 4.6", count: onSmaller.filter(Boolean).length },
    remedy: `"skillListingBudgetFraction": ${share} in .claude/settings.json`,
  };
}
