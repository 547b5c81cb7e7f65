import { keySpec } from "@ws/harnesses";
import { own, pick, sameData, type Fields } from "@ws/repo";
import type { Draft } from "../../render/draft.js";
import type { Rendered } from "../../render/rendering.js";
import { declineFile, renderDocument } from "../documents/render.js";
import { withGrantsApart } from "./grants.js";
import { keepDenialsLast, renderToolLimit } from "./tool-limit.js";
import { warnOfWiderOverride } from "./widening.js";

export function renderAgent(draft: Draft, override: Fields): Rendered {
  const spec = draft.target.kinds.agent;
  if (!spec) return declineFile(draft);
  const finish = (merged: Fields): Fields => {
    const fields = keepDenialsLast(spec, merged, override);
    warnOfWiderOverride(draft, spec, fields, override);
    return withGrantsApart(spec, fields, override);
  };
  const limit = renderToolLimit(draft, spec);
  // The list that stands for this harness's mode in the others would take more away here than the mode does.
  const isSaidByMode = Object.entries(override).some(([key, value]) =>
    sameData(own(keySpec(spec, key)?.leaves, String(value)) ?? null, draft.note.fields.tools),
  );
  return renderDocument(draft, override, {
    spec,
    keys: isSaidByMode ? pick(limit, (key) => key !== spec.toolLimit?.key) : limit,
    finish,
  });
}
