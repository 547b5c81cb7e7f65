import { library } from "../../tsup.base.js";

export default library({
  index: "src/index.ts",
  workspace: "src/workspace/index.ts",
  publish: "src/publish/index.ts",
  loads: "src/loads/index.ts",
  mirror: "src/mirror/index.ts",
  import: "src/import/index.ts",
});
