import { library, withNotices, withRequire } from "../../tsup.base.js";

export default library({ index: "src/index.ts" }, { ...withRequire, ...withNotices("node-diff3", "unbash") });
