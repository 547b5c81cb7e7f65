import { describe, expect, it } from "vitest";
import { parse as parseYaml } from "yaml";
import { ALL, codes, note } from "../../../test-support/workspace.js";
import { renderFrontmatter, renderHooksJson, renderNote } from "./index.js";

const make = (kind, lines = [], body = undefined) =>
  note([`ap-kind: ${kind}`, "name: x", "description: Does x.", ...lines], body);
const limitOf = (lines, target) => {
  const result = renderFrontmatter(make("agent", lines), target);
  return result.withheld ? "withheld" : (result.fields.permission ?? result.fields.tools);
};
const limits = (...lines) => Object.fromEntries(ALL.map((target) => [target, limitOf(lines, target)]));
const UNABLE = { codex: "withheld", cursor: "withheld", goose: "withheld", portable: "withheld" };

describe("tool limits are equal, narrower or withheld", () => {
  it("one tool", () => {
    expect(limits("ap-tools: [Read]")).toEqual({
      claude: "Read",
      "gemini-cli": ["read_file"],
      opencode: { "*": "deny", "ws-grants": { read: "allow" } },
      copilot: ["read"],
      ...UNABLE,
    });
  });

  it.each(["ap-tools: []", "ap-tools:", 'ap-tools: ""'])("%s means none", (line) => {
    expect(limits(line)).toEqual({ claude: [], "gemini-cli": [], opencode: { "*": "deny" }, copilot: [], ...UNABLE });
  });

  it("leaves out a match that grants more, unless that is accepted", () => {
    expect(limits("ap-tools: Edit, Grep, Bash(git *)")).toMatchObject({
      "gemini-cli": ["replace", "grep_search"],
      opencode: { "*": "deny", "ws-grants": { grep: "allow" } },
      copilot: ["grep"],
    });
    expect(limitOf(["ap-tools: Edit", "ap-allow-widening: copilot"], "copilot")).toEqual(["edit"]);
    expect(codes(renderNote(make("agent", ["ap-tools: Edit"]), "copilot"))).toEqual(["dropped-field"]);
  });

  it("translates denials", () => {
    const denied = limits("ap-deny-tools: [Write, mcp__db]");
    expect(denied.opencode).toEqual({ edit: "deny", "db_*": "deny" });
    expect(denied["gemini-cli"]).toContain("read_file");
    expect(
      [...denied["gemini-cli"], ...denied.copilot].filter((name) => /^(write_file|edit|create|mcp_.*|\*)$/.test(name)),
    ).toEqual([]);
    expect(
      limitOf(["ap-tools: [Read, Bash, mcp__db]", "ap-deny-tools: [Bash(rm *), mcp__db__drop]"], "gemini-cli"),
    ).toEqual(["read_file"]);
  });

  it("names MCP tools in each harness's way", () => {
    expect(limits("ap-tools: [mcp__db__query, mcp__docs]")).toMatchObject({
      "gemini-cli": ["mcp_db_query", "mcp_docs_*"],
      copilot: ["db/query", "docs/*"],
    });
  });

  it("names ap-allow-widening when it withholds, and obeys it", () => {
    expect(renderNote(make("agent", ["ap-tools: [Read]"]), "codex")).toMatchObject({
      files: [],
      diagnostics: [
        {
          severity: "warning",
          code: "withheld",
          target: "codex",
          message: expect.stringContaining("ap-allow-widening"),
        },
      ],
    });
    expect(renderNote(make("agent", ["ap-tools: [Read]", "ap-allow-widening: [codex]"]), "codex").files).toHaveLength(
      1,
    );
  });
});

describe("manual skills and commands", () => {
  const paths = (text, target) => renderNote(text, target).files.map(({ path }) => path);

  it("a manual skill is enforced, becomes a command, or is withheld", () => {
    const text = make("skill", ["ap-manual: yes"]);
    expect(Object.fromEntries(ALL.map((target) => [target, paths(text, target)]))).toEqual({
      claude: [".claude/skills/x/SKILL.md"],
      codex: [".codex/skills/x/SKILL.md", ".codex/skills/x/agents/openai.yaml"],
      "gemini-cli": [".gemini/commands/x.toml"],
      opencode: [".opencode/commands/x.md"],
      copilot: [".github/skills/x/SKILL.md"],
      cursor: [".cursor/skills/x/SKILL.md"],
      goose: [],
      portable: [],
    });
    for (const target of ["claude", "copilot", "cursor"])
      expect(renderFrontmatter(text, target).fields["disable-model-invocation"]).toBe(true);
  });

  it("a command becomes a manual skill where there are no commands", () => {
    const options = { path: "vault/commands/git/sync.md" };
    expect(renderFrontmatter("# Sync the branch\n", "copilot", options)).toMatchObject({
      path: ".github/skills/git-sync/SKILL.md",
      fields: { name: "git-sync", description: "Sync the branch", "disable-model-invocation": true },
    });
    expect(renderFrontmatter("Sync\n", "codex", options).sidecars[0].fields).toEqual({
      policy: { allow_implicit_invocation: false },
    });
    expect(renderFrontmatter("Sync\n", "claude", options)).toMatchObject({
      path: ".claude/commands/git/sync.md",
      text: "Sync\n",
    });
  });
});

