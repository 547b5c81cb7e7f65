import { keyOf } from "../note/fields.js";
import { placeOfField } from "../note/locate.js";
import { TOOL_EVENTS } from "../targets/claude.js";
import type { HookSpec } from "../targets/types.js";
import { show } from "../text.js";
import { isEmpty, own, pick, unique, type Fields } from "../values.js";
import { keyForField } from "./document.js";
import { decline, report, reportDropped, type Job } from "./job.js";
import { applyOverride } from "./overrides.js";
import { spellMcpTool, toolOf } from "./tools.js";

/** One command as a harness lists it. */
export interface HookEntry {
  /** In the harness's own name. */
  event: string;
  /** The keys of the group around the entry; undefined where the harness has no groups. */
  group: Fields | undefined;
  entry: Fields;
}

/** An entry needs one of these to do anything. */
const ACTIONS = ["command", "bash", "powershell", "exec", "url", "prompt", "tool"];

export const PROJECT_DIR = /\$CLAUDE_PROJECT_DIR\b|\$\{CLAUDE_PROJECT_DIR\}/g;

export function nativeEvent(spec: HookSpec, event: string): string | undefined {
  return own(spec.events, event) ?? (own(spec.otherEvents, event) === null ? event : undefined);
}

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

function translateTools(job: Job, spec: HookSpec, matcher: string): string | undefined {
  if (!spec.matcherTools) return renameTools(spec, matcher);
  const spell = (name: string): string[] | undefined => {
    const mcp = spellMcpTool(name, spec.matcherMcp, ".*");
    return mcp === undefined ? own(spec.matcherTools, toolOf(name)) : [mcp];
  };
  const names = alternatives(matcher);
  const lost = names.filter((name) => !spell(name));
  const place = placeOfField(job.note, "matcher");
  if (lost.length === names.length) decline(job, `this harness has no tool for the matcher ${show(matcher)}`, place);
  else if (lost.length > 0)
    report(
      job,
      "warning",
      "dropped-field",
      `Left out of the matcher, as this harness has no match: ${lost.join(", ")}.`,
      place,
    );
  return unique(names.flatMap((name) => spell(name) ?? [])).join("|");
}

/** One matcher per entry to write. A harness that compares matchers as plain text needs an entry for each word. */
function translateMatcher(job: Job, spec: HookSpec): (string | undefined)[] {
  const { event = "", matcher } = job.note.fields;
  if (matcher === undefined || /^\.?\*$/.test(matcher)) return [undefined];
  if (TOOL_EVENTS.includes(event)) return [translateTools(job, spec, matcher)];
  if (spec.otherMatchers === "regex" || !own(spec.events, event)) return [matcher];
  if (spec.otherMatchers === "exact") return alternatives(matcher);
  const message = `This harness ignores a matcher on ${event}, so the hook runs every time.`;
  report(job, "warning", "dropped-field", message, placeOfField(job.note, "matcher"));
  return [undefined];
}

export function renderHook(job: Job, override: Fields): HookEntry[] {
  const { note, target } = job;
  const spec = target.kinds.hook;
  if (!spec) return (void decline(job, "this harness has no hooks"), []);
  const { event: canonicalEvent = "", command, timeout } = note.fields;
  const event = nativeEvent(spec, canonicalEvent);
  if (event === undefined && override.event === undefined) {
    return (void decline(job, `this harness has no ${canonicalEvent} event`, placeOfField(note, "event")), []);
  }
  const timeoutKey = keyForField(spec, "timeout");
  if (timeout !== undefined && timeoutKey === undefined) reportDropped(job, "timeout");
  const canonical = {
    event,
    ...spec.defaults,
    command: spec.projectDir ? command?.replace(PROJECT_DIR, () => spec.projectDir ?? "") : command,
    ...(timeout !== undefined &&
      timeoutKey && {
        [timeoutKey]: Math.ceil(spec.timeoutUnit === "milliseconds" ? Math.round(timeout * 1000) : timeout),
      }),
  };
  const matchers = override.matcher === undefined ? translateMatcher(job, spec) : [note.fields.matcher];
  return matchers.map((matcher) => {
    const { event: name, ...all } = applyOverride(
      job,
      pick({ matcher, ...canonical }, (_key, value) => value !== undefined),
      override,
    );
    if (!ACTIONS.some((key) => all[key] !== undefined)) {
      if (isEmpty(note.overrides))
        report(job, "error", "missing-field", `A hook needs "${keyOf("command", note.stem)}".`);
      else
        decline(job, `it has no "${keyOf("command", note.stem)}", and no override gives this harness something to run`);
    }
    const isGroupKey = (key: string): boolean => spec.groupKeys?.includes(key) === true;
    return {
      event: String(name),
      group: spec.groupKeys && pick(all, isGroupKey),
      entry: pick(all, (key) => !isGroupKey(key)),
    };
  });
}

/** The entry as it stands in its event's list. */
export function listItem({ group, entry }: Pick<HookEntry, "group" | "entry">): Fields {
  return group ? { ...group, hooks: [entry] } : entry;
}
