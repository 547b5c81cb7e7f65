import { describe, expect, it } from "vitest";
import { parse as parseToml } from "smol-toml";
import { parse as parseYaml } from "yaml";
import * as z from "zod";
import { ALL, FURTHER, codes, note } from "../../../test-support/workspace.js";
import {
  canonicalTarget,
  canonicalTargets,
  defineTarget,
  parseNote,
  renderCommandToml,
  renderFrontmatter,
  renderHooksJson,
  renderNote,
} from "./index.js";

const withKind =
  (kind) =>
  (...lines) =>
    note([`ap-kind: ${kind}`, "name: x", "description: Does x.", ...lines]);
const [agent, skill, command] = ["agent", "skill", "command"].map(withKind);
const hook = (...lines) => note(["ap-kind: hook", "ap-event: PreToolUse", "ap-command: ./guard.sh", ...lines]);
const allText = (text, target) =>
  renderNote(text, target)
    .files.map((file) => file.text)
    .join("");

describe("an override reaches its target alone", () => {
  it.each([
    ["claude", agent("ap-overrides:", "  claude: { permissionMode: plan }"), "permissionMode"],
    ["opencode", agent("ap-overrides:", "  opencode: { permission: { bash: ask } }"), "permission"],
    [
      "codex",
      skill("ap-overrides:", "  codex: { policy.allow_implicit_invocation: false }"),
      "allow_implicit_invocation",
    ],
  ])("%s", (target, text, key) => {
    expect(ALL.filter((other) => allText(text, other).includes(key))).toEqual([target]);
  });

  it("puts Codex's policy in the sidecar", () => {
    const result = renderFrontmatter(
      skill("ap-overrides:", "  codex: { policy.allow_implicit_invocation: false }"),
      "codex",
    );
    expect(result.fields).toEqual({ name: "x", description: "Does x." });
    expect(result.sidecars.map(({ path, text }) => [path, parseYaml(text)])).toEqual([
      [".codex/skills/x/agents/openai.yaml", { policy: { allow_implicit_invocation: false } }],
    ]);
  });
});

describe("merging", () => {
  const permission = (...lines) => Object.entries(renderFrontmatter(agent(...lines), "opencode").fields.permission);

  it("merges maps deeply and keeps the order of keys", () => {
    expect(
      permission("ap-tools: [Read]", "ap-overrides:", "  opencode: { permission: { webfetch: ask, bash: ask } }"),
    ).toEqual([
      ["*", "deny"],
      ["ws-grants", { read: "allow" }],
      ["webfetch", "ask"],
      ["bash", "ask"],
    ]);
  });

  it("does not let an override's catch-all undo a denial", () => {
    expect(permission("ap-deny-tools: Bash", "ap-overrides:", '  opencode: { permission: { "*": ask } }')).toEqual([
      ["*", "ask"],
      ["bash", "deny"],
    ]);
  });

  it("replaces lists", () => {
    const text = agent("ap-tools: [Read, Bash]", "ap-overrides:", "  gemini: { tools: [glob] }");
    expect(renderFrontmatter(text, "gemini-cli").fields.tools).toEqual(["glob"]);
  });

  it("takes a dotted key for the nested form, and a dot in a pattern for a dot", () => {
    expect(
      permission("ap-overrides:", "  opencode:", "    permission.read.*.env: deny", "    permission: { bash: ask }"),
    ).toEqual([
      ["read", { "*.env": "deny" }],
      ["bash", "ask"],
    ]);
  });

  it("outranks omitFields", () => {
    expect(renderFrontmatter(skill("license: MIT"), "codex").fields.license).toBeUndefined();
    const result = renderFrontmatter(skill("license: MIT", "ap-overrides: { codex: { license: ISC } }"), "codex");
    expect(result.fields.license).toBe("ISC");
    expect(codes(result)).toEqual(["inert-override"]);
  });

  it("notes a redundant override and still renders", () => {
    const result = renderFrontmatter(agent("ap-overrides: { opencode: { mode: subagent } }"), "opencode");
    expect(result).toMatchObject({ ok: true, diagnostics: [{ code: "redundant-override", line: 5 }] });
  });
});

describe("stem keys", () => {
  it.each(ALL)("reach no output of %s", (target) => {
    const text = skill(
      "ap-argument-hint: a",
      "ap-future: 1",
      "ap-targets: [" + ALL + "]",
      "metadata: { ap-inner: x, kept: z }",
      "tags: [t]",
    );
    expect(allText(text, target)).toContain("Does x.");
    expect(allText(text, target)).not.toMatch(/ap-|tags/);
    expect(codes(renderNote(text, target))).toEqual(["unknown-key", "unknown-key"]);
  });

  it("follow the configured stem", () => {
    const text = note(["team-kind: agent", "description: d", "team-overrides: { claude: { model: opus } }"]);
    expect(renderFrontmatter(text, "claude", { stem: "team", path: "a.md" }).fields).toEqual({
      name: "a",
      description: "d",
      model: "opus",
    });
  });
});

