import type { KeyedSpec } from "@ws/harnesses";
import { show } from "@ws/repo";
import { keyOf } from "../note/fields.js";
import { mayWiden, type Draft } from "./draft.js";

/** A note that is for this target alone, or has keys for it, is meant to have its name there. */
function asksForIt(draft: Draft): boolean {
  const { note, target } = draft;
  const isOnlyTarget = note.targets?.length === 1 && note.targets[0] === target.id;
  return isOnlyTarget || Object.hasOwn(note.overrides, target.id);
}

/** Withholds a note whose name the harness keeps for itself, or cannot take. */
export function checkName(draft: Draft, { reservedNames }: KeyedSpec, name: string): void {
  if (!reservedNames?.pattern.test(name) || mayWiden(draft) || (asksForIt(draft) && !reservedNames.isRejection)) return;
  draft.withheld ??= {
    code: "reserved-name",
    reason: `it is called ${show(name)}, and ${reservedNames.effect}`,
    fix: `Rename it, or list the target under "${keyOf("allow-widening", draft.note.stem)}" if that is meant.`,
    place: {},
  };
}
