import { runScan } from "../../import/item.js";
import { documentFiles } from "../documents/render.js";
import { routeDocuments } from "../documents/route.js";
import type { KindModule } from "../kind.js";
import { AGENT_FIELDS, settleAgent } from "./fields.js";
import { agentFields, readAgents } from "./read.js";
import { renderAgent } from "./render.js";

export const agent: KindModule = {
  fields: AGENT_FIELDS,
  settle: settleAgent,
  isKnownByName: true,
  hasBody: true,
  render: renderAgent,
  filesAlone: documentFiles,
  route: routeDocuments,
  fieldsIn: agentFields,
  read: (context, target) => runScan(context, (scan) => readAgents(scan, target)),
};
