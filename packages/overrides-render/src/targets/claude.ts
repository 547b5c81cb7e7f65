import * as z from "zod/mini";
import { defineTarget } from "./define.js";
import {
  anyMap,
  count,
  flag,
  inert,
  list,
  mapList,
  mapOf,
  number,
  oneOf,
  restricting,
  sameNames,
  text,
  textMap,
  textOrList,
} from "./schemas.js";

/** The canonical tool names. */
export const CLAUDE_TOOLS: readonly string[] =
  `Agent AskUserQuestion Bash CronCreate CronDelete CronList Edit EnterPlanMode
  EnterWorktree ExitPlanMode ExitWorktree Glob Grep ListAgents Monitor NotebookEdit Read ReportFindings ScheduleWakeup
  SendMessage Skill TaskCreate TaskGet TaskList TaskStop TaskUpdate TodoWrite ToolSearch WebFetch WebSearch Workflow
  Write`.split(/\s+/);

/** Former names, and the tool that each stands for now. */
export const CLAUDE_TOOL_ALIASES: Readonly<Record<string, string>> = { Task: "Agent" };

/** The events whose matcher tests a tool's name. */
export const TOOL_EVENTS: readonly string[] = [
  "PreToolUse",
  "PostToolUse",
  "PostToolUseFailure",
  "PermissionRequest",
  "PermissionDenied",
];

const effort = z.union([oneOf("low medium high xhigh max"), z.int()]);

const commandKeys = {
  description: text,
  when_to_use: text,
  "argument-hint": text,
  arguments: textOrList,
  "disable-model-invocation": flag,
  "user-invocable": flag,
  "allowed-tools": textOrList,
  "disallowed-tools": restricting(textOrList),
  disallowedTools: restricting(textOrList),
  model: text,
  effort,
  context: oneOf("inline fork"),
  agent: text,
  background: flag,
  hooks: anyMap,
  shell: oneOf("bash powershell"),
  metadata: anyMap,
  license: inert(text),
  compatibility: inert(text),
  version: inert(text),
};

export const claude = defineTarget({
  id: "claude",
  label: "Claude Code",
  version: "2.1.358",
  verified: true,
  aliases: ["claude-code", "claude-cli"],
  markers: [
    ".claude/skills",
    ".claude/agents",
    ".claude/commands",
    ".claude/rules",
    ".claude/settings.json",
    ".claude/CLAUDE.md",
    "CLAUDE.md",
    ".mcp.json",
  ],
  kinds: {
    skill: {
      path: ".claude/skills/{name}/SKILL.md",
      format: "markdown",
      keys: { name: text, ...commandKeys, paths: textOrList },
      manual: { "disable-model-invocation": true },
    },
    command: { path: ".claude/commands/{path}.md", format: "markdown", keys: commandKeys, omitFields: ["name"] },
    agent: {
      path: ".claude/agents/{path}.md",
      format: "markdown",
      required: ["name", "description"],
      keys: {
        name: text.check(z.regex(/^[^:]+$/)),
        description: text,
        tools: textOrList,
        disallowedTools: textOrList,
        model: text,
        permissionMode: oneOf("default acceptEdits auto dontAsk plan bypassPermissions"),
        effort,
        maxTurns: count,
        autoCompactWindow: z.int().check(z.gte(100_000)),
        memory: oneOf("user project local"),
        isolation: oneOf("worktree remote"),
        background: flag,
        skills: textOrList,
        mcpServers: z.array(z.union([text, anyMap])),
        hooks: anyMap,
        color: oneOf("red blue green yellow purple orange pink cyan"),
        initialPrompt: text,
        omitClaudeMd: flag,
        experimental: mapOf({ cacheTtl: oneOf("5m 1h") }),
        observer: z.unknown(),
        observerMessage: z.unknown(),
        observeSubagents: z.unknown(),
      },
      omitFields: ["license", "compatibility", "metadata"],
      toolLimit: { style: "allow-and-deny", key: "tools", denyKey: "disallowedTools" },
    },
    hook: {
      path: ".claude/settings.json",
      format: "json",
      strictJson: true,
      groupKeys: ["matcher"],
      defaults: { type: "command" },
      keys: {
        matcher: text,
        type: oneOf("command http prompt agent mcp_tool"),
        command: text,
        timeout: number.check(z.positive()),
        if: text,
        statusMessage: text,
        once: flag,
        args: list,
        shell: oneOf("bash powershell"),
        async: flag,
        asyncRewake: flag,
        onFailure: oneOf("continue block"),
        server: text,
        tool: text,
        input: anyMap,
        url: text,
        headers: textMap,
        allowedEnvVars: list,
        prompt: text,
        model: text,
        continueOnBlock: flag,
      },
      events: sameNames(`SessionStart SessionEnd UserPromptSubmit PreToolUse PermissionRequest PostToolUse PreCompact
        PostCompact SubagentStart SubagentStop Stop Interrupt PostToolUseFailure PostToolBatch Notification
        UserPromptExpansion StopFailure PreModelSwitch PostModelSwitch PermissionDenied Setup TeammateIdle TaskCreated
        TaskCompleted Elicitation ElicitationResult ConfigChange WorktreeCreate WorktreeRemove InstructionsLoaded
        CwdChanged FileChanged DirectoryAdded MessageDisplay PreSkillShellCommand`),
      timeoutUnit: "seconds",
      otherMatchers: "regex",
      markerVariable: "CLAUDECODE",
    },
    rule: {
      reads: ["CLAUDE.md", ".claude/CLAUDE.md"],
      ownFile: ".claude/CLAUDE.md",
      importLine: "@../AGENTS.md",
      fallsBackToShared: true,
      file: { path: ".claude/rules/{path}.md", format: "markdown", keys: { paths: textOrList } },
    },
    mcp: {
      path: ".mcp.json",
      format: "json",
      strictJson: true,
      at: ["mcpServers"],
      transports: { remote: { type: "http" } },
      implied: { type: "stdio" },
      variables: { style: "inline", open: "${", defaults: true },
      keys: {
        type: oneOf("stdio http streamable-http sse ws"),
        command: text,
        args: list,
        env: textMap,
        url: text,
        headers: textMap,
        headersHelper: text,
        tools: mapList,
        oauth: mapOf({ clientId: text, callbackPort: count, authServerMetadataUrl: text, scopes: text }),
        alwaysLoad: flag,
        timeout: number,
      },
    },
  },
});
