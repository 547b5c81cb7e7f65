import { runScan } from "../../import/item.js";
import { documentFiles } from "../documents/render.js";
import { routeDocuments } from "../documents/route.js";
import type { KindModule } from "../kind.js";
import { COMMAND_FIELDS } from "./fields.js";
import { commandFields, readCommands } from "./read.js";
import { renderCommand } from "./render.js";

export const command: KindModule = {
  fields: COMMAND_FIELDS,
  isKnownByName: false,
  hasBody: true,
  render: renderCommand,
  filesAlone: documentFiles,
  route: routeDocuments,
  fieldsIn: commandFields,
  read: (context, target) => runScan(context, (scan) => readCommands(scan, target)),
};
