import { needed, reserving, restricting, sameNames } from "../model/shorthand.js";
import type { DocumentSpec, Hazard, Target, ToolNames } from "../model/target.js";
import type { Schema, Schemas } from "../targets/schemas.js";
import { grantsPluginAt } from "./grants.js";
import { opencodePermissions } from "./permissions.js";
import { OPENCODE_PLUGIN } from "./plugin/index.js";

const otherConfigs = ["opencode.jsonc", ".opencode/opencode.json", ".opencode/opencode.jsonc"];

export const OPENCODE_CONFIGS = ["opencode.json", ...otherConfigs];

export const PERSONAL_PLUGIN = ".opencode/plugins/ws-personal-hooks.js";

/** A key that ends in `*` comes after a person's own rules for that tool, and does not replace them. */
export function skillDenialIn(paths: string[]): DocumentSpec["hideSkill"] {
  return { paths, at: ["permission", "skill*"], value: "deny" };
}

const shell: Hazard = {
  pattern: /!`[^`]+`/,
  subject: 'a "!" right before a backtick',
  effect: "start a shell command that runs without asking",
  advice: "Put a space between the two characters.",
};

export const opencodeTools: ToolNames = {
  grants: {
    read: ["Read"],
    edit: ["Edit", "Write"],
    glob: ["Glob"],
    grep: ["Grep"],
    bash: ["Bash"],
    webfetch: ["WebFetch"],
    websearch: ["WebSearch"],
    task: ["Agent"],
    skill: ["Skill"],
    todowrite: ["TodoWrite"],
    question: ["AskUserQuestion"],
  },
  aliases: { write: ["Edit", "Write"], patch: ["Edit", "Write"], external_directory: [], doom_loop: [] },
  mcp: "{server}_{tool}",
};

export function opencodeFormats(schemas: Schemas): Target["kinds"] {
  const { anyMap, count, flag, ignoredSpecKeys, list, mapOf, number, oneOf, text, textMap, z } = schemas;
  const action = oneOf("allow ask deny");
  const rule = z.union([action, z.record(text, action)]);
  const each = (words: string, schema: Schema): Record<string, Schema> =>
    Object.fromEntries(words.split(" ").map((word) => [word, z.optional(schema)]));
  const permission = z.union([
    action,
    z.catchall(
      z.object({
        ...each("read edit glob grep list bash task external_directory lsp skill", rule),
        ...each("todowrite question webfetch websearch doom_loop", action),
      }),
      rule,
    ),
  ]);

  return {
    skill: {
      path: ".opencode/skills/{name}/SKILL.md",
      alsoAt: [".opencode/skill/{name}/SKILL.md"],
      format: "markdown",
      alsoReads: ["claude", "portable"],
      required: ["name", "description"],
      keys: { name: text, description: text, ...ignoredSpecKeys },
      omitFields: ["license", "compatibility", "metadata", "allowed-tools", "argument-hint"],
      hideSkill: skillDenialIn(OPENCODE_CONFIGS),
      hazards: [{ ...shell, runsWhenTyped: true }],
    },
    command: {
      path: ".opencode/commands/{path}.md",
      alsoAt: [".opencode/command/{path}.md"],
      inSettings: { paths: OPENCODE_CONFIGS, at: ["command"] },
      settingsKeys: { body: "template" },
      format: "markdown",
      keys: {
        name: text,
        description: text,
        agent: { schema: text, restrains: /^"(?:explore|plan)"$/ },
        model: text,
        variant: text,
        subtask: flag,
      },
      omitFields: ["name", "license", "compatibility", "metadata", "allowed-tools", "argument-hint"],
      syntax: { arguments: "$ARGUMENTS", firstPosition: 1, shell: ["!`", "`"], attachment: ["@", ""] },
      hazards: [shell, { pattern: /\$\d+/, effect: "be replaced by an argument, or by nothing" }],
    },
    agent: {
      path: ".opencode/agents/{path}.md",
      alsoAt: [".opencode/agent/{path}.md"],
      inSettings: { paths: OPENCODE_CONFIGS, at: ["agent"] },
      settingsKeys: { body: "prompt" },
      reservedNames: reserving(
        "build plan general explore compaction summary title",
        "it would change the built-in agent of that name",
      ),
      format: "markdown",
      defaults: { mode: "subagent" },
      keys: {
        name: text,
        description: text,
        mode: oneOf("subagent primary all"),
        model: text,
        variant: text,
        temperature: number,
        top_p: number,
        steps: count,
        maxSteps: count,
        hidden: flag,
        disable: restricting(flag),
        color: z.union([
          oneOf("primary secondary accent success warning error info"),
          text.check(z.regex(/^#[0-9A-Fa-f]{6}$/)),
        ]),
        permission: { schema: permission, restrains: /^"ask"|"[\w*]+":"ask"/ },
        tools: z.record(text, flag),
        options: anyMap,
      },
      whenAbsent: { mode: "all" },
      omitFields: ["license", "compatibility", "metadata"],
      toolLimit: { style: "permission", key: "permission", switchesKey: "tools" },
      grantsPlugin: grantsPluginAt(".opencode/plugins/ws-agents.js"),
    },
    hook: {
      path: ".opencode/plugins/ws-hooks.js",
      format: "plugin",
      plugin: OPENCODE_PLUGIN,
      keys: { matcher: text, command: text, timeout: number.check(z.positive()) },
      events: sameNames("SessionStart UserPromptSubmit PreToolUse PostToolUse Stop"),
      timeoutUnit: "seconds",
      matcherTools: {
        Read: ["read"],
        Edit: ["edit", "apply_patch"],
        Write: ["write", "apply_patch"],
        Glob: ["glob"],
        Grep: ["grep"],
        Bash: ["bash"],
        WebFetch: ["webfetch"],
        WebSearch: ["websearch"],
        Agent: ["task"],
        Skill: ["skill"],
        TodoWrite: ["todowrite"],
      },
      matcherMcp: "{server}_{tool}",
      // The plugin has translated the input already.
      runner: { dialect: { canAsk: false }, root: "." },
      otherMatchers: "ignored",
    },
    permission: opencodePermissions(OPENCODE_CONFIGS),
    rule: {
      reads: ["AGENTS.md", "CLAUDE.md"],
      firstFileOnly: true,
      listedIn: { paths: OPENCODE_CONFIGS, at: ["instructions"] },
    },
    mcp: {
      path: "opencode.json",
      alsoAt: otherConfigs,
      format: "json",
      // OpenCode would add this line itself.
      base: { $schema: "https://opencode.ai/config.json" },
      at: ["mcp"],
      transports: { stdio: { type: "local" }, remote: { type: "remote" } },
      commandIsList: true,
      fields: { env: "environment", "client-id": "oauth.clientId" },
      implied: { enabled: true },
      variables: { style: "inline", open: "{env:" },
      hazards: [{ pattern: /\{(?:env|file):[^}]*\}/, effect: "be replaced by a variable or by a file's content" }],
      keys: {
        type: oneOf("local remote"),
        command: list,
        cwd: text,
        environment: textMap,
        url: text,
        headers: textMap,
        oauth: needed(
          z.union([
            z.literal(false),
            mapOf({ clientId: text, clientSecret: text, scope: text, callbackPort: count, redirectUri: text }),
          ]),
        ),
        enabled: restricting(flag),
        timeout: count,
      },
    },
  };
}
