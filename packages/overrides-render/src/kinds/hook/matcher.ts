import { TOOL_EVENTS, type HookSpec } from "@ws/harnesses";
import { own, show, unique } from "@ws/repo";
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

/** For a harness that knows most of Claude Code's names. A matcher that needs no change keeps its spelling. */
function renameTools(spec: HookSpec, matcher: string): string {
  const names = alternatives(matcher);
  const renamed = names.map(
    (name) => spellMcpTool(name, spec.matcherMcp, ".*") ?? own(spec.matcherRenames, name) ?? name,
  );
  return renamed.every((name, index) => name === names[index]) ? matcher : renamed.join("|");
}

function translateTools(draft: Draft, spec: HookSpec, matcher: string): string | undefined {
  if (!spec.matcherTools) return renameTools(spec, matcher);
  const spell = (name: string): string[] | undefined => {
    const mcp = spellMcpTool(name, spec.matcherMcp, ".*");
    return mcp === undefined ? own(spec.matcherTools, toolOf(name)) : [mcp];
  };
  const names = alternatives(matcher);
  const lost = names.filter((name) => !spell(name));
  const place = placeOfField(draft.note, "matcher");
  if (lost.length === names.length) decline(draft, `this harness has no tool for the matcher ${show(matcher)}`, place);
  else if (lost.length > 0)
    report(
      draft,
      "warning",
      "dropped-field",
      `Left out of the matcher, as this harness has no match: ${lost.join(", ")}.`,
      place,
    );
  return unique(names.flatMap((name) => spell(name) ?? [])).join("|");
}

/** One matcher per entry to write. A harness that compares matchers as plain text needs an entry for each word. */
export function translateMatcher(draft: Draft, spec: HookSpec): (string | undefined)[] {
  const { event = "", matcher } = draft.note.fields;
  if (matcher === undefined || /^\.?\*$/.test(matcher)) return [undefined];
  if (TOOL_EVENTS.includes(event)) return [translateTools(draft, spec, matcher)];
  if (spec.otherMatchers === "regex" || !own(spec.events, event)) return [matcher];
  if (spec.otherMatchers === "exact") return alternatives(matcher);
  const message = `This harness ignores a matcher on ${event}, so the hook runs every time.`;
  report(draft, "warning", "dropped-field", message, placeOfField(draft.note, "matcher"));
  return [undefined];
}

/** The spellings that one of a harness's matchers stands for, such as both of `^(developer__)?shell$`. */
export function namesMatchedBy(matcher: string): string[] {
  const [bare = ""] = alternatives(matcher);
  const [, optional, rest] = /^\((\w+)\)\?(\w+)$/.exec(bare) ?? [];
  return rest === undefined ? [bare] : [bare, rest, `${optional}${rest}`];
}
