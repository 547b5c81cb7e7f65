import type { OwnRule, Policy } from "../model/policy.js";
import { stringsIn } from "../model/references.js";

export const COPILOT_POLICY: Policy = {
  rules: ({ isUsers, files, settings }) =>
    (isUsers ? [".copilot/settings.json"] : [".github/copilot/settings.json", ".github/copilot/settings.local.json"])
      .flatMap(files)
      .flatMap((path) =>
        stringsIn(settings(path).deniedUrls).map((written): OwnRule => {
          const address = written.includes("://") ? written : `https://${written}`;
          // A project's list holds in a terminal, and not under -p.
          return {
            decision: "deny",
            written: `deniedUrls(${written})`,
            tool: "WebFetch",
            pattern: /:\/\/.*\//.test(address) ? address : `${address}/*`,
            isNarrower: !isUsers,
            path,
          };
        }),
      ),
  unheard: "decision",
  ruleKeys: /^deniedUrls\b/,
  loosening: /^(?:enabledPlugins\..*=true|extraKnownMarketplaces\.)/,
  tightening: /^disabledMcpServers/,
};
