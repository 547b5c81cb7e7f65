// Ways in which a change could go unseen, or a publish could lose something.
import { mkdirSync, rmSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { reviewWorkspace, strictVerdict } from "@ws/prompt-roots";
import { describe, expect, test } from "vitest";
import { wsJson } from "../../../../test-support/cli.js";
import { cloneOf, commitAll, gitRepo } from "../../../../test-support/git.js";
import { git, read, readTree, scratch, writeFiles } from "../../../../test-support/scratch.js";
import { person } from "../../../../test-support/team.js";
import { note } from "../../../../test-support/workspace.js";

const BASE = { "ws.yaml": "targets: [claude]\n", "vault/rules/r.md": "Be brief.\n" };
const changed = (who) =>
  who.ws("check").diagnostics.flatMap(({ code, file }) => (code === "prompt-root-changed" ? file : []));

function accepted(files) {
  const who = person(gitRepo(files));
  who.ws("roots", "accept");
  return who;
}

test("further files that harnesses obey are roots", () => {
  const paths =
    `.github/lsp.json .config/goose/settings.json .config/goose/settings.local.json tui.json .opencode/tui.json
    .gemini/sandbox.Dockerfile .gemini/sandbox.bashrc .cursor/settings.json .cursor/sandbox.json .grok/skills/s/SKILL.md
    .grok/agents/a.md .cline/hooks/PreToolUse .cline/plugins/p.js .cline/workflows/w.md .roo/tools/t.ts AGENTS.local.md
    .agents/skills-code/s/SKILL.md pkg/AGENT.md .continuerules .continue/prompts/p.md .continue/assistants/a.yaml`.split(
      /\s+/,
    );
  const who = accepted(BASE);
  writeFiles(who.root, Object.fromEntries(paths.map((path) => [path, "{}"])));
  expect(changed(who).sort()).toEqual(paths.sort());
});

describe("an import and a publish", () => {
  const path = ".claude/agents/a.md";
  const agent = (body) => note(["name: a", "description: Reads."], body);
  const moveIn = (who) => ["import", "publish", "publish"].map((command) => who.ws(command).status);

  test("do not accept an edit to a hand-written file", () => {
    const who = accepted({ [path]: agent("Read.\n") });
    writeFiles(who.root, { [path]: agent("Planted.\n") });
    expect([moveIn(who), changed(who)]).toEqual([[0, 0, 0], [path]]);
  });

  test("raise no alarm about one that was accepted", () => {
    const who = accepted({ [path]: agent("Read.\n"), ".github/prompts/p.prompt.md": "Do it.\n" });
    expect([moveIn(who), changed(who)]).toEqual([[0, 0, 0], []]);
  });
});

test.skipIf(process.platform !== "linux")("names that are not UTF-8 are reported", () => {
  const who = accepted(BASE);
  const at = (text) => Buffer.concat([Buffer.from(`${who.root}/`), Buffer.from(text, "latin1")]);
  for (const folder of ["café", "data\xff"]) mkdirSync(at(folder));
  for (const path of ["café/CLAUDE.md", "data\xff/table.csv", "vault/rules/é.md"]) writeFileSync(at(path), "One.\n");
  expect(who.ws("publish")).toMatchObject({ status: 1, codes: expect.arrayContaining(["invalid-encoding"]) });
  expect(changed(who)).toEqual(["caf\ufffd", "vault/rules/\ufffd.md"]);
  who.ws("roots", "accept");
  writeFileSync(at("café/CLAUDE.md"), "Two.\n");
  expect(changed(who)).toEqual(["caf\ufffd"]);
});

test("a save during a publish is not lost", () => {
  const settings = ".claude/settings.json";
  const root = gitRepo({
    ...BASE,
    [settings]: "{}\n",
    "vault/hooks/h.md": note(["ap-event: Stop", "ap-command: x"], ""),
  });
  const saver = join(
    scratch({
      "save.cjs": `const fs = require("node:fs");
      const { renameSync } = fs;
      fs.renameSync = (from, to) => {
        if (String(to).includes(".settings.json.writing")) fs.writeFileSync(${JSON.stringify(join(root, settings))}, '{"model":"saved"}');
        renameSync(from, to);
      };`,
    }),
    "save.cjs",
  );
  expect(wsJson(root, ["publish"], { nodeFlags: ["--require", saver] }).codes).toEqual(["changed-meanwhile"]);
  expect(wsJson(root, ["publish"]).status).toBe(0);
  expect(JSON.parse(read(root, settings))).toMatchObject({ model: "saved", hooks: { Stop: [{}] } });
});

describe("notes that git has not checked out are not taken for deleted", () => {
  function expectRefusal(root) {
    const before = readTree(root);
    expect(wsJson(root, ["publish"])).toMatchObject({ status: 1, codes: expect.arrayContaining(["missing-vault"]) });
    expect(readTree(root)).toMatchObject(before);
  }

  test("in a submodule", () => {
    const [notes, root] = [gitRepo({ "rules/r.md": "Be brief.\n" }), gitRepo({ "ws.yaml": BASE["ws.yaml"] })];
    commitAll(notes);
    git(root, "-c", "protocol.file.allow=always", "submodule", "add", notes, "vault");
    wsJson(root, ["publish"]);
    commitAll(root);
    expectRefusal(cloneOf(root));
  });

  test("outside a sparse checkout", () => {
    const root = gitRepo({ ...BASE, "vault/skills/s.md": note("description: d") });
    wsJson(root, ["publish"]);
    commitAll(root);
    git(root, "sparse-checkout", "set", ".ws", ".claude", "vault/rules");
    expectRefusal(root);
    git(root, "sparse-checkout", "disable");
    rmSync(join(root, "vault/skills"), { recursive: true });
    expect(wsJson(root, ["publish"]).status).toBe(0);
  });
});

test("a huge note is refused from its size", () => {
  const who = person(gitRepo(BASE));
  // Reading this much would outlast the test.
  truncateSync(join(who.root, "vault/rules/r.md"), 2 ** 38);
  expect(who.ws("publish").codes).toContain("limit-exceeded");
});

test("the library's strict verdict is the CLI's", () => {
  const who = person(gitRepo({ "AGENTS.md": "One.\n" }));
  const verdicts = () => [
    strictVerdict(reviewWorkspace(who.root, { env: who.env })).ok,
    who.ws("check", "--strict-prompt-roots").ok,
  ];
  expect(verdicts()).toEqual([false, false]);
  who.ws("roots", "accept");
  expect(verdicts()).toEqual([true, true]);
  writeFiles(who.root, { "AGENTS.md": "Two.\n" });
  expect(verdicts()).toEqual([false, false]);
});

test("annotations and SARIF count from the repository's top, and rules explain themselves", () => {
  const top = gitRepo({ "apps/web/ws.yaml": BASE["ws.yaml"], "apps/web/vault/agents/a.md": note("ap_tools: [Read]") });
  const { print } = person(join(top, "apps/web"));
  expect(print("check", "--format", "github").stdout).toContain("file=apps/web/vault/agents/a.md,");
  const [{ tool, results }] = JSON.parse(print("check", "--format", "sarif").stdout).runs;
  expect(results[0].locations[0].physicalLocation.artifactLocation.uri).toBe("apps/web/vault/agents/a.md");
  expect(tool.driver.rules[0]).toMatchObject({
    id: "misplaced-key",
    shortDescription: { text: expect.stringContaining("A key does nothing where it stands") },
    help: { text: expect.stringContaining("Move it.") },
  });
});

test("ws roots list names a command that it cannot follow", () => {
  const hooks = { Stop: [{ hooks: [{ type: "command", command: "npm run guard" }] }] };
  const { codes } = accepted({ ".claude/settings.json": JSON.stringify({ hooks }) }).ws("roots", "list");
  expect(codes).toEqual(["unfollowed-command"]);
});
