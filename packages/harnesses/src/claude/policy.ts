import { anyPattern, listedRules, type Policy } from "../model/policy.js";
import { CLAUDE_SETTINGS } from "./settings.js";

export const CLAUDE_POLICY: Policy = {
  rules: ({ isUsers, files, settings }) =>
    ((isUsers ? CLAUDE_SETTINGS.userPaths : CLAUDE_SETTINGS.paths) ?? [])
      .flatMap(files)
      .flatMap((path) => listedRules(path, settings(path).permissions)),
  shell: "unwrapped",
  hasFileRules: true,
  ruleKeys: /^permissions\.(?:allow|ask|deny)\b/,
  loosening: anyPattern([
    /permissions\.(?:defaultMode=(?:acceptEdits|auto|bypassPermissions)|additionalDirectories)/,
    /enableAllProjectMcpServers=true|enabledMcpjsonServers|enabledPlugins\..*=true|\w*Marketplaces\.|allowedHttpHookUrls/,
    /sandbox\.(?:enabled=false|filesystem\.disabled=true|(?:\w+\.)?(?:allow|autoAllow|enableWeaker|excluded|ignore)\w*\b(?!=false))/,
    /\w*(?:Helper|Refresh|Export|Wrapper)=|(?:statusLine|subagentStatusLine|fileSuggestion)\.command|skip\w*Prompt=true|autoMode\.allow/,
    /env\.\w*(?:URL|PROXY|PATH|OPTIONS|PRELOAD|SHELL|BASH_ENV|CERT)/,
  ]),
  tightening: anyPattern([
    /permissions\.(?:defaultMode=(?:plan|dontAsk)|disable|block\w*=true)|disabledMcpjsonServers|deniedMcpServers|autoMode\.\w*deny/,
    /sandbox\.(?:enabled=true|failIfUnavailable=true|\w*[aA]llow\w*=false|\w+\.den)|disableSkillShellExecution=true/,
  ]),
};
