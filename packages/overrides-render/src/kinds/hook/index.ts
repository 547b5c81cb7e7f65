import { runScan } from "../../import/item.js";
import type { KindModule } from "../kind.js";
import { hookFiles } from "./alone.js";
import { HOOK_FIELDS, settleHook } from "./fields.js";
import { hookFields, identifyHook, readHooks } from "./read.js";
import { renderHook } from "./render.js";
import { routeHooks } from "./route.js";

export const hook: KindModule = {
  fields: HOOK_FIELDS,
  settle: settleHook,
  isKnownByName: false,
  hasBody: false,
  render: renderHook,
  filesAlone: hookFiles,
  route: routeHooks,
  fieldsIn: hookFields,
  read: (context, target) => runScan(context, (scan) => readHooks(scan, target)),
  identify: identifyHook,
};
