import { library, withDiff3Notice } from "../../tsup.base.js";

export default library(
  { index: "src/index.ts", template: "src/template/index.ts" },
  {
    // A shared chunk would make the main entry, which hooks load on every start, two files instead of one.
    splitting: false,
    ...withDiff3Notice,
  },
);
