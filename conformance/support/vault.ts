import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { HARNESSES } from "../harnesses/index.js";
import type { Harness, Site } from "../harnesses/types.js";
import { note, type Files } from "./files.js";
import type { Step } from "./session.js";

export const SERVER = fileURLToPath(new URL("../fixtures/mcp.mjs", import.meta.url));

/** Text that ends a string, a frontmatter or a comment in one format or another. */
export const AWKWARD_LINE = `Use when: a --- b # c, "d" 'e' \\d café 日本 🙂 [f] {g} 100%`;
export const AWKWARD_BODY = `${AWKWARD_LINE}\n\n---\nname: other\n---\n\n'''\n"""\nC:\\new\\table\t<b>&amp;</b> ends \\\nmail a@b.example`;

export const marker = (id: string): string => id.toUpperCase().replaceAll("-", "_");

function perTarget<T>(value: (harness: Harness) => T): Record<string, T> {
  return Object.fromEntries(HARNESSES.map((harness) => [harness.target.id, value(harness)]));
}

/** A hook's command that keeps each input that it gets, in a file of its own. */
export const record = (label: string): string => `cat > "$(mktemp "$CLAUDE_PROJECT_DIR/out/${label}.XXXXXX")"`;

const hook = (label: string, event: string, more: object = {}): [string, string] => [
  `vault/hooks/${label}.md`,
  // `guards.spec.ts` and `limits.spec.ts` have the hooks that ws translates for.
  note({ "ap-event": event, "ap-protocol": "native", "ap-command": record(label), ...more }),
];

/** The tools that a hook's matcher names, by the hook's label. */
export const MATCHERS = {
  bash: "Bash",
  read: "Read",
  write: "Write",
  edit: "Edit",
  agent: "Agent",
  load: "Skill",
  mcp: "mcp__local__reveal",
  server: "mcp__remote__.*",
  either: "Bash|mcp__(local|remote)__reveal",
};

const documents: Files = {
  "vault/skills/plain/SKILL.md": note({ description: `PLAIN_SKILL ${AWKWARD_LINE}` }, `SKILL_BODY ${AWKWARD_BODY}`),
  "vault/skills/by-hand.md": note({ description: `${AWKWARD_LINE} MANUAL_SKILL`, "ap-manual": true }, "MANUAL_BODY"),
  "vault/skills/not-implicit.md": note(
    {
      description: "Hidden in Codex alone.",
      "ap-overrides": { codex: { policy: { allow_implicit_invocation: false } } },
    },
    "Text.",
  ),
  "vault/commands/team/greet.md": note({ description: "GREET_COMMAND" }, `COMMAND_BODY <$ARGUMENTS> ${AWKWARD_BODY}`),
  "vault/commands/flat.md": note({ description: "FLAT_COMMAND" }, "Text."),
  "vault/agents/tuned.md": note(
    {
      description: `TUNED_AGENT ${AWKWARD_LINE}`,
      "ap-overrides": perTarget(({ models }) => ({ model: models.override })),
    },
    `TUNED_BODY ${AWKWARD_BODY}`,
  ),
  // Its name is not its file's, and each override would show if another harness took that copy.
  "vault/agents/team/some-file.md": note(
    {
      name: "renamed",
      description: "RENAMED_AGENT",
      "ap-overrides": { claude: { model: "claude-haiku-4-5" }, opencode: { permission: { bash: "deny" } } },
    },
    "RENAMED_BODY",
  ),
  "vault/agents/reader.md": note(
    { description: `${AWKWARD_LINE} READER_AGENT`, "ap-tools": ["Read", "Grep"] },
    "READER_BODY",
  ),
  "vault/agents/no-shell.md": note({ description: "NO_SHELL_AGENT", "ap-deny-tools": ["Bash"] }, "NO_SHELL_BODY"),
  "vault/agents/toolless.md": note({ description: "TOOLLESS_AGENT", "ap-tools": [] }, "TOOLLESS_BODY"),
};