describe("refusals", () => {
  it.each([
    ["claude: { permisionMode: plan }", "claude", "unknown-override-key", /claude.*"permisionMode".*"permissionMode"/],
    ["claude: { permissionMode: readonly }", "claude", "bad-override-value", /one of default, .*plan.*not "readonly"/],
    ["claude: { permissionMode: pln }", "claude", "bad-override-value", /Did you mean "plan"/],
    ["claude: { maxTurns: many }", "claude", "bad-override-value", /positive whole number/],
    ["claude: { model: }", "claude", "bad-override-value", /text/],
    ["opencode: { color: blue }", "opencode", "bad-override-value", /"color"/],
    [
      "opencode: { permission: { bash: maybe } }",
      "opencode",
      "bad-override-value",
      /"permission.bash".*allow, ask, deny/,
    ],
    ["claude: { experimental.cacheTl: 5m }", "claude", "unknown-override-key", /"experimental.cacheTl".*"cacheTtl"/],
    ["claudcode: { model: opus }", "claude", "unknown-target", /Did you mean "claude"/],
    ["claude: opus", "claude", "wrong-shape", /map/],
    ["claude: { body: other }", "claude", "unknown-override-key", /one body/],
    ["codex: { developer_instructions: other }", "codex", "unknown-override-key", /one body/],
    ["portable: { model: x }", "portable", "unknown-override-key", /takes no agent keys/],
    ["claude: { constructor: x }", "claude", "unknown-override-key", /constructor/],
    ["opencode: { permission.bash: ask, permission: { bash: deny } }", "opencode", "wrong-shape", /twice/],
  ])("%s", (block, target, code, message) => {
    const result = renderFrontmatter(agent("ap-overrides:", `  ${block}`), target, { path: "vault/agents/x.md" });
    expect(result.ok).toBe(false);
    expect(result.diagnostics[0]).toMatchObject({
      severity: "error",
      code,
      file: "vault/agents/x.md",
      line: 6,
      message: expect.stringMatching(message),
    });
  });

  it("refuses two spellings of one target", () => {
    expect(codes(parseNote(agent("ap-overrides:", "  claude: { model: a }", "  Claude Code: { color: red }")))).toEqual(
      ["duplicate-target"],
    );
  });

  it("refuses an unknown target to render for", () => {
    expect(codes(renderFrontmatter(agent(), "vim"))).toEqual(["unknown-target"]);
  });

  it("accepts a key declared in extraKeys, for that target and kind", () => {
    const text = agent("ap-overrides: { claude: { novel: [1] } }");
    expect(renderFrontmatter(text, "claude", { extraKeys: { claude: { agent: ["novel"] } } }).fields.novel).toEqual([
      1,
    ]);
    expect(renderFrontmatter(text, "claude", { extraKeys: { claude: { skill: ["novel"] } } }).ok).toBe(false);
  });
});

describe("hooks and TOML commands take overrides on the same terms", () => {
  it("hook entry", () => {
    const text = hook("ap-protocol: native", "ap-overrides:", "  gemini: { sequential: true, name: guard }");
    expect(JSON.parse(renderHooksJson([text], "gemini-cli").text)).toEqual({
      hooks: { BeforeTool: [{ sequential: true, hooks: [{ type: "command", command: "./guard.sh", name: "guard" }] }] },
    });
    expect(renderHooksJson([text], "claude").text).not.toContain("sequential");
    expect(codes(renderHooksJson([hook("ap-overrides: { claude: { asyn: true } }")], "claude"))).toEqual([
      "unknown-override-key",
    ]);
    expect(codes(renderHooksJson([hook("ap-overrides: { claude: { async: 3 } }")], "claude"))).toEqual([
      "bad-override-value",
    ]);
  });

  it("Gemini command", () => {
    const text = command("ap-overrides: { gemini-cli: { description: Other } }");
    expect({ ...parseToml(renderCommandToml(text, "gemini").text) }).toEqual({
      description: "Other",
      prompt: "Body.\n",
    });
    expect(codes(renderCommandToml(command("ap-overrides: { gemini: { model: x } }"), "gemini"))).toEqual([
      "unknown-override-key",
    ]);
    expect(codes(renderCommandToml(text, "claude"))).toEqual(["wrong-kind"]);
  });
});

describe("targets", () => {
  const acme = defineTarget({
    id: "acme",
    kinds: {
      agent: {
        path: ".acme/{name}.md",
        format: "markdown",
        fields: { name: "title" },
        keys: { title: z.string(), heat: z.number().max(1) },
      },
    },
  });

  it("renders for a caller's own target, and checks its keys", () => {
    expect(renderFrontmatter(agent("ap-overrides: { acme: { heat: 0.5 } }"), acme)).toMatchObject({
      path: ".acme/x.md",
      text: "---\ntitle: x\nheat: 0.5\n---\nBody.\n",
    });
    expect(codes(renderFrontmatter(agent("ap-overrides: { acme: { heat: 2 } }"), acme))).toEqual([
      "bad-override-value",
    ]);
    expect(renderFrontmatter(agent("ap-tools: [Read]"), acme)).toMatchObject({ ok: false, withheld: true });
  });

  it("rejects a definition that cannot work", () => {
    expect(() => defineTarget({ id: "Bad Id", kinds: {} })).toThrow(TypeError);
    expect(() =>
      defineTarget({ id: "a", kinds: { agent: { path: "x", format: "markdown", keys: { k: "text" } } } }),
    ).toThrow(/zod/);
  });

  it("folds usual spellings", () => {
    expect(["Claude Code", "claudecode", "gemini", "codex-cli", "nope"].map((name) => canonicalTarget(name))).toEqual([
      "claude",
      "claude",
      "gemini-cli",
      "codex",
      undefined,
    ]);
    expect(canonicalTargets(["Gemini", "gemini_cli", "COPILOT"])).toEqual(["gemini-cli", "copilot"]);
    expect(canonicalTargets()).toEqual([...ALL, ...FURTHER]);
  });
});
