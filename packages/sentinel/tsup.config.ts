import { copyFile } from "node:fs/promises";
import { library } from "../../tsup.base.js";

export default library(
  { index: "src/index.ts", template: "src/template/index.ts" },
  {
    // A shared chunk would make the main entry, which hooks load on every start, two files instead of one.
    splitting: false,
    // node-diff3 is a bundled dev dependency, because it has no CommonJS build.
    // Under a name with "license" in it, its notice would stop pnpm from packing our own LICENSE.
    onSuccess: () => copyFile("node_modules/node-diff3/LICENSE.md", "dist/node-diff3-notice.txt"),
  },
);
