import type { SettingsFile } from "../settings/judge.js";
import { allOf, byType, depending, either, refused, type MapShape, type Shape } from "../settings/shape.js";

const texts: Shape = { "*": "string" };

const serverKeys: MapShape = {
  "command cwd url bearer_token_env_var": "string",
  "args enabled_tools disabled_tools": ["string"],
  env_vars: "list",
  "env http_headers env_http_headers": texts,
  "enabled required": "boolean",
  "startup_timeout_sec tool_timeout_sec": "number",
  startup_timeout_ms: "integer",
  default_tools_approval_mode: "=auto|=prompt|=writes|=approve",
  bearer_token: refused('is not allowed; name a variable in "bearer_token_env_var"'),
};

const server = depending((keys): Shape => {
  if ("command" in keys)
    return {
      ...serverKeys,
      "url bearer_token_env_var http_headers env_http_headers": refused('cannot stand beside "command"'),
    };
  if ("url" in keys) return { ...serverKeys, "args env env_vars cwd": refused('cannot stand beside "url"') };
  return refused('needs "command" or "url"');
});

const hook = byType({
  command: { "command!": "string", timeout: "integer", async: "boolean" },
  mcp_tool: {},
  prompt: {},
  agent: {},
});

// It passes over an event that it does not know.
const hooks = allOf(
  [{ matcher: "string|null", hooks: [hook] }],
  `SessionStart SessionEnd UserPromptSubmit PreToolUse PermissionRequest PostToolUse PreCompact PostCompact
  SubagentStart SubagentStop Stop Interrupt`,
);

const config: MapShape = {
  ...allOf(
    "string",
    `model review_model instructions developer_instructions compact_prompt model_reasoning_effort service_tier
    plan_mode_reasoning_effort log_dir js_repl_node_path sqlite_home mcp_oauth_callback_url oss_provider default_permissions
    model_instructions_file model_catalog_json experimental_compact_prompt_file experimental_realtime_start_instructions
    experimental_realtime_ws_model experimental_realtime_ws_startup_context experimental_realtime_ws_backend_prompt`,
  ),
  ...allOf(
    "integer",
    `model_context_window model_auto_compact_token_limit thread_unload_delay_secs tool_output_token_limit
    model_post_turn_compact_threshold_percent mcp_optional_startup_grace_ms project_doc_max_bytes mcp_oauth_callback_port
    background_terminal_max_timeout`,
  ),
  ...allOf(
    "boolean",
    `allow_login_shell include_collaboration_mode_instructions include_apps_instructions daybreak
    disable_paste_burst include_permissions_instructions include_environment_context_time include_environment_context
    suppress_unstable_features_warning check_for_update_on_startup hide_agent_reasoning show_raw_agent_reasoning
    experimental_use_unified_exec_tool allow_symlinked_codex_home`,
  ),
  ...allOf(
    "map",
    `apps browser_use computer_use desktop cloud windows responses realtime ghost_snapshot memories notice audio
    marketplaces permissions tool_suggest projects code_mode goals rollout_trace orchestrator auto_review
    experimental_thread_store mcp_enterprise_managed_auth`,
  ),
  "project_doc_fallback_filenames project_root_markers js_repl_node_module_dirs": ["string"],
  forced_chatgpt_workspace_id: either("string", ["string"]),
  experimental_thread_store_endpoint: refused("is no longer supported"),
  approval_policy: either("=on-request|=on-failure|=never", { "granular!": "map" }),
  approvals_reviewer: "=user|=auto_review|=guardian_subagent",
  sandbox_mode: "=read-only|=workspace-write|=danger-full-access",
  web_search: "=disabled|=cached|=indexed|=live",
  personality: "=none|=friendly|=pragmatic",
  model_reasoning_summary: "=auto|=concise|=detailed|=none",
  model_verbosity: "=low|=medium|=high",
  model_auto_compact_token_limit_scope: "=total|=body_after_prefix",
  forced_login_method: "=chatgpt|=api",
  mcp_oauth_credentials_store: "=auto|=file|=keyring|=disabled",
  cli_auth_credentials_store: "=file|=keyring|=auto|=ephemeral",
  file_opener: "=vscode|=vscode-insiders|=windsurf|=cursor|=none",
  "analytics feedback": { enabled: "boolean" },
  sandbox_workspace_write: {
    writable_roots: ["string"],
    "network_access exclude_tmpdir_env_var exclude_slash_tmp": "boolean",
  },
  shell_environment_policy: {
    inherit: "=core|=all|=none",
    ignore_default_excludes: "boolean",
    "exclude include_only": ["string"],
    set: texts,
  },
  history: { persistence: "=save-all|=none", max_bytes: "integer" },
  tools: { web_search: "boolean|map" },
  tui: { notifications: either("boolean", ["string"]), animations: "boolean", theme: "string" },
  features: { "*": "boolean|map" },
  skills: { config: "list", include_instructions: "boolean" },
  agents: { "max_threads max_depth": "integer" },
  plugins: { "*": { enabled: "boolean" } },
  mcp_servers: { "*": server },
  hooks,
};

export const CODEX_SETTINGS: SettingsFile[] = [
  {
    paths: [".codex/config.toml"],
    userPaths: [".codex/config.toml"],
    syntax: "other",
    cost: "start",
    shape: config,
    namesFiles: ["model_instructions_file"],
  },
  {
    paths: [".codex/hooks.json"],
    userPaths: [".codex/hooks.json"],
    syntax: "json",
    needsPlainUtf8: true,
    cost: "file",
    shape: { hooks, description: "any", "*": refused("is not allowed at the top level") },
  },
];
