import type { Check } from "../result.js";
import { adrSystemCheck } from "./adr-system.js";
import { subagentModelCheck } from "./subagent-model.js";
import { vaultHubCheck } from "./vault-hub.js";

/** The registry. To add your own, run `[...builtInChecks, yours]`. */
export const builtInChecks: readonly Check[] = Object.freeze([subagentModelCheck, adrSystemCheck, vaultHubCheck]);