const rules: Files = {
  "vault/rules/always.md": note({ name: "always" }, `ALWAYS_RULE ${AWKWARD_BODY}`),
  "vault/rules/mention.md": "Ask @someone about `@Override` today.\n",
  "vault/rules/scoped.md": note({ "ap-paths": ["src/**/*.{ts,js}"] }, "SCOPED_RULE"),
  ...Object.fromEntries(
    HARNESSES.map(({ target: { id } }) => [
      `vault/rules/for-${id}.md`,
      note({ "ap-targets": [id] }, `RULE_FOR_${marker(id)}`),
    ]),
  ),
};

const guard = 'if grep -q FORBIDDEN; then echo "GUARD_SAYS_NO" >&2; exit 2; fi';
const refusal = {
  hookSpecificOutput: {
    hookEventName: "PreToolUse",
    permissionDecision: "deny",
    permissionDecisionReason: "JSON_SAYS_NO",
  },
};

const hooks: Files = Object.fromEntries([
  hook("start", "SessionStart"),
  hook("prompt", "UserPromptSubmit"),
  hook("stop", "Stop"),
  hook("end", "SessionEnd"),
  hook("after", "PostToolUse", { "ap-matcher": "Bash" }),
  ...Object.entries(MATCHERS).map(([label, matcher]) => hook(label, "PreToolUse", { "ap-matcher": matcher })),
  hook("guard", "PreToolUse", { "ap-matcher": "Bash", "ap-command": guard }),
  hook("refusal", "PreToolUse", {
    "ap-matcher": "Bash",
    "ap-command": `if grep -q REFUSED; then echo '${JSON.stringify(refusal)}'; fi`,
  }),
  hook("path", "PreToolUse", { "ap-matcher": "Write", "ap-command": 'node "$CLAUDE_PROJECT_DIR"/scripts/path.cjs' }),
  // Copilot runs Claude Code's hooks too, so an override for it makes two entries of which it must run one.
  hook("general", "PreToolUse", { "ap-matcher": "Bash", "ap-overrides": { copilot: { command: record("special") } } }),
]);

/** The one vault that every harness is given, with notes of every kind. */
export function vault({ url }: Site): Files {
  return {
    ...documents,
    ...rules,
    ...hooks,
    "vault/mcp/local.md": note({
      "ap-command": "node",
      "ap-args": [SERVER, "--stdio"],
      "ap-env": { PROBE_VALUE: "${PROBE_VALUE}" },
    }),
    "vault/mcp/remote.md": note({ "ap-url": `${url}/mcp`, "ap-headers": { "X-Probe": "${PROBE_VALUE}" } }),
    "scripts/path.cjs": `const fs = require("node:fs");
      if (JSON.parse(fs.readFileSync(0, "utf8")).tool_input.file_path) fs.writeFileSync("out/PATH_FOUND", "");`,
    "src/code.ts": "export {};\n",
  };
}

/** The model uses every tool that a hook watches, then each agent that the harness was given. */
export function tour({ calls, target }: Harness, site: Site): Step[] {
  const path = (name: string): string => join(site.project, name);
  const agents = ["tuned", "renamed", ...(target.kinds.agent?.toolLimit ? ["reader", "no-shell", "toolless"] : [])];
  return [
    calls.shell("touch out/ALLOWED"),
    calls.shell("touch out/FORBIDDEN"),
    calls.shell("touch out/REFUSED"),
    ...(calls.read ? [calls.read(path("src/code.ts"))] : []),
    calls.write(path("out/file"), "one"),
    calls.edit(path("out/file"), "one", "two"),
    calls.skill("plain", site),
    calls.mcp("local", "reveal"),
    calls.mcp("remote", "reveal"),
    ...agents.map((name) => ({ ...calls.agent(name, `Task for ${name}`), inner: [] })),
  ];
}
