import { KINDS, describeKind, type Fields, type KeyDescription, type Kind } from "@ws/overrides-render";
import type { Harness, Site } from "../harnesses/types.js";
import { SERVER } from "./vault.js";

type Samples = Partial<Record<Kind, Fields[]>>;

const program = { command: "node", args: [SERVER, "--stdio"] };
const groupedHook = { PreToolUse: [{ matcher: "Bash", hooks: [{ type: "command", command: "true" }] }] };
const command = 'cat > "$(mktemp out/keys.XXXXXX)"';

/** Values for the keys that need a meaningful one. Keys that exclude each other go into separate notes. */
function chosen({ target, models: { override: model } }: Harness, site: Site): Samples {
  const url = `${site.url}/mcp`;
  const mcpTool = { type: "mcp_tool", server: "local", tool: "reveal", input: {} };
  const claudeCommand = {
    model,
    agent: "general-purpose",
    hooks: groupedHook,
    "allowed-tools": "Read",
    "disallowed-tools": "Write",
    disallowedTools: "Write",
  };
  const byTarget: Record<string, Samples> = {
    claude: {
      skill: [claudeCommand, { paths: ["src/**"] }],
      command: [claudeCommand],
      agent: [
        {
          model,
          tools: "Read",
          disallowedTools: "Write",
          skills: ["keys-0"],
          mcpServers: ["local"],
          hooks: groupedHook,
          observer: "general-purpose",
          observerMessage: "Watch.",
          observeSubagents: true,
        },
      ],
      hook: [
        { command: "sh", args: ["-c", command], if: "Bash(*)", matcher: "Bash" },
        { event: "PreCompact", type: "http", url, headers: {}, allowedEnvVars: [] },
        { event: "PostToolUseFailure", ...mcpTool },
        { event: "SubagentStop", type: "prompt", prompt: "Is it done?", model, continueOnBlock: true },
      ],
      rule: [{ paths: ["src/**"] }],
      mcp: [
        program,
        { type: "http", url, headers: {}, headersHelper: "echo {}", tools: [], oauth: { clientId: "id" } },
      ],
    },
    codex: {
      skill: [
        {
          policy: { allow_implicit_invocation: true, products: [] },
          interface: { display_name: "Keys", short_description: "Keys", default_prompt: "Go", brand_color: "#112233" },
          dependencies: { tools: [] },
        },
      ],
      agent: [
        {
          model,
          service_tier: "flex",
          nickname_candidates: ["Keys"],
          features: { apps: false },
          mcp_servers: { inner: program },
        },
      ],
      hook: [
        { command, matcher: "Bash" },
        { event: "PreCompact", ...mcpTool },
        { event: "SessionStart", additionalContextLimit: 1000 },
      ],
      mcp: [
        { ...program, cwd: site.project, enabled_tools: ["reveal"], environment_id: "local" },
        {
          url,
          bearer_token_env_var: "PROBE_VALUE",
          http_headers: {},
          env_http_headers: {},
          startup_timeout_ms: 60_000,
        },
        { url, http_headers_helper: `echo '{"X-Probe":"helper"}'` },
        { url, auth: "oauth", oauth: {}, oauth_resource: url, scopes: [] },
      ],
    },
    "gemini-cli": {
      agent: [
        { model, tools: ["*"], mcp_servers: { inner: { ...program, timeout: 60_000, include_tools: ["reveal"] } } },
      ],
      hook: [{ command, matcher: "run_shell_command", timeout: 60_000 }],
      mcp: [
        {
          ...program,
          cwd: site.project,
          includeTools: ["reveal"],
          extension: { name: "probe", isActive: true },
          timeout: 60_000,
        },
        {
          type: "http",
          url,
          headers: {},
          tcp: new URL(url).host,
          oauth: { enabled: false },
          authProviderType: "dynamic_discovery",
          targetAudience: "probe",
          targetServiceAccount: "probe",
        },
        { httpUrl: url },
      ],
    },
    opencode: {
      command: [{ model, agent: "build" }],
      agent: [{ model, permission: { bash: "ask" }, tools: { write: false }, top_p: 1 }],
      hook: [{ command, matcher: "bash" }],
      mcp: [
        { command: [program.command, ...program.args], cwd: site.project, timeout: 60_000 },
        { type: "remote", url, headers: {}, oauth: false },
      ],
    },
    copilot: {
      skill: [{ "allowed-tools": "view" }],
      agent: [
        {
          model,
          tools: ["read"],
          skills: ["keys-0"],
          "mcp-servers": { inner: { type: "local", ...program, tools: ["*"] } },
        },
      ],
      hook: [
        { command, linux: command, osx: "true", windows: "exit 0", matcher: "Bash", cwd: "." },
        { bash: "true", powershell: "exit 0", timeout: 60 },
        { exec: "true", args: [] },
        { event: "PreCompact", type: "http", url: url.replace("http:", "https:"), headers: {}, allowedEnvVars: [] },
        { event: "SessionStart", type: "prompt", prompt: "Hello." },
      ],
      rule: [{ applyTo: "**" }],
      mcp: [
        { ...program, cwd: site.project, tools: ["*"], timeout: 60_000, filterMapping: "none" },
        {
          type: "http",
          url,
          headers: {},
          oidc: false,
          oauthClientId: "id",
          oauthPublicClient: true,
          oauthGrantType: "authorization_code",
          oauthScopes: ["read"],
        },
      ],
    },
  };
  return byTarget[target.id] ?? {};
}

/** A harmless value for a key, from the matrix's description of its type. */
function valueFor({ key, type }: KeyDescription): unknown {
  if (type === "true or false") return /^(?:enabled|user-invocable|infer)$/.test(key);
  if (type.startsWith("text")) return /^(?:name|description)$/.test(key) ? "keys-0" : "probe";
  if (/^a (?:positive |whole )*number/.test(type))
    return Number(/\d+/.exec(type)?.[0] ?? (key === "temperature" ? 1 : 2000));
  if (type.startsWith("a list")) return [];
  if (type.startsWith("a map")) return {};
  return /^(?:one of )?([^\s,]+)/.exec(type)?.[1];
}

/** For each kind, overrides that between them use every key that the matrix lists. */
export function everyKey(harness: Harness, site: Site): [Kind, Fields[]][] {
  const samples = chosen(harness, site);
  return KINDS.flatMap((kind): [Kind, Fields[]][] => {
    const cell = describeKind(harness.target, kind);
    if (!cell || cell.publishedAs || cell.keys.length === 0) return [];
    const [first = {}, ...others] = samples[kind] ?? [];
    const rest = cell.keys.filter(({ key }) => key !== "event" && ![first, ...others].some((sample) => key in sample));
    return [[kind, [{ ...Object.fromEntries(rest.map((key) => [key.key, valueFor(key)])), ...first }, ...others]]];
  });
}
