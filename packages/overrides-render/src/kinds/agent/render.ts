import type { Fields } from "@ws/repo";
import type { Draft } from "../../render/draft.js";
import type { Rendered } from "../../render/rendering.js";
import { declineFile, renderDocument } from "../documents/render.js";
import { keepDenialsLast, renderToolLimit } from "./tool-limit.js";
import { warnOfWiderOverride } from "./widening.js";

export function renderAgent(draft: Draft, override: Fields): Rendered {
  const spec = draft.target.kinds.agent;
  if (!spec) return declineFile(draft);
  const finish = (merged: Fields): Fields => {
    const fields = keepDenialsLast(spec, merged, override);
    warnOfWiderOverride(draft, spec, fields, override);
    return fields;
  };
  return renderDocument(draft, override, { spec, keys: renderToolLimit(draft, spec), finish });
}
