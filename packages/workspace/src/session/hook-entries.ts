import { hookListAt, type HookSpec } from "@ws/harnesses";
import type { Editor, FoundPart, Part } from "@ws/outputs";
import type { HookEntry } from "@ws/overrides-render/internal";
import { getAt } from "@ws/repo";

/** An entry as a part of its harness's file. */
export function hookPart(spec: HookSpec, { event, group, entry }: HookEntry): Part {
  return {
    type: "hook",
    at: hookListAt(spec, event),
    value: { group, entry: spec.layout === "flat" ? { event, ...entry } : entry },
  };
}

/** The entries for one event in a hooks file. */
export function findHooks(spec: HookSpec, editor: Editor, event: string): FoundPart[] {
  const found = editor.find("hook", hookListAt(spec, event));
  return found.filter(({ value }) => spec.layout !== "flat" || getAt(value, ["entry", "event"]) === event);
}
