import { once, trimLines } from "@ws/repo";
import type { Token } from "markdown-it/index.js";
import { loadMarkdownIt } from "../lazy.js";

/** The languages whose code blocks formatters rewrite. In any other, every character counts. */
const FORMATTED_CODE =
  /^(?:[cm]?[jt]sx?|javascript|typescript|json[c5]?|ya?ml|s?css|less|html|vue|graphql|markdown|md)\b/i;

const parser = once(() => new (loadMarkdownIt())({ html: true }));
const squeezed = (text: string): string => text.replace(/\s+/g, " ");

function describeInline(tokens: readonly Token[]): string {
  const pieces = tokens.map(({ type, content, attrs }) => {
    if (type === "text" || type === "softbreak") return content || (type === "text" ? "" : " ");
    return `\0${JSON.stringify([type, squeezed(content), attrs])}`;
  });
  return squeezed(pieces.join(""));
}

/** Without the blank lines around it and the indentation that all its lines share. */
function plainCode(content: string): string {
  const lines = trimLines(content.replace(/[ \t]+$/gm, "")).split("\n");
  const shared = lines.reduce((least, line) => (line === "" ? least : Math.min(least, line.search(/\S/))), Infinity);
  return lines.map((line) => line.slice(shared)).join("\n");
}

function describeCode(language: string, content: string): string {
  if (!FORMATTED_CODE.test(language)) return plainCode(content);
  const words = content.replace(/[\s"'`;,()]/g, "");
  return /^m/i.test(language) ? words.replace(/\|(:?)-+(?=:?\|)/g, "|$1-") : words;
}

function describeBlock({ type, tag, info, content, attrs, children }: Token): unknown {
  if (type === "inline") return describeInline(children ?? []);
  if (type === "html_block") return squeezed(content).trim();
  if (type !== "fence" && type !== "code_block") return [type, tag, attrs];
  return [info.trim(), describeCode(info, content)];
}

/** What a Markdown text says, whatever its bullets, emphasis marks, escapes, table padding and line breaks. */
export function meaningOfMarkdown(text: string): unknown {
  const found: { references?: unknown } = {};
  return [parser().parse(text, found).map(describeBlock), found.references];
}
