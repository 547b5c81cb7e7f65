import { TOOL_EVENTS, type HookSpec } from "@ws/harnesses";
import { finding, orNothing, own, show, unique } from "@ws/repo";
import { placeOfField } from "../../note/locate.js";
import { decline, report, type Draft } from "../../render/draft.js";
import { spellMcpTool, toolOf } from "../../render/tool-names.js";

/** The names that a matcher lists. A `|` inside a group, as in `mcp__git__(push|merge)`, belongs to its name. */
export function alternatives(matcher: string): string[] {
  const names = [""];
  let depth = 0;
  for (const [char] of matcher.replace(/^\^?\((?:\?:)?([^()]*)\)\$?$/, "$1").matchAll(/\\?[^]/g)) {
    depth += Number(char === "(") - Number(char === ")");
    if (char === "|" && depth <= 0) names.push("");
    else names[names.length - 1] += char;
  }
  return names.map((name) => name.trim().replace(/^\^|\$$/g, ""));
}

/** Whether one of a matcher's names, which may be a regular expression, stands for this word. */
export function isMatchedBy(name: string, word: string): boolean {
  return orNothing(() => new RegExp(`^(?:${name})$`).test(word)) === true;
}

/** A server's name alone. Claude Code compares a matcher of plain names with a tool's whole name, so it never fires. */
export function isServerAlone(name: string): boolean {
  return /^mcp__[\w-]+$/.test(name) && !name.slice("mcp__".length).includes("__");
}

/** For a harness that knows most of Claude Code's names. A matcher that needs no change keeps its spelling. */
function renameTools(spec: HookSpec, matcher: string): string {
  const names = alternatives(matcher);
  const renamed = names.map(
    (name) =>
      spellMcpTool(name, spec.matcherMcp, ".*") ??
      own(spec.matcherRenames, name) ??
      (isServerAlone(name) ? `${name}__.*` : name),
  );
  return renamed.every((name, index) => name === names[index]) ? matcher : renamed.join("|");
}

function translateTools(draft: Draft, spec: HookSpec, matcher: string): string | undefined {
  if (!spec.matcherTools) return renameTools(spec, matcher);
  const spell = (name: string): string[] | undefined => {
    const mcp = spellMcpTool(name, spec.matcherMcp, ".*");
    if (mcp !== undefined) return [mcp];
    if (/^\w*$/.test(name)) return own(spec.matcherTools, toolOf(name));
    const matched = Object.entries(spec.matcherTools ?? {}).filter(([tool]) => isMatchedBy(name, tool));
    return matched.length > 0 ? matched.flatMap(([, tools]) => tools) : undefined;
  };
  const names = alternatives(matcher);
  const lost = names.filter((name) => !spell(name));
  const place = placeOfField(draft.note, "matcher");
  if (lost.length === names.length) decline(draft, `this harness has no tool for the matcher ${show(matcher)}`, place);
  else if (lost.length > 0) report(draft, finding("dropped-field.matcher-tools", { lost }), place);
  return unique(names.flatMap((name) => spell(name) ?? [])).join("|");
}

/** One matcher per entry to write. A harness that compares matchers as plain text needs an entry for each word. */
export function translateMatcher(draft: Draft, spec: HookSpec): (string | undefined)[] {
  const { event = "", matcher } = draft.note.fields;
  if (matcher === undefined || /^\.?\*$/.test(matcher)) return [undefined];
  if (TOOL_EVENTS.includes(event)) return [translateTools(draft, spec, matcher)];
  if (spec.otherMatchers === "regex" || !own(spec.events, event)) return [matcher];
  if (spec.otherMatchers === "exact") return alternatives(matcher);
  // Claude Code has no matcher on these, and a start is all that such a harness has of the first.
  const runsAnyway =
    event === "SessionStart" ? isMatchedBy(matcher, "startup") : /^(?:UserPromptSubmit|Stop)$/.test(event);
  const [reason, place] = [`ignores a matcher on ${event}`, placeOfField(draft.note, "matcher")];
  if (runsAnyway) report(draft, finding("dropped-field.matcher", { reason }), place);
  else decline(draft, `this harness ${reason}, and would run the hook every time`, place);
  return [undefined];
}

/** The spellings that one of a harness's matchers stands for, such as both of `^(developer__)?shell$`. */
export function namesMatchedBy(matcher: string): string[] {
  const [bare = ""] = alternatives(matcher);
  const [, optional, rest] = /^\((\w+)\)\?(\w+)$/.exec(bare) ?? [];
  return rest === undefined ? [bare] : [bare, rest, `${optional}${rest}`];
}
