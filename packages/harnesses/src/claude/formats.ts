import { PLANNING_TOOLS, UNASKED_TOOLS } from "../canon/tools.js";
import { inert, needed, ownHooks, restricting, sameNames } from "../model/shorthand.js";
import type { Target } from "../model/target.js";
import type { Schemas } from "../targets/schemas.js";
import { CLAUDE_PERMISSIONS } from "./permissions.js";

export function claudeFormats(schemas: Schemas): Target["kinds"] {
  const { anyMap, count, flag, list, mapList, mapOf, number, oneOf, text, textMap, textOrList, z } = schemas;
  const effort = z.union([oneOf("low medium high xhigh max"), z.int()]);

  const commandKeys = {
    description: text,
    when_to_use: text,
    "argument-hint": text,
    arguments: textOrList,
    "disable-model-invocation": { schema: flag, restrains: /true/ },
    "user-invocable": flag,
    "allowed-tools": textOrList,
    "disallowed-tools": restricting(textOrList),
    disallowedTools: restricting(textOrList),
    model: text,
    effort,
    context: oneOf("inline fork"),
    // These built-in agents can only read.
    agent: { schema: text, restrains: /^"(?:Explore|Plan)"$/ },
    background: flag,
    hooks: ownHooks(anyMap),
    shell: oneOf("bash powershell"),
    metadata: anyMap,
    license: inert(text),
    compatibility: inert(text),
    version: inert(text),
  };

  return {
    skill: {
      path: ".claude/skills/{name}/SKILL.md",
      format: "markdown",
      keys: { name: text, ...commandKeys, paths: textOrList },
      manual: { "disable-model-invocation": true },
    },
    command: {
      path: ".claude/commands/{path}.md",
      format: "markdown",
      keys: commandKeys,
      omitFields: ["name"],
      folderMark: ":",
    },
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
        permissionMode: {
          schema: oneOf("default acceptEdits auto dontAsk plan bypassPermissions"),
          restrains: /plan|dontAsk/,
          leaves: { plan: PLANNING_TOOLS, dontAsk: UNASKED_TOOLS },
        },
        effort,
        maxTurns: count,
        autoCompactWindow: z.int().check(z.gte(100_000)),
        memory: oneOf("user project local"),
        isolation: oneOf("worktree remote"),
        background: flag,
        skills: textOrList,
        mcpServers: z.array(z.union([text, anyMap])),
        hooks: ownHooks(anyMap),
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
      isCanonical: true,
      markerVariable: "CLAUDECODE",
    },
    permission: CLAUDE_PERMISSIONS,
    rule: {
      reads: ["CLAUDE.md", ".claude/CLAUDE.md"],
      personalFiles: ["CLAUDE.local.md"],
      ownFile: ".claude/CLAUDE.md",
      importLine: "@../AGENTS.md",
      fallsBackToShared: true,
      expandsImports: true,
      file: { path: ".claude/rules/{path}.md", format: "markdown", keys: { paths: textOrList } },
    },
    mcp: {
      path: ".mcp.json",
      format: "json",
      strictJson: true,
      at: ["mcpServers"],
      transports: { remote: { type: "http" } },
      implied: { type: "stdio" },
      fields: { "client-id": "oauth.clientId" },
      disabledIn: { path: ".claude/settings.json", at: ["disabledMcpjsonServers"] },
      variables: { style: "inline", open: "${", defaults: true },
      keys: {
        type: oneOf("stdio http streamable-http sse ws"),
        command: text,
        args: list,
        env: textMap,
        url: text,
        headers: textMap,
        headersHelper: needed(text),
        tools: mapList,
        oauth: needed(mapOf({ clientId: text, callbackPort: count, authServerMetadataUrl: text, scopes: text })),
        alwaysLoad: flag,
        timeout: number,
      },
    },
  };
}
