import { library, withNotices, withRequire } from "../../tsup.base.js";

export default library(
  { index: "src/index.ts", template: "src/template/index.ts" },
  { ...withRequire, ...withNotices("node-diff3") },
);
