import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { configJsonSchema } from "@ws/publish";
import { loadWorkspace } from "@ws/workspace";
import Ajv from "ajv";
import { expect, test } from "vitest";
import { ws } from "../../../../test-support/cli.js";
import { cloneOf, commitAll, gitRepo } from "../../../../test-support/git.js";
import { homeEnv, read, readTree, scratch, writeFiles, writeLinks } from "../../../../test-support/scratch.js";

const SCHEMA = ".ws/ws.schema";
const FILES = { "CLAUDE.md": "Run the tests.\n" };

/** The schema that an editor finds from the first line of `ws.yaml`. */
function schemaOf(folder) {
  const [, path] = /^# yaml-language-server: \$schema=(\.\/.*)\n/.exec(read(folder, "ws.yaml"));
  return JSON.parse(read(folder, path));
}

function after(...commands) {
  const root = gitRepo(FILES);
  for (const command of commands) expect(ws(root, [command]).status).toBe(0);
  return root;
}

test.each(["init", "mirror", "import"])("the ws.yaml of `ws %s` has a schema in a clone, until eject", (command) => {
  const root = after(command);
  commitAll(root);
  expect(schemaOf(cloneOf(root))).toEqual(configJsonSchema());
  expect(read(root, SCHEMA).split("\n").length).toBeLessThan(25);
  for (const step of ["publish", "eject"]) expect(ws(root, [step]).status).toBe(0);
  expect(Object.entries(readTree(root)).filter((file) => file.join().includes("ws.schema"))).toEqual([]);
});

test("a ws.yaml that `ws add` starts has one too", () => {
  const root = gitRepo(FILES);
  const kit = scratch({ "skills/a/SKILL.md": "---\nname: a\ndescription: Does it.\n---\nDo it.\n" });
  expect(ws(root, ["add", kit, "--name", "kit"]).status).toBe(0);
  expect(schemaOf(root)).toEqual(configJsonSchema());
});

test.each(["init", "mirror", "import"])("`ws %s --user` puts it beside ws.yaml, until eject", (command) => {
  const home = scratch({ ".claude/CLAUDE.md": "Be brief.\n" });
  const run = (step) => ws(scratch(), [step, "--user"], { env: homeEnv(home) }).status;
  expect(run(command)).toBe(0);
  expect(schemaOf(join(home, ".config/ws"))).toEqual(configJsonSchema());
  expect([run("publish"), run("eject")]).toEqual([0, 0]);
  expect(existsSync(join(home, ".config/ws/ws.schema"))).toBe(false);
});

test("a dry run writes none, and nor does a ws.yaml that does not ask for it", () => {
  const root = gitRepo(FILES);
  for (const command of ["mirror", "import"]) ws(root, [command, "--dry-run"]);
  expect(readTree(root)).toEqual(FILES);
  writeFiles(root, { "ws.yaml": "targets: [claude]\n" });
  for (const command of ["mirror", "publish"]) expect(ws(root, [command]).status).toBe(0);
  expect(existsSync(join(root, SCHEMA))).toBe(false);
});

test("a publish renews a schema that is missing, damaged or older, and a check minds none of them", () => {
  const root = after("mirror", "publish", "publish");
  const current = read(root, SCHEMA);
  for (const text of [undefined, "<<<<<<< ours\n", current.replace(/^ {2}"links".*\n/m, "")]) {
    if (text) writeFiles(root, { [SCHEMA]: text });
    else rmSync(join(root, SCHEMA));
    expect([ws(root, ["check", "--strict-prompt-roots"]).status, ws(root, ["publish"]).status]).toEqual([0, 0]);
    expect(read(root, SCHEMA)).toBe(current);
  }
});

test("a publish keeps a newer schema, and writes through no link", () => {
  const root = after("mirror");
  const newer = read(root, SCHEMA).replace('  "links"', '  "later": {},\n  "links"').replaceAll("\n", "\r\n");
  writeFiles(root, { [SCHEMA]: newer });
  expect([ws(root, ["publish"]).status, read(root, SCHEMA)]).toEqual([0, newer]);
  rmSync(join(root, SCHEMA));
  writeLinks(root, { [SCHEMA]: "../CLAUDE.md" });
  expect([ws(root, ["publish"]).status, read(root, "CLAUDE.md")]).toEqual([0, FILES["CLAUDE.md"]]);
});

test.each([
  [true, { layout: "shared", links: true, mirror: ["**/AGENTS.md", "!test"], otherTargets: ["mine"] }],
  [true, { sources: { a: { from: "x/y", ref: 2, only: ["skills/*"] }, b: "x/z" } }],
  [true, { amend: { "agents/*": { "ap-targets": ["codex"] } }, extraKeys: { claude: { agent: ["new"] } } }],
  [true, { acknowledge: ["withheld", { code: "weak-rule", target: "codex", note: "agents/*" }] }],
  [true, { plugin: { name: "kit", version: "1.0.0", author: { name: "A" }, include: ["bin"] } }],
  [true, { roots: { unfenced: "ignore" }, status: { hook: true, checks: [{ program: "jq" }] } }],
  [false, { layuot: "shared" }],
  [false, { layout: "fewest" }],
  [false, { links: 1 }],
  [false, { sources: { a: { ref: "main" } } }],
  [false, { acknowledge: [{ code: "withheld", targets: "codex" }] }],
  [false, { plugin: { version: "1.0.0" } }],
  [false, { plugin: { name: "My Kit" } }],
  [false, { targets: undefined }],
])("the schema and ws agree that it is %s that %j is right", (isRight, settings) => {
  const text = JSON.stringify({ targets: ["claude"], ...settings });
  const bySchema = new Ajv({ allowUnionTypes: true }).validate(configJsonSchema(), JSON.parse(text));
  const byWs = loadWorkspace(scratch({ "ws.yaml": text })).diagnostics.length === 0;
  expect({ bySchema, byWs }).toEqual({ bySchema: isRight, byWs: isRight });
});
