import type { Dialect } from "@ws/hook-runner";
import { mapValues } from "@ws/repo";
import { PLANNING_TOOLS } from "../canon/tools.js";
import { CLAUDE_PERMISSIONS } from "../claude/permissions.js";
import { COMMAND_HAZARDS, TEMPLATE_VARIABLE } from "../gemini-cli/formats.js";
import { BARE_VARIABLE, reserving, restricting } from "../model/shorthand.js";
import type { PermissionSpec, Target, ToolNames } from "../model/target.js";
import {
  GUARDED_ONLY,
  OWN_TOOL_NAMES,
  matchersOf,
  usualAgent,
  usualCommand,
  usualHooks,
  usualServers,
  usualSkill,
} from "../model/usual.js";
import type { Schemas } from "../targets/schemas.js";

const SETTINGS = ".qwen/settings.json";

const grants = {
  read_file: ["Read"],
  write_file: ["Write"],
  edit: ["Edit"],
  glob: ["Glob"],
  grep_search: ["Grep"],
  run_shell_command: ["Bash"],
  web_fetch: ["WebFetch"],
  skill: ["Skill"],
  agent: ["Agent"],
  notebook_edit: ["NotebookEdit"],
};

export const qwenTools: ToolNames = {
  grants,
  aliases: { Read: ["Read"], Grep: ["Grep"] },
  mcp: "mcp__{server}__{tool}",
};

const dialect: Dialect = {
  tools: mapValues(grants, ([tool = ""]) => tool),
  fields: { notebook_path: "file_path", directory: "cwd" },
};

/** Its own rules are written as Claude Code's are. They hold without Node.js, and the guard sees the forms that they miss. */
const permission: PermissionSpec = {
  ...GUARDED_ONLY,
  settings: [SETTINGS],
  express: ({ decision, tool, text }) =>
    decision === "deny" && (tool === "Bash" || tool === "Read")
      ? { entries: [{ type: "item", at: ["permissions", "deny"], value: text }] }
      : undefined,
  read: CLAUDE_PERMISSIONS.read && { ...CLAUDE_PERMISSIONS.read, paths: [SETTINGS] },
};

export function qwenFormats(schemas: Schemas): Target["kinds"] {
  const { flag, list, number, oneOf, text, textOrList, z } = schemas;
  return {
    skill: usualSkill(schemas, ".qwen", true),
    command: {
      ...usualCommand(schemas, ".qwen/commands/{path}.md", {
        arguments: "{{args}}",
        shell: ["!{", "}"],
        attachment: ["@{", "}"],
      }),
      folderMark: ":",
      hazards: COMMAND_HAZARDS,
    },
    agent: {
      ...usualAgent(schemas, ".qwen/agents/{name}.md", {
        name: text.check(z.regex(/^[a-z0-9][\w-]{0,48}[a-z0-9]$/i)),
        tools: textOrList,
        disallowedTools: restricting(textOrList),
        model: text,
        approvalMode: {
          schema: oneOf("default plan auto-edit yolo"),
          restrains: /plan/,
          leaves: { plan: PLANNING_TOOLS },
        },
      }),
      toolLimit: { style: "list", key: "tools" },
      emptyListMeansAll: true,
      reservedNames: reserving(
        "general-purpose Explore statusline-setup review-agent claude-code codex",
        "it would take the place of a built-in agent",
      ),
      hazards: [
        TEMPLATE_VARIABLE,
        {
          pattern: /^\s*(?:\S[^]{0,8})?\s*$/,
          subject: "a body of under ten characters",
          effect: "make it skip the agent",
        },
      ],
    },
    hook: {
      ...usualHooks(schemas, SETTINGS, "SessionStart UserPromptSubmit PreToolUse PostToolUse Stop"),
      matcherTools: matchersOf(dialect),
      matcherMcp: "mcp__{server}__{tool}",
      hazards: [OWN_TOOL_NAMES],
      // It reads the settings of the start folder alone, and runs hooks there.
      runner: { dialect, root: ".", onWindows: { shell: "cmd" } },
      projectDir: "${CLAUDE_PROJECT_DIR}",
    },
    permission,
    rule: {
      reads: ["QWEN.md", "AGENTS.md"],
      expandsImports: true,
      file: { path: ".qwen/rules/{path}.md", format: "markdown", keys: { paths: textOrList } },
    },
    mcp: {
      ...usualServers(schemas, SETTINGS, {
        httpUrl: text,
        cwd: text,
        timeout: number,
        trust: flag,
        includeTools: restricting(list),
        excludeTools: restricting(list),
      }),
      // Under `url`, it takes a server for one that speaks SSE.
      fields: { url: "httpUrl" },
      alsoReads: ["claude"],
      variables: { style: "inline", open: "${", bareNames: true },
      hazards: [BARE_VARIABLE],
    },
  };
}
