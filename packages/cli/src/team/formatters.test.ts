import { execFileSync } from "node:child_process";
import { cpSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { describe, expect, test } from "vitest";
import { gitRepo } from "../../../../test-support/git.js";
import { read, readTree, writeFiles } from "../../../../test-support/scratch.js";
import { errorsInClone, person } from "../../../../test-support/team.js";
import { ALL, note } from "../../../../test-support/workspace.js";

const PRETTIER = createRequire(import.meta.url).resolve("prettier/bin/prettier.cjs");
const prettier = (root, ...args) =>
  execFileSync(process.execPath, [PRETTIER, ...args, "."], { cwd: root, encoding: "utf8" });
const OTHER_STYLE = [
  "--write",
  "--use-tabs",
  "--single-quote",
  "--no-semi",
  "--print-width=50",
  "--prose-wrap=always",
  "--arrow-parens=avoid",
];

const NOTES = {
  "vault/rules/plain.md":
    "* one\n* *two*, which goes on for long enough that a narrow page has to wrap it\n\n| a | b |\n|--|--|\n| 1 | 2 |\n",
  "vault/rules/scoped.md": note(
    'ap-paths: ["src/**/*.ts", "packages/some-long-name/**/*.tsx", "another/long/folder/**/*.md"]',
    "\n```js\nrun( 'a' )\n```\n",
  ),
  "vault/commands/bare.md": "Say hello to $ARGUMENTS.\n",
  "vault/agents/long.md": note([
    `description: 'Says "yes", and it''s sure.'`,
    "ap-tools: [Read, Grep, Glob, Edit, Write, Bash, WebFetch, WebSearch, TodoWrite]",
  ]),
  "vault/skills/held.md": note(["description: Held.", "ap-manual: true"]),
  "vault/hooks/other.md": note(["ap-event: Stop", `ap-command: echo "it's done"`], ""),
  "vault/mcp/wide.md": note(["ap-command: server", `ap-args: [${Array(9).fill("argument").join(", ")}]`], ""),
  ...Object.fromEntries(
    ["a", "b", "c", "d", "e"].map((name) => [`vault/rules/only-${name}.md`, note("ap-targets: [opencode]")]),
  ),
};

function workspace(config = "") {
  const me = person(gitRepo(NOTES));
  cpSync(fileURLToPath(new URL("../../../../examples/team/vault", import.meta.url)), join(me.root, "vault"), {
    recursive: true,
  });
  me.ws("init");
  writeFiles(me.root, { "ws.yaml": `targets: [${ALL}]\nstatus: { hook: true }\n${config}`, "AGENTS.md": "Ours.\n" });
  return me;
}

describe.each(["", "layout: shared\nmirror: [AGENTS.md]\n"])("with the settings %j", { timeout: 120_000 }, (config) => {
  test("all that ws writes from clean notes is clean to Prettier", () => {
    const me = workspace(config);
    prettier(me.root, "--write");
    expect(me.ws("publish").status).toBe(0);
    const before = readTree(me.root);
    prettier(me.root, "--write");
    expect(readTree(me.root)).toEqual(before);
  });

  test("another style fails no check, is not written back, and raises no alarm after a publish", () => {
    const me = workspace(config);
    me.ws("roots", "accept");
    me.ws("publish");
    writeFiles(me.root, { ".prettierignore": "vault\n" });
    prettier(me.root, ...OTHER_STYLE);
    expect(me.ws("check").diagnostics.filter(({ severity }) => severity === "error")).toEqual([]);
    expect(me.ws("publish")).toMatchObject({ status: 0, changes: [] });
    expect(me.ws("check", "--strict-prompt-roots").diagnostics.filter(({ severity }) => severity === "error")).toEqual(
      [],
    );
    expect(me.ws("status").checks.filter(({ id, status }) => /^p/.test(id) && status === "warn")).toEqual([]);
    me.commit();
    expect(errorsInClone(me)).toEqual([]);
  });

  test("a note can change after its outputs were restyled, with no publish in between", () => {
    const me = workspace(config);
    me.ws("publish");
    prettier(me.root, ...OTHER_STYLE);
    for (const path of ["vault/rules/plain.md", "vault/agents/long.md"])
      writeFiles(me.root, { [path]: `${read(me.root, path)}\nNEWS\n` });
    writeFiles(me.root, { "vault/hooks/other.md": note(["ap-event: Stop", "ap-command: echo NEWS"], "") });
    expect(me.ws("publish").diagnostics.filter(({ severity }) => severity === "error")).toEqual([]);
    for (const path of [".claude/agents/long.md", ".opencode/plugins/ws-hooks.js"])
      expect(read(me.root, path)).toContain("NEWS");
  });
});

test("changed text, values, comments and code remain an edit", { timeout: 60_000 }, () => {
  const me = workspace();
  me.ws("publish");
  const edits = [
    [".claude/agents/long.md", "Body.", "Body!"],
    [".gemini/agents/long.md", "Body.", "Body.\n\n[note]: <hidden>"],
    [".github/agents/long.agent.md", "name: long", "name: long # mine"],
    [".claude/skills/held/SKILL.md", "true", '"true"'],
    [".claude/commands/bare.md", "hello", "`hello`"],
    [".gemini/commands/bare.toml", "prompt", "# mine\nprompt"],
    [".opencode/plugins/ws-hooks.js", "code === 2", "code >= 2"],
    ["AGENTS.md", "* one", "* one\n  -"],
  ];
  for (const [path, from, to] of edits) writeFiles(me.root, { [path]: read(me.root, path).replace(from, to) });
  const edited = me.ws("check").diagnostics.flatMap(({ code, file }) => (code === "edited-output" ? file : []));
  expect(edited.sort()).toEqual(edits.map(([path]) => path).sort());
});

test("an imported file and the code blocks in it may be restyled as dprint does", () => {
  const path = ".claude/agents/a.md";
  const file = (body) => note(["name: a", "description: Reads.", "tools: Read,Grep", "color: red"], body);
  const me = person(gitRepo({ [path]: file("# A\n* one\n\n```\n\n  a\n   b\n```\n\n```md\n| a |\n|-|\n```\n") }));
  expect([me.ws("import").status, me.ws("publish").status]).toEqual([0, 0]);
  me.commit();
  const restyled = file("\n# A\n\n- one\n\n```\na\n b\n```\n\n```md\n| a   |\n| --- |\n```\n");
  writeFiles(me.root, { [path]: restyled.replace(" b", "b") });
  expect(me.ws("check").codes).toContain("edited-output");
  writeFiles(me.root, { [path]: restyled });
  expect([me.ws("publish").status, me.ws("check", "--strict-prompt-roots").status]).toEqual([0, 0]);
  expect(read(me.root, path)).toBe(restyled);
});
