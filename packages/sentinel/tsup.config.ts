import { library } from "../../tsup.base.js";

// A shared chunk would make the main entry, which hooks load on every start, two files instead of one.
export default library({ index: "src/index.ts", template: "src/template/index.ts" }, { splitting: false });
