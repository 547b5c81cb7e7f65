import type { Target } from "@ws/harnesses";
import { hasErrors, joinFields, type Fields } from "@ws/repo";
import { withGrantsInPlace } from "../kinds/agent/grants.js";
import { RENDERERS } from "../kinds/renderers.js";
import type { Note } from "../note/types.js";
import { startDraft, type RenderOptions } from "./draft.js";
import { readOverride } from "./overrides.js";
import { isDelivered, type Rendering } from "./rendering.js";

export function render(note: Note, target: Target, options: RenderOptions, hasAssets = false): Rendering {
  const draft: Rendering = startDraft(note, target, options);
  const override = readOverride(draft);
  if (hasErrors(draft.diagnostics)) return draft;
  const made = RENDERERS[note.kind].render(draft, override, hasAssets);
  return isDelivered(draft) ? Object.assign(draft, made) : draft;
}

/** A rendering's keys as its harness has them, whatever its kind. */
export function renderedKeys({ document, hooks, server }: Rendering): Fields {
  const [hook] = hooks ?? [];
  if (hook) return { event: hook.event, ...hook.group, ...hook.entry };
  if (!document) return server ?? {};
  return withGrantsInPlace(document.spec, joinFields([document, ...document.sidecars].map(({ fields }) => fields)));
}
