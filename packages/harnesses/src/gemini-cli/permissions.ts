import type { Dialect } from "@ws/hook-runner";
import { escapeRegExp, mapValues } from "@ws/repo";
import { serverOf, shellWords, type Decision, type PermissionRule } from "../canon/rules.js";
import type { PermissionSpec } from "../model/target.js";

export function geminiDialect(grants: Record<string, string[]>): Dialect {
  return {
    tools: {
      ...mapValues(grants, ([tool = ""]) => tool),
      read_many_files: "Read",
      search_file_content: "Grep",
      invoke_agent: "Agent",
    },
    harmless: [
      "update_topic",
      "list_directory",
      "list_background_processes",
      "read_background_output",
      "enter_plan_mode",
    ],
    fields: { dir_path: "path", include: "file_path", include_pattern: "glob", no_ignore: "takes_ignored" },
    blocksByDecision: true,
    update: { key: "tool_input" },
  };
}

/** An ask or an allow has the lowest priority, so that a person's own deny still wins. */
const ENDINGS: Record<Decision, string> = {
  deny: 'decision = "deny"\npriority = 999\n',
  ask: 'decision = "ask_user"\npriority = 0\n',
  allow: 'decision = "allow"\npriority = 0\nmodes = ["default", "autoEdit"]\n',
};

function matchOf(rule: PermissionRule): Record<string, string> | undefined {
  const [shell, mcp] = [shellWords(rule), serverOf(rule)];
  if (mcp) return { mcpName: mcp.server, toolName: mcp.tool ?? "*" };
  const command = shell?.words.join(" ");
  if (command === undefined) return undefined;
  return {
    toolName: "run_shell_command",
    ...(shell?.isPrefix ? { commandPrefix: command } : { commandRegex: `${escapeRegExp(command)}"` }),
  };
}

export const GEMINI_PERMISSIONS: PermissionSpec = {
  settings: [".gemini/settings.json"],
  file: ".gemini/policies/ws-{name}.toml",
  // Without the first entry, a person's own policies would stop loading.
  listsFiles: { at: ["policyPaths"], besides: ["~/.gemini/policies"] },
  express(rule) {
    const match = matchOf(rule);
    const keys = Object.entries(match ?? {}).map(([key, value]) => `${key} = ${JSON.stringify(value)}\n`);
    return (
      match && {
        lines: `[[rule]]\n${keys.join("")}${ENDINGS[rule.decision]}`,
        isComplete: rule.decision === "allow" || (rule.decision === "deny" && "mcpName" in match),
        givesWay: rule.decision === "ask",
      }
    );
  },
  whyNoAllow: "Gemini CLI has no form that grants just this",
};
