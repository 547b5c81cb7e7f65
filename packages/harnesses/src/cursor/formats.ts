import { WRITE_TOOLS } from "../canon/tools.js";
import { ARGUMENTS_IN_WORDS, EDITOR_PLACEHOLDERS, needed, unmatched } from "../model/shorthand.js";
import type { Target } from "../model/target.js";
import type { Schemas } from "../targets/schemas.js";
import { CURSOR_PERMISSIONS } from "./permissions.js";

export function cursorFormats(schemas: Schemas): Target["kinds"] {
  const { anyMap, count, flag, list, number, oneOf, text, textMap, textOrList } = schemas;

  return {
    skill: {
      path: ".cursor/skills/{name}/SKILL.md",
      format: "markdown",
      alsoReads: ["claude", "codex", "portable"],
      required: ["name", "description"],
      keys: {
        name: text,
        description: text,
        paths: textOrList,
        "disable-model-invocation": { schema: flag, restrains: /true/ },
        "user-invocable": flag,
        icon: text,
        color: text,
        metadata: anyMap,
      },
      omitFields: ["license", "compatibility", "allowed-tools", "argument-hint"],
      manual: { "disable-model-invocation": true },
      syntax: { arguments: ARGUMENTS_IN_WORDS },
    },
    command: {
      path: ".cursor/commands/{name}.md",
      format: "markdown",
      keys: {},
      omitFields: ["name", "description", "license", "compatibility", "metadata", "allowed-tools", "argument-hint"],
      syntax: { arguments: ARGUMENTS_IN_WORDS },
    },
    agent: {
      path: ".cursor/agents/{name}.md",
      format: "markdown",
      alsoReads: ["claude"],
      ownCopyWins: true,
      keys: {
        name: text,
        description: text,
        model: text,
        readonly: { schema: flag, denies: { true: WRITE_TOOLS } },
        is_background: flag,
      },
      omitFields: ["license", "compatibility", "metadata"],
    },
    hook: {
      path: ".cursor/hooks.json",
      format: "json",
      base: { version: 1 },
      alsoReads: ["claude"],
      markerVariable: "CURSOR_VERSION",
      dropsRepeatedCommands: true,
      escapesSlashes: true,
      keys: {
        command: text,
        type: oneOf("command prompt"),
        timeout: number,
        matcher: text,
        loop_limit: count,
        failClosed: flag,
        prompt: text,
        model: text,
      },
      events: {
        SessionStart: "sessionStart",
        SessionEnd: "sessionEnd",
        UserPromptSubmit: "beforeSubmitPrompt",
        PreToolUse: "preToolUse",
        PostToolUse: "postToolUse",
        PostToolUseFailure: "postToolUseFailure",
        SubagentStart: "subagentStart",
        SubagentStop: "subagentStop",
        PreCompact: "preCompact",
        Stop: "stop",
      },
      otherEvents:
        unmatched(`beforeShellExecution afterShellExecution beforeMCPExecution afterMCPExecution beforeReadFile
        afterFileEdit afterAgentResponse afterAgentThought beforeTabFileRead afterTabFileEdit workspaceOpen`),
      timeoutUnit: "seconds",
      matcherTools: {
        Bash: ["Shell"],
        Read: ["Read"],
        Write: ["Write"],
        Edit: ["Write"],
        Grep: ["Grep"],
        Agent: ["Task"],
        WebFetch: ["WebFetch"],
        WebSearch: ["WebSearch"],
      },
      matcherMcp: "MCP:{tool}",
      otherMatchers: "ignored",
    },
    permission: CURSOR_PERMISSIONS,
    rule: {
      reads: ["AGENTS.md", "CLAUDE.md", ".cursorrules"],
      always: { alwaysApply: true },
      file: {
        path: ".cursor/rules/{path}.mdc",
        format: "markdown",
        fields: { paths: "globs" },
        joinLists: { paths: "," },
        unquotedKeys: ["globs"],
        defaults: { alwaysApply: false },
        whenAbsent: { alwaysApply: false },
        keys: { description: text, globs: textOrList, alwaysApply: flag },
      },
    },
    mcp: {
      path: ".cursor/mcp.json",
      format: "json",
      at: ["mcpServers"],
      implied: { type: "stdio" },
      variables: { style: "inline", open: "${env:" },
      ownPlaceholders: EDITOR_PLACEHOLDERS,
      fields: { "client-id": "auth.CLIENT_ID" },
      keys: {
        type: oneOf("stdio http sse"),
        command: text,
        args: list,
        env: textMap,
        envFile: needed(text),
        url: text,
        headers: textMap,
        auth: needed(anyMap),
      },
    },
  };
}
