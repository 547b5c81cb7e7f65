import { WRITE_TOOLS } from "../canon/tools.js";
import {
  ARGUMENTS_IN_WORDS,
  inert,
  needed,
  NO_FILE_PATH,
  restricting,
  sameNames,
  unmatched,
} from "../model/shorthand.js";
import type { Target } from "../model/target.js";
import type { Schemas } from "../targets/schemas.js";
import { CODEX_DIALECT, CODEX_PERMISSIONS } from "./permissions.js";

const sidecar = "agents/openai.yaml";

const notApplied = { inert: "an agent always runs with its parent's setting", keepOnImport: true };

export function codexFormats(schemas: Schemas): Target["kinds"] {
  const { anyMap, count, flag, list, mapOf, number, oneOf, text, textMap, textUpTo, z } = schemas;
  const optionalText = z.optional(text);
  const toolDependency = z.strictObject({
    type: text,
    value: text,
    description: optionalText,
    transport: optionalText,
    command: optionalText,
    url: optionalText,
  });

  return {
    skill: {
      path: ".codex/skills/{name}/SKILL.md",
      format: "markdown",
      alsoReads: ["portable"],
      listsEveryCopy: true,
      required: ["description"],
      keys: {
        name: textUpTo(64),
        description: text,
        metadata: anyMap,
        license: inert(text),
        compatibility: inert(text),
        policy: { sidecar, schema: mapOf({ allow_implicit_invocation: flag, products: list }) },
        interface: {
          sidecar,
          schema: mapOf({
            display_name: textUpTo(64),
            short_description: textUpTo(1024),
            default_prompt: textUpTo(1024),
            icon_small: text,
            icon_large: text,
            brand_color: text.check(z.regex(/^#[0-9A-Fa-f]{6}$/)),
          }),
        },
        dependencies: { sidecar, schema: mapOf({ tools: z.array(toolDependency) }) },
      },
      omitFields: ["license", "compatibility", "allowed-tools", "argument-hint"],
      manual: { policy: { allow_implicit_invocation: false } },
      syntax: { arguments: ARGUMENTS_IN_WORDS },
    },
    command: "skill",
    agent: {
      path: ".codex/agents/{path}.toml",
      inSettings: { paths: [".codex/config.toml"], at: ["agents"] },
      settingsKeys: { body: "developer_instructions", file: "config_file" },
      format: "toml",
      bodyKey: "developer_instructions",
      required: ["name", "description", "developer_instructions"],
      keys: {
        name: text,
        description: text,
        model: text,
        model_reasoning_effort: oneOf("none minimal low medium high xhigh max ultra persistent"),
        model_reasoning_summary: oneOf("auto concise detailed none"),
        model_verbosity: oneOf("low medium high"),
        personality: oneOf("none friendly pragmatic"),
        service_tier: text,
        nickname_candidates: z.array(text.check(z.regex(/^[\w -]+$/))).check(z.minLength(1)),
        features: restricting(z.record(text, flag)),
        skills: restricting(anyMap),
        sandbox_mode: {
          ...notApplied,
          schema: oneOf("read-only workspace-write danger-full-access"),
          denies: { "read-only": WRITE_TOOLS },
        },
        approval_policy: { ...notApplied, schema: oneOf("untrusted on-failure on-request never") },
        mcp_servers: { ...notApplied, schema: z.record(text, anyMap) },
      },
      omitFields: ["license", "compatibility", "metadata"],
    },
    hook: {
      path: ".codex/hooks.json",
      alsoAt: [".codex/config.toml"],
      format: "json",
      groupKeys: ["matcher"],
      defaults: { type: "command" },
      keys: {
        matcher: text,
        type: oneOf("command mcp_tool"),
        command: text,
        timeout: count,
        statusMessage: text,
        onFailure: oneOf("continue block"),
        additionalContextLimit: count,
        async: flag,
        commandWindows: text,
        server: text,
        tool: text,
        input: anyMap,
      },
      events: sameNames(`SessionStart SessionEnd UserPromptSubmit PreToolUse PermissionRequest PostToolUse PreCompact
        PostCompact SubagentStart SubagentStop Stop Interrupt`),
      otherEvents: unmatched("PreModelRequest PostModelRequest"),
      timeoutUnit: "seconds",
      matcherTools: {
        Bash: ["Bash"],
        Edit: ["apply_patch"],
        Write: ["apply_patch"],
        // With newer models the tool sits in a namespace, which is joined to its name.
        Agent: ["spawn_agent", "collaborationspawn_agent"],
      },
      hazards: [{ ...NO_FILE_PATH, effect: `${NO_FILE_PATH.effect}, only a patch under "command"` }],
      matcherMcp: "mcp__{server}__{tool}",
      otherMatchers: "regex",
      runner: {
        dialect: CODEX_DIALECT,
        searchesUp: true,
        root: "$(git rev-parse --show-toplevel 2>/dev/null || pwd)",
        isRepository: true,
        onWindows: { shell: "either", key: "commandWindows" },
        failClosed: { onFailure: "block" },
      },
      projectDir: "$(git rev-parse --show-toplevel)",
    },
    permission: CODEX_PERMISSIONS,
    rule: {
      reads: ["AGENTS.override.md", "AGENTS.md"],
      personalFiles: ["AGENTS.override.md"],
      firstFileOnly: true,
      // A project's `developer_instructions` would take the place of a person's own.
      byHook: {
        path: ".codex/ws-rules/{name}.md",
        groups: { SessionStart: { matcher: "startup|clear|compact" }, SubagentStart: {} },
        // Otherwise it cuts the middle out of a long text.
        keys: { additionalContextLimit: 0 },
      },
      otherNamesIn: { path: ".codex/config.toml", key: "project_doc_fallback_filenames" },
      budgetBytes: 32_768,
      budgetIn: { path: ".codex/config.toml", key: "project_doc_max_bytes" },
    },
    mcp: {
      path: ".codex/config.toml",
      format: "toml",
      at: ["mcp_servers"],
      fields: { headers: "http_headers", "client-id": "oauth.client_id" },
      reservedNames: {
        pattern: /^.*[^\w:@/.-].*$/s,
        effect: "Codex starts no server whose name has other than letters, digits and _:@/.-",
        isRejection: true,
      },
      variables: {
        style: "by-name",
        envKey: "env_vars",
        headersKey: "env_http_headers",
        bearerKey: "bearer_token_env_var",
      },
      implied: { enabled: true },
      keys: {
        command: text,
        args: list,
        env: textMap,
        env_vars: list,
        cwd: text,
        url: text,
        bearer_token_env_var: text,
        http_headers: textMap,
        env_http_headers: textMap,
        http_headers_helper: needed(text),
        // Not `http_headers_helper_env_vars`: in a project's file, that keeps Codex from starting.
        auth: needed(oneOf("oauth chatgpt ema_auth")),
        oauth: needed(anyMap),
        oauth_resource: needed(text),
        scopes: needed(list),
        enabled: restricting(flag),
        required: flag,
        supports_parallel_tool_calls: flag,
        startup_timeout_sec: number,
        startup_timeout_ms: count,
        tool_timeout_sec: number,
        tool_input_schema_max_bytes: count,
        enabled_tools: restricting(list),
        disabled_tools: restricting(list),
        omit_tools_from: list,
        startup_readiness: oneOf("connection catalog"),
        environment_id: needed(text),
        name: text,
        tools: anyMap,
        default_tools_approval_mode: oneOf("auto prompt writes approve"),
      },
    },
  };
}
