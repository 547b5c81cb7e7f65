import { library, withNotices, withRequire } from "../../tsup.base.js";

export default library(
  { index: "src/index.ts", "build-log": "src/build-log.ts" },
  { ...withRequire, ...withNotices("unbash") },
);
