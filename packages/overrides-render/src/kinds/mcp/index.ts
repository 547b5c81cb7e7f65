import { foldCase } from "@ws/repo";
import { runScan } from "../../import/item.js";
import type { KindModule } from "../kind.js";
import { SERVER_FIELDS, checkServer } from "./fields.js";
import { readServers, serverFields } from "./read.js";
import { renderServer, serverFiles } from "./render.js";
import { routeServers } from "./route.js";

export const mcp: KindModule = {
  fields: SERVER_FIELDS,
  settle: checkServer,
  isKnownByName: true,
  hasBody: false,
  render: renderServer,
  filesAlone: serverFiles,
  route: routeServers,
  fieldsIn: serverFields,
  read: (context, target) => runScan(context, (scan) => readServers(scan, target)),
  identify: ({ id, fields }) => foldCase(fields.name ?? id),
};
