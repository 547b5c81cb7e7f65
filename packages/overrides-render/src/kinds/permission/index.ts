import { runScan } from "../../import/item.js";
import { enforcingFiles } from "../hook/alone.js";
import { routeHooks } from "../hook/route.js";
import type { KindModule } from "../kind.js";
import { PERMISSION_FIELDS, checkRules } from "./fields.js";
import { identifyRules, readPermissions } from "./read.js";
import { renderPermission } from "./render.js";

export const permission: KindModule = {
  fields: PERMISSION_FIELDS,
  settle: checkRules,
  isKnownByName: true,
  hasBody: false,
  render: renderPermission,
  filesAlone: enforcingFiles,
  // The guard is one more hook.
  route: routeHooks,
  fieldsIn: () => ({}),
  read: (context, target) => runScan(context, (scan) => readPermissions(scan, target)),
  identify: identifyRules,
};
