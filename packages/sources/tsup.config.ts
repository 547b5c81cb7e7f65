import { library, withDiff3Notice, withRequire } from "../../tsup.base.js";

export default library(
  { index: "src/index.ts", template: "src/template/index.ts" },
  { ...withRequire, ...withDiff3Notice },
);
