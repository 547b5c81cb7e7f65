import { runScan } from "../../import/item.js";
import type { KindModule } from "../kind.js";
import { RULE_FIELDS, settleRule } from "./fields.js";
import { readInstructions } from "./read-instructions.js";
import { readRuleFiles, ruleFields } from "./read.js";
import { renderRule, ruleFiles } from "./render.js";
import { routeRules } from "./route.js";

export const rule: KindModule = {
  fields: RULE_FIELDS,
  settle: settleRule,
  isKnownByName: false,
  hasBody: true,
  render: renderRule,
  filesAlone: ruleFiles,
  route: routeRules,
  fieldsIn: ruleFields,
  read: (context, target) => runScan(context, (scan) => readRuleFiles(scan, target)),
  readShared: (context, targets) => runScan(context, (scan) => readInstructions(scan, targets)),
};
