import { runScan } from "../../import/item.js";
import { documentFiles } from "../documents/render.js";
import { routeDocuments } from "../documents/route.js";
import type { KindModule } from "../kind.js";
import { SKILL_FIELDS } from "./fields.js";
import { readSkills, skillFields } from "./read.js";
import { renderSkill } from "./render.js";

export const skill: KindModule = {
  fields: SKILL_FIELDS,
  isKnownByName: true,
  hasBody: true,
  render: renderSkill,
  filesAlone: documentFiles,
  route: routeDocuments,
  fieldsIn: skillFields,
  read: (context, target) => runScan(context, (scan) => readSkills(scan, target)),
};
