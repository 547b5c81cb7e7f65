import { diffLoads, type Sentence } from "@ws/loads";
import { escapeText } from "@ws/repo";
import { loadWorkspace } from "@ws/workspace";
import { UsageError, type Context, type Outcome } from "../command.js";

/** In a code span, nothing is markup or a mention. */
function codeSpan(text: string): string {
  const plain = escapeText(text);
  const fence = "`".repeat(Math.max(0, ...(plain.match(/`+/g) ?? []).map((run) => run.length)) + 1);
  return fence.length > 1 || plain.trim() === "" ? `${fence} ${plain} ${fence}` : fence + plain + fence;
}

function formatSentences(sentences: readonly Sentence[], isMarkdown: boolean, { paint }: Context): string {
  const foreign = isMarkdown ? codeSpan : escapeText;
  const section = (title: string, widens: boolean): string[] => {
    const lines = sentences
      .filter((sentence) => sentence.widens === widens)
      .map(
        ({ parts }) =>
          `${isMarkdown ? "-" : " "} ${parts.map((part, index) => (index % 2 ? foreign(part) : part)).join("")}\n`,
      );
    const heading = isMarkdown ? `### ${title}\n\n` : `${paint.stdout(widens ? "yellow" : "bold", `${title}:`)}\n`;
    return lines.length > 0 ? [heading + lines.join("")] : [];
  };
  return (
    [...section("Agents may do more", true), ...section("Changes to what agents load", false)].join("\n") ||
    "Nothing changes for any harness.\n"
  );
}

export function diff(
  context: Context,
  [ref]: [string?],
  { format = "text" }: { format?: "text" | "markdown" },
): Outcome {
  if (format !== "text" && context.json) throw new UsageError("--format and --json cannot be used together.");
  const { changes, sentences } = diffLoads(loadWorkspace(context.cwd), { ref });
  return { diagnostics: [], text: formatSentences(sentences, format === "markdown", context), data: { changes } };
}
