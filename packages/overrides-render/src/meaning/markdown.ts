import type { Token } from "markdown-it/index.js";
import { once } from "@ws/repo";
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

function describeBlock({ type, tag, info, content, attrs, children }: Token): unknown {
  if (type === "inline") return describeInline(children ?? []);
  if (type === "html_block") return squeezed(content).trim();
  if (type !== "fence" && type !== "code_block") return [type, tag, attrs];
  return [
    info.trim(),
    FORMATTED_CODE.test(info) ? content.replace(/[\s"'`;,()]/g, "") : content.replace(/[ \t]+$/gm, ""),
  ];
}

/** What a Markdown text says, whatever its bullets, emphasis marks, escapes, table padding and line breaks. */
export function meaningOfMarkdown(text: string): unknown {
  const found: { references?: unknown } = {};
  return [parser().parse(text, found).map(describeBlock), found.references];
}
