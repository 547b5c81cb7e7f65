import { getAt, isMap, listOf, orNothing, own, parseJsonc, type Fields } from "@ws/repo";
import type { Decision } from "../canon/rules.js";
import { anyPattern, type OwnRule, type Policy } from "../model/policy.js";
import { stringsIn } from "../model/references.js";

const DECISION: Record<string, Decision> = { forbidden: "deny", prompt: "ask", allow: "allow" };
const STRING = /"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'/;
const CALL = new RegExp(`^prefix_rule\\(((?:${STRING.source}|[^"')])*)\\)`, "gm");

/** Each way through a pattern, whose inner lists hold alternatives. */
function spellings([first, ...rest]: readonly unknown[]): string[][] {
  return first === undefined
    ? [[]]
    : stringsIn(first).flatMap((word) => spellings(rest).map((words) => [word, ...words]));
}

function rulesIn(path: string, text: string): OwnRule[] {
  const code = text.replace(new RegExp(`${STRING.source}|#.*`, "g"), (token) =>
    token.startsWith("#") ? "" : JSON.stringify(token.slice(1, -1).replace(/\\(.)/g, "$1")),
  );
  return [...code.matchAll(CALL)].flatMap(([, args = ""]) => {
    const list = /\bpattern\s*=\s*(\[(?:"(?:[^"\\]|\\.)*"|\[[^\]]*\]|[^\]["])*\])/.exec(args)?.[1] ?? "";
    const decision = own(DECISION, /\bdecision\s*=\s*"(\w+)"/.exec(args)?.[1] ?? "allow");
    const words = listOf(orNothing(() => parseJsonc(list)));
    return (decision && words.length > 0 ? spellings(words) : []).map((all): OwnRule => {
      const command = all.join(" ");
      // Its words are literal, a star among them.
      return {
        decision: decision as Decision,
        written: `prefix_rule(${command})`,
        tool: "Bash",
        pattern: `${command.replaceAll("*", "\\0")} *`,
        path,
      };
    });
  });
}

function disabledTools(path: string, { mcp_servers: servers }: Fields): OwnRule[] {
  return Object.entries(isMap(servers) ? servers : {}).flatMap(([server, keys]) =>
    stringsIn(getAt(keys, ["disabled_tools"])).map((tool): OwnRule => ({
      decision: "deny",
      written: `${server}.disabled_tools(${tool})`,
      tool: `mcp__${server}__${tool}`,
      path,
    })),
  );
}

export const CODEX_POLICY: Policy = {
  rules: ({ files, text, settings }) => [
    ...files(".codex/rules/{name}.rules").flatMap((path) => rulesIn(path, text(path))),
    ...files(".codex/config.toml").flatMap((path) => disabledTools(path, settings(path))),
  ],
  shell: "plain",
  hookApproval: "once each person has approved it with /hooks",
  loosening: anyPattern([
    /approval_policy=(?:never|on-failure)|sandbox_mode=(?:danger-full-access|workspace-write)|web_search=live|default_permissions/,
    /sandbox_workspace_write\.(?:network_access=true|writable_roots)|permissions\..*=(?:write|true|allow)$|plugins\..*enabled=true/,
    /shell_environment_policy\.(?:inherit=all|ignore_default_excludes=true|set\.)|approvals_reviewer=(?!user)/,
  ]),
  tightening:
    /^(?:sandbox_mode=read-only|approval_policy=on-request|web_search=disabled|permissions\..*=(?:deny|read)$|shell_environment_policy\.(?:exclude|include_only|inherit=(?:core|none)))/,
};
