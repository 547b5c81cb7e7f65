import { firstOf, plural, quote, revealText } from "@ws/repo";
import { describeFinding, describeFindings, type Finding } from "./findings.js";

const NAMED_IN_ONE_LINE = 10;

/** The block headed `PROMPT-ROOT CHANGED since last build`, or "" for no findings. Escaped; ends in a line end. */
export function formatWarning(
  findings: readonly Finding[],
  explanations: readonly { path: string; words: readonly string[] }[] = [],
): string {
  if (findings.length === 0) return "";
  const pulled = describeTeamAccepted(findings);
  const withWords = (finding: Finding): string => {
    const { words = [] } = explanations.find(({ path }) => path === finding.path) ?? {};
    return describeFinding(finding) + (words.length > 0 ? ` (${words.join(", ")})` : "");
  };
  const lines = describeFindings(findings.filter((finding) => !finding.acceptedByTeam).map(withWords));
  return [
    "PROMPT-ROOT CHANGED since last build: agents obey these files, so review them before you run one.",
    ...[...lines, ...(pulled ? [pulled] : [])].map((line) => `  - ${line}`),
    "",
  ].join("\n");
}

/** The one line for changes that match the committed baseline, or `undefined` when there are none. */
function describeTeamAccepted(findings: readonly Finding[]): string | undefined {
  const paths = [...new Set(findings.filter((finding) => finding.acceptedByTeam).map((finding) => finding.path))];
  if (paths.length === 0) return undefined;
  return `${plural(paths.length, "changed file")} accepted by the team, not yet by you: ${firstOf(paths.map(quote), NAMED_IN_ONE_LINE)}`;
}

/** The block headed `PROMPT-ROOT RE-BASELINE`, or "" for no findings. Escaped; ends in a line end. */
export function formatRebaseline(findings: readonly (Finding | string)[]): string {
  if (findings.length === 0) return "";
  return [
    "PROMPT-ROOT RE-BASELINE: these changes are now accepted and will not be reported again.",
    ...describeFindings(findings).map((line) => `  - ${revealText(line)}`),
    "",
  ].join("\n");
}

/** The message with which a strict run should fail, or `null` when there is no finding. */
export function strictFailure(findings: readonly (Finding | string)[]): string | null {
  const count = describeFindings(findings).length;
  if (count === 0) return null;
  return `${count} prompt-root ${count === 1 ? "change" : "changes"} since the last build, and strict mode allows none.`;
}
