import { formatOf, hashSettingsText } from "@ws/outputs";
import { findFrontmatter, readYaml, yamlComments } from "@ws/overrides-render/internal";
import { decode, getAt, isMap, listOf, orNothing, sameData, toLf, unlessFaulty } from "@ws/repo";
import { loadAcorn } from "../lazy.js";
import { meaningOfMarkdown } from "./markdown.js";

function meaningOfYaml(text: string): unknown {
  const parsed = readYaml(text);
  // The order of keys counts, since it decides among permission rules.
  return parsed.ok && parsed.diagnostics.length === 0
    ? [JSON.stringify(parsed.data), yamlComments(text).map((comment) => comment.trim())]
    : text;
}

function meaningOfDocument(text: string): unknown {
  const range = findFrontmatter(text);
  return [range && meaningOfYaml(text.slice(range.start, range.end)), meaningOfMarkdown(text.slice(range?.bodyStart))];
}

function meaningOfScript(text: string): unknown {
  const comments: string[] = [];
  const onComment = (_isBlock: boolean, comment: string): void => void comments.push(comment.trim());
  const tree = orNothing(() =>
    loadAcorn().parse(text, { ecmaVersion: "latest", sourceType: "module", allowHashBang: true, onComment }),
  );
  const withoutStyle = (key: string, value: unknown): unknown => {
    if (key === "key" && isMap(value)) return value.name ?? value.value ?? value;
    // Some formatters put braces around the one statement of a branch or a loop.
    const isBranch = ["consequent", "alternate", "body"].includes(key) && getAt(value, ["type"]) === "BlockStatement";
    if (isBranch && listOf(getAt(value, ["body"])).length === 1) return listOf(getAt(value, ["body"]))[0];
    if (typeof value === "bigint") return `${value}n`;
    return ["start", "end", "raw"].includes(key) ? undefined : value;
  };
  return tree ? [JSON.stringify(tree, withoutStyle), comments] : text;
}

function meaningOf(path: string, text: string): unknown {
  if (/\.mdc?$/i.test(path)) return meaningOfDocument(text);
  if (/\.ya?ml$/i.test(path)) return meaningOfYaml(text);
  if (/\.[cm]?js$/i.test(path)) return meaningOfScript(text);
  return formatOf(path) === "markdown" ? text : hashSettingsText(path, text);
}

/** Whether two versions of a file differ only in what a formatter changes. Text, values and comments must be the same. */
export function meansTheSameFile(path: string, a: Buffer, b: Buffer): boolean {
  // A version that does not parse means nothing that another could.
  const [first, second] = [a, b].map((bytes) => unlessFaulty(() => meaningOf(path, toLf(decode(bytes).text))));
  return first !== undefined && sameData(first, second);
}
