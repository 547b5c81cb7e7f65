import { posix } from "node:path";
import { getAt, isMap, isPlainPath, listOf, own, unique, type Fields } from "@ws/repo";
import type { Decision } from "../canon/rules.js";
import { anyPattern, type OwnRule, type Policy } from "../model/policy.js";
import { stringsIn } from "../model/references.js";
import { geminiCliTools } from "./formats.js";

const DECISION: Record<string, Decision> = { deny: "deny", ask_user: "ask", allow: "allow" };
const SETTINGS = ".gemini/settings.json";
/** A person's policies and those that `policyPaths` names outrank the lists in the settings. */
const POLICY_TIER = 1000;

const toolOf = (name: string): string =>
  own(geminiCliTools.grants, name)?.[0] ?? name.replace(/^mcp_([^_]+)_/, "mcp__$1__");

function rulesOfPolicy(path: string, rule: Fields): OwnRule[] {
  const { toolName = "*", mcpName, commandPrefix, commandRegex, argsPattern, modes, subagent, priority = 0 } = rule;
  const decision = own(DECISION, String(rule.decision));
  // ws writes an exact command in this way.
  const exact = /^((?:[\w /:@,=-]|\\.)+)"$/.exec(String(commandRegex))?.[1]?.replace(/\\(.)/g, "$1");
  const patterns =
    commandPrefix === undefined ? [exact] : stringsIn(commandPrefix).map((prefix) => `${prefix.trim()} *`);
  const condition = exact === undefined ? (commandRegex ?? argsPattern ?? subagent) : undefined;
  const isNarrower = condition !== undefined || (modes !== undefined && !stringsIn(modes).includes("default"));
  return stringsIn(decision && toolName).flatMap((name) =>
    patterns.map((pattern): OwnRule => {
      const written = `${mcpName ? `${String(mcpName)}/` : ""}${name}${(pattern ?? condition) ? `(${String(pattern ?? condition)})` : ""}`;
      const tool = mcpName ? `mcp__${String(mcpName)}__${name}` : toolOf(name);
      return {
        decision: decision as Decision,
        written,
        tool,
        pattern,
        isNarrower,
        priority: POLICY_TIER + Number(priority),
        path,
      };
    }),
  );
}

function rulesOfList(path: string, decision: Decision, list: unknown): OwnRule[] {
  return stringsIn(list).flatMap((written) => {
    const [, name = written, prefix] = /^([^(]+)\((.*)\)$/.exec(written) ?? [];
    // Only an allow can name a command.
    if (prefix !== undefined && decision !== "allow") return [];
    return {
      decision,
      written,
      tool: toolOf(name),
      pattern: prefix && `${prefix} *`,
      priority: decision === "deny" ? 3 * POLICY_TIER : 0,
      path,
    };
  });
}

export const GEMINI_POLICY: Policy = {
  rules({ isUsers, files, settings }) {
    const [path = SETTINGS] = files(SETTINGS);
    const { policyPaths, tools } = settings(path);
    const places = isUsers
      ? [".gemini/policies"]
      : stringsIn(policyPaths)
          .map((place) => posix.join(place, "."))
          .filter(isPlainPath);
    const policies = unique(places.flatMap((place) => files(place.endsWith(".toml") ? place : `${place}/{name}.toml`)));
    return [
      ...rulesOfList(path, "deny", getAt(tools, ["exclude"])),
      ...rulesOfList(path, "allow", getAt(tools, ["allowed"])),
      ...policies.flatMap((file) =>
        listOf(settings(file).rule)
          .filter(isMap)
          .flatMap((rule) => rulesOfPolicy(file, rule)),
      ),
    ];
  },
  winner: "priority",
  shell: "written",
  seesInnerShell: true,
  unheard: "permissionDecision",
  ruleKeys: /^(?:tools\.(?:exclude|allowed)|policyPaths)\b/,
  loosening: anyPattern([
    /general\.defaultApprovalMode=auto_edit|tools\.(?:sandbox=false|autoAccept=true|core|sandboxAllowed|sandboxNetworkAccess=true|\w+Command=)/,
    /context\.(?:includeDirectories|fileFiltering\.respect\w+=false)|security\.(?:folderTrust\.enabled=false|(?:autoAdd|enablePermanent)\w+=true)|mcp\.(?:allowed|serverCommand)/,
  ]),
  tightening:
    /^(?:tools\.(?:sandbox=(?!false)|confirmationRequired)|security\.(?:disable\w+|toolSandboxing)=true|mcp\.excluded|general\.defaultApprovalMode=plan)/,
};
