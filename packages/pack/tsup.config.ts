import { library, withNotices, withRequire } from "../../tsup.base.js";

export default library({ index: "src/index.ts" }, { ...withRequire, ...withNotices("unbash") });