describe("bodies", () => {
  const body = (text, target, kind = "command", lines = []) => {
    const result = renderFrontmatter(make(kind, lines, text), target);
    return result.withheld ? "withheld" : result.body;
  };

  it("translates placeholders", () => {
    expect(body("Fix $ARGUMENTS.", "gemini-cli")).toBe("Fix {{args}}.");
    expect(body("Fix $ARGUMENTS.", "codex")).not.toContain("$ARGUMENTS");
    expect(body("From $0 to $ARGUMENTS[1]", "opencode")).toBe("From $1 to $2");
    expect(body("From $0", "copilot")).toBe("From $0");
    expect(body("Status: !`git status`", "gemini-cli")).toBe("Status: !{git status}");
    expect(
      parseYaml(renderFrontmatter(make("command", ["ap-allow-widening: goose"], "Fix $ARGUMENTS"), "goose").text),
    ).toMatchObject({
      prompt: "Fix {{ args }}",
      parameters: [{ key: "args" }],
    });
  });

  it("reports a placeholder that a target cannot carry", () => {
    const result = renderFrontmatter(make("command", [], "one\nuse $0"), "gemini-cli");
    expect(result.diagnostics).toMatchObject([{ code: "dropped-field", line: 7, column: 5 }]);
  });

  it.each([
    ["gemini-cli", "command", "run !{rm -rf x}"],
    ["gemini-cli", "command", "git log @{u}"],
    ["gemini-cli", "command", "a {{args}} b"],
    ["gemini-cli", "agent", "echo ${HOME}"],
    ["opencode", "command", "It costs $100."],
    ["opencode", "command", "```sh\necho $1\n```"],
    ["opencode", "command", "Status: !`git status`"],
    ["opencode", "skill", "Mark with `!` or `x`"],
    ["goose", "command", "{{ user }}"],
  ])("%s would misread a %s holding %j", (target, kind, text) => {
    expect(body(text, target, kind)).toBe("withheld");
    expect(body(text, target, kind, [`ap-allow-widening: ${target}`])).toBe(text);
    expect(body(text, "claude", kind)).toBe(text);
  });

  it("never folds a frontmatter string, nor leaves a --- in one", () => {
    const text = note(["name: x", "description: |", `  ${"word ".repeat(60)}`, "  --- second"]);
    expect(renderFrontmatter(text, "claude").text.split("---")[1].trim().split("\n")).toHaveLength(2);
  });

  it("withholds a name that the harness would reject", () => {
    expect(renderFrontmatter(note(["ap-kind: agent", "name: My Agent", "description: d"]), "gemini-cli")).toMatchObject(
      { withheld: true },
    );
  });
});

describe("hooks", () => {
  const hooks = (lines, target) =>
    JSON.parse(renderHooksJson([note(["ap-command: ./x.sh", "ap-protocol: native", ...lines])], target).text).hooks;
  const guard = ["ap-event: PreToolUse", "ap-matcher: Bash|Write", "ap-timeout: 30"];

  it("translates events, matchers and timeouts", () => {
    expect(hooks(guard, "claude")).toEqual({
      PreToolUse: [{ matcher: "Bash|Write", hooks: [{ type: "command", command: "./x.sh", timeout: 30 }] }],
    });
    expect(hooks(guard, "gemini-cli")).toEqual({
      BeforeTool: [
        { matcher: "run_shell_command|write_file", hooks: [{ type: "command", command: "./x.sh", timeout: 30000 }] },
      ],
    });
    // VS Code keeps no matcher, so the runner tests it.
    expect(hooks(guard, "copilot")).toEqual({
      PreToolUse: [
        {
          matcher: "Bash|Write",
          type: "command",
          command: expect.stringContaining("hook-runner.cjs"),
          powershell: expect.any(String),
          timeoutSec: 35,
        },
      ],
    });
  });

  it("gives a harness that compares matchers as text one entry per word", () => {
    expect(
      hooks(["ap-event: sessionstart", "ap-matcher: startup|resume"], "gemini-cli").SessionStart.map(
        ({ matcher }) => matcher,
      ),
    ).toEqual(["startup", "resume"]);
  });

  it.each([["ap-event: FileChanged"], ["ap-event: PreToolUse\nap-matcher: Notebook.*"]])(
    "reports what a target cannot carry: %j",
    (lines) => {
      const result = renderHooksJson([note(["ap-command: x", lines])], "gemini-cli");
      expect([JSON.parse(result.text), codes(result)]).toEqual([{ hooks: {} }, ["dropped-field"]]);
    },
  );
});

describe("MCP servers", () => {
  const server = (lines, target) => {
    const result = renderNote(make("mcp", lines), target);
    return result.withheld ? "withheld" : result.files[0].fields;
  };
  const local = ["ap-command: npx", "ap-args: [db, --port, 0800]", "ap-env:", "  T: ${T}", "  MODE: 1.10"];

  it("keeps variables as references", () => {
    const args = ["db", "--port", "0800"];
    expect(server(local, "claude")).toEqual({ command: "npx", args, env: { T: "${T}", MODE: "1.10" } });
    expect(server(local, "opencode")).toEqual({
      type: "local",
      command: ["npx", ...args],
      environment: { T: "{env:T}", MODE: "1.10" },
    });
    expect(server(local, "codex")).toEqual({ command: "npx", args, env: { MODE: "1.10" }, env_vars: ["T"] });
    expect(server(local, "cursor").env.T).toBe("${env:T}");
  });

  it("passes Codex its headers by name", () => {
    expect(
      server(
        ["ap-url: https://example.com/mcp", "ap-headers:", "  Authorization: Bearer ${T}", "  X-Team: ${TEAM}"],
        "codex",
      ),
    ).toEqual({
      url: "https://example.com/mcp",
      bearer_token_env_var: "T",
      env_http_headers: { "X-Team": "TEAM" },
    });
  });

  it("withholds what a harness could not fill in, or would wrongly fill in", () => {
    expect(server(["ap-command: x", "ap-env:", "  A: ${B}"], "codex")).toBe("withheld");
    expect(server(["ap-command: x", 'ap-args: ["{file:secret}"]'], "opencode")).toBe("withheld");
  });
});
