import { keySpec, type HookSpec } from "@ws/harnesses";
import { listItem } from "@ws/outputs";
import { finding, formatJson, groupBy, isEmpty, isMap, own, pick, withEscapedSlashes, type Fields } from "@ws/repo";
import { keyOf } from "../../note/fields.js";
import { placeOfField } from "../../note/locate.js";
import { decline, report, reportDropped, type Draft } from "../../render/draft.js";
import { applyOverride, keyForField } from "../../render/overrides.js";
import type { HookEntry, Rendered, RenderedFile } from "../../render/rendering.js";
import { translateMatcher } from "./matcher.js";
import { emitHookPlugin } from "./plugin.js";

/** An entry needs one of these to do anything. */
const ACTIONS = ["command", "bash", "powershell", "exec", "url", "prompt", "tool"];

/** Among a target's native keys, it holds those that stand on the group around an entry. */
export const GROUP_KEY = "group";
export const PROJECT_DIR = /\$CLAUDE_PROJECT_DIR\b|\$\{CLAUDE_PROJECT_DIR\}/g;

function nativeEvent(spec: HookSpec, event: string): string | undefined {
  return own(spec.events, event) ?? (own(spec.otherEvents, event) === null ? event : undefined);
}

export function renderHook(draft: Draft, override: Fields): Rendered {
  const { note, target } = draft;
  const spec = target.kinds.hook;
  if (!spec) {
    decline(
      draft,
      target.userOnlyKinds?.hook
        ? "this harness takes hooks from your home folder alone"
        : "ws does not write hooks for this harness",
    );
    return {};
  }
  const { event: canonicalEvent = "", command, timeout } = note.fields;
  const event = nativeEvent(spec, canonicalEvent);
  if (event === undefined && override.event === undefined) {
    decline(draft, `this harness has no ${canonicalEvent} event`, placeOfField(note, "event"));
    return {};
  }
  const timeoutKey = keyForField(spec, "timeout");
  if (timeout !== undefined && timeoutKey === undefined) reportDropped(draft, "timeout");
  const isAsync = note.fields.async === true;
  if (isAsync && !keySpec(spec, "async")) {
    report(draft, finding("dropped-field.async"), placeOfField(note, "async"));
  }
  const canonical = {
    event,
    ...spec.defaults,
    command: spec.projectDir ? command?.replace(PROJECT_DIR, () => spec.projectDir ?? "") : command,
    ...(isAsync && keySpec(spec, "async") && { async: true }),
    ...(timeout !== undefined &&
      timeoutKey && {
        [timeoutKey]: Math.ceil(spec.timeoutUnit === "milliseconds" ? Math.round(timeout * 1000) : timeout),
      }),
  };
  const matchers = override.matcher === undefined ? translateMatcher(draft, spec) : [note.fields.matcher];
  const hooks = matchers.map((matcher) => {
    const {
      event: name,
      [GROUP_KEY]: unknownInGroup,
      ...all
    } = applyOverride(
      draft,
      pick({ matcher, ...canonical }, (_key, value) => value !== undefined),
      override,
    );
    if (!ACTIONS.some((key) => all[key] !== undefined)) {
      if (isEmpty(note.overrides))
        report(draft, finding("missing-field.command", { commandKey: keyOf("command", note.stem) }));
      else
        decline(
          draft,
          `it has no "${keyOf("command", note.stem)}", and no override gives this harness something to run`,
        );
    }
    const isGroupKey = (key: string): boolean => spec.groupKeys?.includes(key) === true;
    return {
      event: String(name),
      group: spec.groupKeys && { ...pick(all, isGroupKey), ...(isMap(unknownInGroup) && unknownInGroup) },
      entry: pick(all, (key) => !isGroupKey(key)),
    };
  });
  return { hooks };
}

export function hooksFile(spec: HookSpec, hooks: readonly HookEntry[]): RenderedFile {
  const toJson = (data: Fields): string =>
    spec.escapesSlashes ? withEscapedSlashes(formatJson(data)) : formatJson(data);
  const byEvent = [...groupBy(hooks, ({ event }) => event)].map(([event, entries]) => [event, entries.map(listItem)]);
  const events = Object.fromEntries(byEvent) as Fields;
  const fields = { ...spec.base, ...(spec.layout === "top" ? events : { hooks: events }) };
  return { path: spec.path, fields, text: spec.format === "plugin" ? emitHookPlugin(spec, hooks) : toJson(fields) };
}
