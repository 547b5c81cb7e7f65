import type { DocumentSpec } from "@ws/harnesses";
import type { Fields } from "@ws/repo";
import { placeOfField } from "../../note/locate.js";
import { decline, mayWiden, withholdUnlessAllowed, type Draft } from "../../render/draft.js";
import type { Rendered } from "../../render/rendering.js";
import { declineFile, renderDocument, type DocumentShape } from "../documents/render.js";

/** The shape of a skill that only a person may invoke. Where the harness has none, the note is withheld. */
export function manualSkill(draft: Draft, spec: DocumentSpec): DocumentShape {
  const reason = "this harness would let the model invoke a manual skill";
  if (!spec.manual) withholdUnlessAllowed(draft, reason, placeOfField(draft.note, "manual"));
  return { spec, keys: spec.manual };
}

export function renderSkill(draft: Draft, override: Fields, hasAssets: boolean): Rendered {
  const { note, target } = draft;
  const { skill: spec, command } = target.kinds;
  if (!spec) return declineFile(draft);
  if (hasAssets && !spec.path.includes("/")) decline(draft, "this harness has no folder for the files beside a skill");
  if (!note.fields.manual) return renderDocument(draft, override, { spec });
  // A command is manual by nature, but cannot carry files or a skill's overrides.
  const fitsCommand =
    typeof command === "object" && !command.isOpenToModel && !hasAssets && !Object.hasOwn(note.overrides, target.id);
  const needsCommand = !spec.manual && !mayWiden(draft);
  return renderDocument(draft, override, needsCommand && fitsCommand ? { spec: command } : manualSkill(draft, spec));
}
