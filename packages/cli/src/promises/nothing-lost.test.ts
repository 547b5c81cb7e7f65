import { chmodSync, cpSync, existsSync, lstatSync, readlinkSync, renameSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { killedAtRename, ws, wsJson } from "../../../../test-support/cli.js";
import { cloneOf, commitAll, gitRepo } from "../../../../test-support/git.js";
import { git, read, readTree, scratch, writeFiles, writeLinks } from "../../../../test-support/scratch.js";
import { person } from "../../../../test-support/team.js";
import { atHome } from "../../../../test-support/user.js";
import { note } from "../../../../test-support/workspace.js";

const skill = (name, body = "Body.\n") => note([`name: ${name}`, "description: Does it."], body);
const OWN = { ".claude/skills/rel/SKILL.md": skill("rel"), ".claude/skills/rel/run.sh": "echo mine\n" };
const MIRROR = "targets: [claude, codex]\nlayout: shared\nmirror: [.claude/skills]\n";

function published(files) {
  const me = person(gitRepo(files));
  expect(me.ws("publish").status).toBe(0);
  return me;
}

function replaceByLink(root, path, target) {
  rmSync(join(root, path), { recursive: true });
  writeLinks(root, { [path]: target });
}

function replaceByCopy(root, path) {
  cpSync(join(root, path), join(root, "copy"), { recursive: true, dereference: true });
  rmSync(join(root, path));
  renameSync(join(root, "copy"), join(root, path));
}

const SWAPS = {
  "the folder of skills": (root) => replaceByLink(root, ".agents/skills", "../.claude/skills"),
  "one skill": (root) => replaceByLink(root, ".agents/skills/rel", "../../.claude/skills/rel"),
  "a file beside it": (root) => replaceByLink(root, ".agents/skills/rel/run.sh", "../../../.claude/skills/rel/run.sh"),
  "the reverse": (root) => replaceByLink(root, ".claude/skills", "../.agents/skills"),
  "the reverse, for a file beside it": (root) =>
    replaceByLink(root, ".claude/skills/rel/run.sh", "../../../.agents/skills/rel/run.sh"),
};
const ownFiles = (root) => Object.fromEntries(Object.keys(OWN).map((path) => [path, read(root, path)]));

describe.each(Object.entries(SWAPS))("a mirrored skill, with a link for %s,", (_name, swap) => {
  test("stays through a publish, and when the target is dropped", () => {
    const me = published({ ...OWN, "ws.yaml": MIRROR });
    swap(me.root);
    expect([me.ws("publish").status, me.ws("check").status, ownFiles(me.root)]).toEqual([0, 0, OWN]);
    writeFiles(me.root, { "ws.yaml": MIRROR.replace(", codex", "") });
    expect([me.ws("publish").status, ownFiles(me.root)]).toEqual([0, OWN]);
  });

  test("stays through an eject", () => {
    const me = published({ ...OWN, "ws.yaml": MIRROR });
    swap(me.root);
    expect([me.ws("eject", "--remove-outputs").status, ownFiles(me.root)]).toEqual([0, OWN]);
  });

  test("stays under --user", () => {
    const me = atHome({ ...OWN, ".config/ws/ws.yaml": MIRROR });
    me.ws("publish");
    swap(me.home);
    expect([me.ws("publish").status, me.ws("eject", "--remove-outputs").status, ownFiles(me.home)]).toEqual([
      0,
      0,
      OWN,
    ]);
  });
});

test("a record that a link has displaced is named once, and dropped", () => {
  const me = published({ ...OWN, "ws.yaml": MIRROR });
  SWAPS["the folder of skills"](me.root);
  expect(me.ws("publish").codes).toContain("released-output");
  expect(read(me.root, ".ws/published.json")).not.toContain(".agents");
  expect(me.ws("publish").codes).not.toContain("released-output");
});

test("an edited output that was moved over ws's link, with a link left behind, is no copy to remove", () => {
  const config = "targets: [claude, codex]\nlayout: separate\nlinks: true\n";
  const me = published({ "vault/skills/v/SKILL.md": skill("v"), "ws.yaml": config });
  writeFiles(me.root, { ".claude/skills/v/SKILL.md": skill("v", "Mine.\n") });
  rmSync(join(me.root, ".codex/skills/v"));
  renameSync(join(me.root, ".claude/skills/v"), join(me.root, ".codex/skills/v"));
  writeLinks(me.root, { ".claude/skills/v": "../../.codex/skills/v" });
  me.ws("eject", "--remove-outputs");
  expect(read(me.root, ".codex/skills/v/SKILL.md")).toContain("Mine.");
});

test("a mirrored server stays when a link joins another harness's file to its own", () => {
  const servers = JSON.stringify({ mcpServers: { db: { command: "db" } } });
  const me = published({ ".mcp.json": servers, "ws.yaml": "targets: [claude, cursor]\nmirror: [.mcp.json]\n" });
  writeFiles(me.root, { ".mcp.json": read(me.root, ".cursor/mcp.json") });
  const mine = read(me.root, ".mcp.json");
  replaceByLink(me.root, ".cursor/mcp.json", "../.mcp.json");
  expect([me.ws("publish").status, read(me.root, ".mcp.json")]).toEqual([0, mine]);
});

test("a mirrored skill that was moved over its copy is backed up", () => {
  const me = published({ ...OWN, "ws.yaml": MIRROR });
  rmSync(join(me.root, ".claude"), { recursive: true });
  const { backup } = me.ws("publish");
  expect(Object.values(readTree(join(me.root, backup))).sort()).toEqual(Object.values(OWN).sort());
});

describe("outputs that were moved behind a link", () => {
  function moved() {
    const me = published({ "ws.yaml": "targets: [claude]\n", "vault/skills/s.md": skill("s"), "dots/keep": "" });
    renameSync(join(me.root, ".claude/skills"), join(me.root, "dots/skills"));
    writeLinks(me.root, { ".claude/skills": "../dots/skills" });
    return me;
  }

  test("follow their note, after a backup, and are ws's own from then on", () => {
    const me = moved();
    writeFiles(me.root, { "vault/skills/s.md": skill("s", "New.\n") });
    expect(me.ws("publish")).toMatchObject({ status: 0, backup: expect.any(String) });
    expect(read(me.root, "dots/skills/s/SKILL.md")).toContain("New.");
    rmSync(join(me.root, "vault/skills/s.md"));
    expect([me.ws("publish").backup, existsSync(join(me.root, "dots/skills/s"))]).toEqual([undefined, false]);
  });

  test("are not removed where ws never wrote them", () => {
    const me = moved();
    me.ws("publish");
    rmSync(join(me.root, "vault/skills/s.md"));
    expect([me.ws("publish").codes, existsSync(join(me.root, "dots/skills/s/SKILL.md"))]).toEqual([
      expect.arrayContaining(["released-output"]),
      true,
    ]);
  });
});

describe("a link of ws's that has become a copy", () => {
  const files = {
    "AGENTS.md": "One.\n",
    "ws.yaml": "targets: [codex, gemini-cli]\nlinks: true\nmirror: [AGENTS.md]\n",
  };

  test.each([false, true])("becomes the link again, also if its file has changed since: %s", (hasChanged) => {
    const me = published(files);
    replaceByCopy(me.root, "GEMINI.md");
    if (hasChanged) writeFiles(me.root, { "AGENTS.md": "Two.\n" });
    expect(me.ws("check").codes).toContain("stale-output");
    expect([me.ws("publish").status, readlinkSync(join(me.root, "GEMINI.md"))]).toEqual([0, "AGENTS.md"]);
  });

  test("is an edit once it differs, until it is replaced by force or mirrored", () => {
    const me = published(files);
    replaceByCopy(me.root, "GEMINI.md");
    writeFiles(me.root, { "GEMINI.md": "Mine.\n" });
    expect([me.ws("publish").codes, read(me.root, "GEMINI.md")]).toEqual([
      expect.arrayContaining(["edited-output"]),
      "Mine.\n",
    ]);
    commitAll(me.root);
    const other = person(cloneOf(me.root));
    expect(Object.values(readTree(join(me.root, me.ws("publish", "--force").backup)))).toEqual(["Mine.\n"]);
    writeFiles(other.root, { "ws.yaml": files["ws.yaml"].replace("[AGENTS.md]", "[AGENTS.md, GEMINI.md]") });
    expect([other.ws("publish").status, read(other.root, "GEMINI.md")]).toEqual([0, "Mine.\n"]);
  });

  test("is a link again for a whole skill, unless someone has added a file", () => {
    const me = published({ ...OWN, "ws.yaml": `${MIRROR}links: true\n` });
    replaceByCopy(me.root, ".agents/skills");
    expect([me.ws("publish").status, lstatSync(join(me.root, ".agents/skills")).isSymbolicLink()]).toEqual([0, true]);
    replaceByCopy(me.root, ".agents/skills");
    writeFiles(me.root, { ".agents/skills/rel/mine.txt": "Mine." });
    expect([me.ws("publish", "--force").status, read(me.root, ".agents/skills/rel/mine.txt")]).toEqual([1, "Mine."]);
  });
});

test.each([
  ["no more than 3.", "no more than 300."],
  ["a <= b", "a >= b"],
  ["`rm x`", "`rm x*`"],
])("an edit of %j to %j is no style, though the note has changed too, and absorb takes it", (before, after) => {
  const body = `Use ${before}\n\nOne.\n\nTwo.\n\nEnd.\n`;
  const me = published({ "ws.yaml": "targets: [claude]\n", "vault/skills/s.md": skill("s", body) });
  const output = ".claude/skills/s/SKILL.md";
  writeFiles(me.root, {
    [output]: read(me.root, output).replace(before, after),
    "vault/skills/s.md": skill("s", body.replace("End.", "The end.")),
  });
  expect(me.ws("publish").codes).toContain("edited-output");
  expect([me.ws("absorb").status, me.ws("publish").status]).toEqual([0, 0]);
  expect(read(me.root, output)).toContain(body.replace(before, after).replace("End.", "The end."));
});

test("a changed number is an edit in a clone that never had what ws wrote", () => {
  const me = published({ "ws.yaml": "targets: [codex]\n", "vault/rules/r.md": "Take no more than 3.\n" });
  writeFiles(me.root, { "AGENTS.md": read(me.root, "AGENTS.md").replace("3.", "300.") });
  me.commit();
  const other = person(cloneOf(me.root));
  writeFiles(other.root, { "vault/rules/r.md": "Take no more than 3.\n\nNew.\n" });
  expect(other.ws("publish").codes).toContain("edited-output");
});

const SCOPED = {
  "ws.yaml": "targets: [claude, codex]\n",
  "vault/rules/py.md": note("ap-paths: ['**/*.py']", "Use types.\n"),
};

test.each([[[]], [["--remove-outputs"]]])("eject %j keeps and names a person's files in .ws/", (flags) => {
  const me = published(SCOPED);
  const mine = { ".ws/rules/mine.md": "Mine.\n", ".ws/local/notes.txt": "Mine too.\n" };
  writeFiles(me.root, mine);
  const { status, diagnostics } = me.ws("eject", ...flags);
  expect([status, diagnostics.map(({ file }) => file).sort()]).toEqual([0, Object.keys(mine).sort()]);
  expect(Object.keys(readTree(join(me.root, ".ws")))).toEqual(["local/notes.txt", "rules/mine.md"]);
});

/** Calls `check` once for each step at which the command can be killed. */
function afterEachKill(prepare, args, check) {
  for (let at = 0; ; at++) {
    const me = prepare();
    if (ws(me.root, args, killedAtRename(at, me.env)).status !== null) return expect(at).toBeGreaterThan(3);
    check(me);
  }
}

test("a new skill that is moved to where a killed publish would have put it is kept, or backed up", () => {
  const files = { "vault/skills/v/SKILL.md": skill("v"), "vault/skills/v/data.txt": "Only here.\n" };
  function prepare() {
    const me = published({ "ws.yaml": "targets: [claude]\n", "vault/skills/s.md": skill("s") });
    writeFiles(me.root, files);
    return me;
  }
  afterEachKill(prepare, ["publish"], (me) => {
    rmSync(join(me.root, ".claude/skills/v"), { recursive: true, force: true });
    renameSync(join(me.root, "vault/skills/v"), join(me.root, ".claude/skills/v"));
    me.ws("publish");
    expect(Object.values(readTree(me.root))).toEqual(expect.arrayContaining(Object.values(files)));
  });
});

test("an eject that is killed at any step can be repeated", () => {
  const whole = published(SCOPED);
  whole.ws("eject");
  afterEachKill(
    () => published(SCOPED),
    ["eject"],
    (me) => expect([me.ws("eject").codes, readTree(me.root)]).toEqual([[], readTree(whole.root)]),
  );
});

test.each([true, false])(
  "a publish that is killed while links become %s is completed, and reports no change",
  (links) => {
    const config = (isOn) => ({
      "ws.yaml": `targets: [claude, codex, gemini-cli]\nlayout: shared\nlinks: ${isOn}\nmirror: [AGENTS.md, .claude/skills]\n`,
    });
    function prepare() {
      const me = published({ ...OWN, "AGENTS.md": "Ours.\n", "vault/skills/v.md": skill("v"), ...config(!links) });
      writeFiles(me.root, config(links));
      return me;
    }
    afterEachKill(prepare, ["publish"], (me) => {
      const { status, codes } = me.ws("publish");
      expect([status, codes.filter((code) => code !== "prompt-root-accepted"), ownFiles(me.root)]).toEqual([
        0,
        [],
        OWN,
      ]);
      expect(me.ws("check", "--strict-prompt-roots").codes).toEqual(["skill-budget"]);
    });
  },
);

test("an eject under --user clears each home that a harness has had", () => {
  const me = atHome({
    ".config/ws/ws.yaml": "targets: [codex]\n",
    ".config/ws/vault/rules/r.md": "Be brief.\n",
    ".config/ws/vault/skills/s.md": skill("s"),
    ".config/ws/vault/mcp/m.md": note("ap-command: m", ""),
    ".config/ws/vault/hooks/h.md": note(["ap-event: Stop", "ap-command: done"], ""),
  });
  const homes = [scratch(), scratch()];
  const run = (CODEX_HOME, ...args) => wsJson(me.root, args, { env: { ...me.env, CODEX_HOME } }).status;
  for (const home of homes)
    expect([run(home, "publish", "--user"), run(home, "status", "install", "--target", "codex")]).toEqual([0, 0]);
  expect(Object.keys(readTree(homes[0]))).toContain("AGENTS.md");
  expect(run(homes[1], "eject", "--user", "--remove-outputs")).toBe(0);
  // The hooks' file was on two records, so neither knows that it was ws's alone.
  for (const home of homes) expect(readTree(home)).toEqual({ "hooks.json": '{\n  "hooks": {}\n}\n' });
});

test.each(["mirror: [AGENTS.md]\n", ""])("git may remove the vault with its last note: %j", (mirror) => {
  const me = published({
    "ws.yaml": `targets: [claude]\n${mirror}`,
    "AGENTS.md": "Ours.\n",
    "vault/skills/s.md": skill("s"),
  });
  me.commit();
  git(me.root, "rm", "-r", "--quiet", "vault");
  expect([me.ws("publish").status, existsSync(join(me.root, ".claude/skills"))]).toEqual([0, false]);
});

test.each([false, true])(
  "a linked skill in a submodule that is not checked out keeps its outputs, with links: %s",
  (links) => {
    const kit = gitRepo({ "rel/SKILL.md": skill("rel"), "rel/run.sh": "echo\n" });
    commitAll(kit);
    const me = person(gitRepo({ "ws.yaml": `${MIRROR}links: ${links}\n` }));
    git(me.root, "-c", "protocol.file.allow=always", "submodule", "add", "--quiet", kit, "kit");
    writeLinks(me.root, { ".claude/skills/rel": "../../kit/rel" });
    expect(me.ws("publish").status).toBe(0);
    me.commit();
    const other = person(cloneOf(me.root));
    for (const command of ["check", "publish"])
      expect(other.ws(command)).toMatchObject({ status: 0, codes: expect.arrayContaining(["not-checked-out"]) });
    expect(git(other.root, "status", "--short", "--", ".agents", ".ws/published.json")).toBe("");
  },
);

describe("a person's link and private file in a source's folder", () => {
  function added() {
    const kit = scratch({ "skills/s/SKILL.md": skill("s") });
    const me = person(gitRepo({ "ws.yaml": "targets: [claude]\n", ".gitignore": ".env\n", ".env": "A=hush\n" }));
    expect(me.ws("add", kit, "--name", "kit").status).toBe(0);
    writeFiles(me.root, { "vault/sources/kit/mine.txt": "Mine.\n" });
    chmodSync(join(me.root, "vault/sources/kit/mine.txt"), 0o600);
    writeLinks(me.root, { "vault/sources/kit/env": "../../../.env" });
    const state = () => [
      readlinkSync(join(me.root, "vault/sources/kit/env")),
      statSync(join(me.root, "vault/sources/kit/mine.txt")).mode & 0o777,
    ];
    return { kit, me, state };
  }

  test("stay as they are through an update and a removal", () => {
    const { kit, me, state } = added();
    writeFiles(kit, { "skills/s/SKILL.md": skill("s", "New.\n") });
    expect([me.ws("update").status, state()]).toEqual([0, ["../../../.env", 0o600]]);
    expect(read(me.root, "vault/sources/kit/skills/s/SKILL.md")).toContain("New.");
    expect([me.ws("remove", "kit").codes, state()]).toEqual([
      expect.arrayContaining(["unowned-output"]),
      ["../../../.env", 0o600],
    ]);
  });

  test("are not written through", () => {
    const { kit, me } = added();
    writeFiles(me.root, { "mine/SKILL.md": skill("s") });
    replaceByLink(me.root, "vault/sources/kit/skills/s", "../../../../mine");
    writeFiles(kit, { "skills/s/SKILL.md": skill("s", "New.\n") });
    expect([me.ws("update").codes, read(me.root, "mine/SKILL.md")]).toEqual([
      expect.arrayContaining(["source-conflict"]),
      skill("s"),
    ]);
  });
});
