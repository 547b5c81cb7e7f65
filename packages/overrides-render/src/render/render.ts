import type { Target } from "@ws/harnesses";
import { hasErrors } from "@ws/repo";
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
