import { chmodSync, existsSync, mkdirSync, renameSync, statSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { ws, wsJson } from "../../../../test-support/cli.js";
import { cloneOf, commitAll, gitRepo } from "../../../../test-support/git.js";
import { git, read, readTree, scratch, writeFiles, writeLinks } from "../../../../test-support/scratch.js";
import { person } from "../../../../test-support/team.js";
import { atHome } from "../../../../test-support/user.js";
import { FIVE, note } from "../../../../test-support/workspace.js";

const CONFIG = `targets: [${FIVE}]\n`;
const HUSH = "hushword";
// Joined here, so that no scanner takes this file for a leak.
const TOKEN = ["ghp", "R7d2Kq9Lm4Xc8Vb1Nz6Tw3Hy5Jf0Pa2Se4Ug"].join("_");
const described = (name, body = "Body.\n") => note([`name: ${name}`, "description: Does it."], body);

/** The files that a commit of everything would have, and whose name or text holds `word`. */
function inGit(root, word) {
  const paths = git(root, "ls-files", "--cached", "--others", "--exclude-standard").split("\n");
  const tree = readTree(root);
  return paths.filter((path) => `${path} ${tree[path]}`.includes(word));
}

const holding = (root, word) =>
  Object.entries(readTree(root)).flatMap(([path, text]) => (`${path} ${text}`.includes(word) ? path : []));
const modesOf = (root, word) => [
  ...new Set(holding(root, word).map((path) => statSync(join(root, path)).mode & 0o777)),
];
const printed = (me, ...args) => Object.values(me.print(...args)).join();

describe("what git ignores", () => {
  test("beside a skill is copied, out of git, and a clone is up to date without it", () => {
    const creds = `vault/skills/s/${HUSH}.json`;
    const me = person(
      gitRepo({
        "ws.yaml": CONFIG,
        ".git/info/exclude": `/${creds}\n`,
        "vault/skills/s/SKILL.md": described("s"),
        [creds]: TOKEN,
      }),
    );
    writeFiles(me.root, { ".git/info/exclude": `/${creds}\n` });
    expect([me.ws("publish").status, read(me.root, `.codex/skills/s/${HUSH}.json`)]).toEqual([0, TOKEN]);
    expect([...inGit(me.root, HUSH), ...inGit(me.root, TOKEN)]).toEqual([]);
    me.commit();
    expect(person(cloneOf(me.root)).ws("check", "--strict-prompt-roots").status).toBe(0);
  });

  test("is taken out of the places to which it was copied before", () => {
    const me = person(
      gitRepo({
        "ws.yaml": "targets: [claude]\n",
        "vault/skills/s/SKILL.md": described("s"),
        "vault/skills/s/c.json": HUSH,
      }),
    );
    me.ws("publish");
    me.commit();
    writeFiles(me.root, { ".gitignore": "/vault/skills/s/c.json\n" });
    git(me.root, "rm", "--cached", "--quiet", "vault/skills/s/c.json");
    expect([me.ws("publish").status, inGit(me.root, HUSH)]).toEqual([0, []]);
  });

  test("stays out of git behind a link, and in a submodule", () => {
    const kit = gitRepo({ ".gitignore": "mine.md\n", "team.md": "Ours.\n" });
    commitAll(kit);
    const me = person(gitRepo({ "ws.yaml": CONFIG, ".gitignore": "/private\n", "private/r.md": HUSH }));
    git(me.root, "-c", "protocol.file.allow=always", "submodule", "add", "--quiet", kit, "vault/rules/kit");
    writeFiles(me.root, { "vault/rules/kit/mine.md": HUSH });
    writeLinks(me.root, { "vault/rules/r.md": "../../private/r.md" });
    expect([me.ws("publish").status, read(me.root, ".claude/rules/r.md"), inGit(me.root, HUSH)]).toEqual([0, HUSH, []]);
  });

  test("is imported as a personal note", () => {
    const me = person(gitRepo({ "ws.yaml": CONFIG, [`.claude/agents/${HUSH}.md`]: described(HUSH) }));
    writeFiles(me.root, { ".git/info/exclude": `/.claude/agents/${HUSH}.md\n` });
    expect([me.ws("import").status, inGit(me.root, HUSH)]).toEqual([0, []]);
    expect([me.ws("publish").status, inGit(me.root, HUSH), me.ws("check").status]).toEqual([0, [], 0]);
    expect(read(me.root, `.gemini/agents/${HUSH}.md`)).toContain("Body.");
  });

  test("adds no key to the team's note of its name", () => {
    const mine = note(["name: a", "description: Does it.", `model: ${HUSH}`]);
    const me = person(
      gitRepo({
        "ws.yaml": CONFIG,
        ".gitignore": "/.gemini/agents/a.md\n",
        ".claude/agents/a.md": described("a"),
        ".gemini/agents/a.md": mine,
      }),
    );
    expect([me.ws("import").codes, inGit(me.root, HUSH)]).toEqual([["not-imported"], []]);
  });

  test("is not mirrored by way of a setting that names it", () => {
    const settings = JSON.stringify({ agent: { a: { description: "d", prompt: "{file:./mine.txt}" } } });
    const me = person(
      gitRepo({
        "ws.yaml": `${CONFIG}mirror: [opencode.json]\n`,
        ".gitignore": "mine.txt\n",
        "opencode.json": settings,
        "mine.txt": HUSH,
      }),
    );
    expect([me.ws("publish").status, inGit(me.root, HUSH)]).toEqual([0, []]);
  });

  test("is quoted in no diff or excerpt, unless asked for", () => {
    const me = person(
      gitRepo({
        "ws.yaml": "targets: [claude]\n",
        ".gitignore": "/vault/rules/mine.md\n",
        "vault/rules/mine.md": `${HUSH}\n`,
      }),
    );
    me.ws("publish");
    writeFiles(me.root, { "vault/rules/mine.md": note(`ap-nothing: ${HUSH}`, `${HUSH} more\n`) });
    expect(printed(me, "publish", "--dry-run")).not.toContain(HUSH);
    expect(printed(me, "publish", "--dry-run", "--verbose")).toContain(`+${HUSH} more`);
    writeFiles(me.root, { ".claude/rules/mine.md": "Edited.\n" });
    expect(printed(me, "check") + printed(me, "check", "--json")).not.toContain(HUSH);
  });

  test("stays out of git in a backup, although someone has emptied .ws/.gitignore", () => {
    const me = person(
      gitRepo({ "ws.yaml": "targets: [claude]\n", ".gitignore": "/.claude\n", "vault/rules/r.md": "R.\n" }),
    );
    me.ws("publish");
    writeFiles(me.root, { ".claude/rules/r.md": HUSH, ".ws/.gitignore": "" });
    expect([me.ws("publish", "--force").status, inGit(me.root, HUSH)]).toEqual([0, []]);
  });
});

describe("where ws cannot tell what git ignores, it stops", () => {
  const files = { "ws.yaml": CONFIG, ".gitignore": "/vault/rules/mine.md\n", "vault/rules/mine.md": HUSH };

  test.each([
    ["another user's checkout", { GIT_TEST_ASSUME_DIFFERENT_OWNER: "1" }, {}, "dubious ownership"],
    ["a damaged index", {}, { ".git/index": "damaged" }, "index"],
    ["a damaged HEAD", {}, { ".git/HEAD": "" }, "not a git repository"],
    ["no git", { PATH: "/nonexistent" }, {}, "Put git on PATH"],
  ])("%s", (_name, env, damage, words) => {
    const me = person(gitRepo(files));
    writeFiles(me.root, damage);
    const { status, stderr } = ws(me.root, ["publish"], { env: { ...me.env, ...env } });
    expect([status, stderr, holding(me.root, HUSH)]).toEqual([
      1,
      expect.stringContaining(words),
      ["vault/rules/mine.md"],
    ]);
    expect(stderr).toContain("git-failed");
  });
});

describe("a private mode", () => {
  test("passes to each output under --user, also to a file that was there, and through an import line", () => {
    const me = atHome({
      ".config/ws/ws.yaml": `${CONFIG}mirror: [.claude/CLAUDE.md, .claude.json]\n`,
      ".claude/CLAUDE.md": "Open.\n\n@more.md\n",
      ".claude/more.md": `${HUSH}\n`,
      ".claude.json": JSON.stringify({ mcpServers: { db: { command: HUSH } } }),
      ".codex/config.toml": 'model = "m"\n',
    });
    for (const path of [".claude/more.md", ".claude.json"]) chmodSync(join(me.home, path), 0o600);
    expect(me.ws("publish").status).toBe(0);
    expect(holding(me.home, HUSH)).toEqual(expect.arrayContaining([".codex/AGENTS.md", ".codex/config.toml"]));
    expect(modesOf(me.home, HUSH)).toEqual([0o600]);
  });

  test("that comes later is a reason to publish", () => {
    const me = person(
      gitRepo({ "ws.yaml": CONFIG, "vault/rules/r.md": HUSH, "vault/skills/s.md": described("s", HUSH) }),
    );
    me.ws("publish");
    for (const path of ["vault/rules/r.md", "vault/skills/s.md"]) chmodSync(join(me.root, path), 0o640);
    expect([me.ws("check").status, me.ws("publish").status, me.ws("check").status]).toEqual([1, 0, 0]);
    expect(modesOf(me.root, HUSH)).toEqual([0o640]);
  });

  test.each(["import", "pack"])("passes through %s", (command) => {
    const path = command === "pack" ? "vault/agents/a.md" : ".claude/agents/a.md";
    const me = person(
      gitRepo({
        "ws.yaml": `${CONFIG}plugin: { name: kit, version: 1.0.0, description: d }\n`,
        [path]: described("a", HUSH),
      }),
    );
    chmodSync(join(me.root, path), 0o600);
    expect([me.ws(command).status, holding(me.root, HUSH).length > 1, modesOf(me.root, HUSH)]).toEqual([
      0,
      true,
      [0o600],
    ]);
  });
});

describe("a secret that is written out", () => {
  const hooks = (command) => JSON.stringify({ hooks: { Stop: [{ hooks: [{ type: "command", command }] }] } });

  test.each([["mirror", "--target", FIVE.join()], ["import"]])("in a hook is left alone by %s", (...args) => {
    const me = person(
      gitRepo({ "CLAUDE.md": "Ours.\n", ".claude/settings.json": hooks(`GITHUB_TOKEN=${TOKEN} notify`) }),
    );
    const said = [args, ["publish"], ["check", "--json"], ["loads"], ["roots", "list"]]
      .map((one) => printed(me, ...one))
      .join();
    expect(said).toContain("looks like a secret");
    const inBackups = (path) => path.startsWith(".ws/backups/");
    expect(holding(me.root, TOKEN.slice(4, 16)).filter((path) => !inBackups(path))).toEqual([".claude/settings.json"]);
    expect(said.toLowerCase()).not.toContain(TOKEN.slice(4, 16).toLowerCase());
  });

  test("that no rule knows is in no name, and a stored ws.yaml can still pick the hook by its program", () => {
    const config =
      "targets: [claude, codex, gemini-cli]\nmirror: [.claude/settings.json]\namend: { hooks/stop-notify: { ap-targets: [claude, codex] } }\n";
    const me = person(gitRepo({ "ws.yaml": config, ".claude/settings.json": hooks("notify now") }));
    expect(me.ws("publish").codes).toEqual(["baseline-created"]);
    expect([Object.keys(readTree(me.root)).join(), existsSync(join(me.root, ".gemini"))]).toEqual([
      expect.not.stringContaining("notify"),
      false,
    ]);
  });

  test.each([
    ["vault/mcp/m.md", note(["ap-command: m", `ap-env: { API: ${TOKEN} }`], ""), "${API_TOKEN}"],
    ["vault/hooks/h.md", note(["ap-event: Stop", `ap-command: notify ${TOKEN}`], ""), "${API_TOKEN}"],
    ["vault/rules/r.md", `Use ${TOKEN} to sign in.\n`, "${API_TOKEN}"],
    ["vault/skills/s/key.txt", TOKEN, "Have git ignore"],
  ])("in %s is refused, with the way out", (path, text, advice) => {
    const me = person(gitRepo({ "ws.yaml": CONFIG, "vault/skills/s/SKILL.md": described("s"), [path]: text }));
    const said = printed(me, "publish");
    expect([said, holding(me.root, TOKEN)]).toEqual([expect.stringContaining("error literal-secret"), [path]]);
    expect([said.includes(advice), said.includes(TOKEN)]).toEqual([true, false]);
  });

  test.each([
    [".mcp.json", JSON.stringify({ mcpServers: { m: { command: "m", env: { API: TOKEN } } } })],
    ["vault/mcp/m.md", note(["ap-command: m", `ap-env: { API: ${TOKEN} }`], "")],
    ["skills/t/SKILL.md", described("t", TOKEN)],
  ])("in a source's %s is left out", (path, text) => {
    const kit = scratch({
      [path.startsWith("vault") ? "vault/skills/s.md" : "skills/s/SKILL.md"]: described("s"),
      [path]: text,
    });
    const me = person(gitRepo({ "ws.yaml": CONFIG }));
    expect([me.ws("add", kit, "--allow-run").codes, holding(me.root, TOKEN)]).toEqual([
      expect.arrayContaining(["literal-secret"]),
      [],
    ]);
  });

  test("is not absorbed", () => {
    const me = person(gitRepo({ "ws.yaml": "targets: [claude]\n", "vault/rules/r.md": "R.\n" }));
    me.ws("publish");
    writeFiles(me.root, { ".claude/rules/r.md": `R. ${TOKEN}\n` });
    expect([wsJson(me.root, ["absorb"], me).codes, holding(me.root, TOKEN)]).toEqual([
      ["literal-secret"],
      [".claude/rules/r.md"],
    ]);
  });
});

describe("hidden text", () => {
  const text = "Be brief.\u{e0068}\u{e0069}\n";

  test("in a note is refused", () => {
    const me = person(gitRepo({ "ws.yaml": CONFIG, "vault/rules/r.md": text }));
    expect([me.ws("publish").status, holding(me.root, "brief")]).toEqual([1, ["vault/rules/r.md"]]);
  });

  test("in a mirrored file goes to no other harness", () => {
    const me = person(gitRepo({ "ws.yaml": `${CONFIG}mirror: [.claude/rules]\n`, ".claude/rules/r.md": text }));
    expect([me.ws("publish").codes, holding(me.root, "brief")]).toEqual([
      expect.arrayContaining(["hidden-text"]),
      [".claude/rules/r.md"],
    ]);
  });
});

test("an output of an ignored note stays out of git when ws leaves it to the person", () => {
  const note = { "vault/skills/p/SKILL.md": described("p", `${HUSH}\n`) };
  const me = person(gitRepo({ "ws.yaml": "targets: [claude]\n", ".gitignore": "/vault/skills/p/\n", ...note }));
  me.ws("publish");
  renameSync(join(me.root, "vault/skills/p/SKILL.md"), join(me.root, ".claude/skills/p/SKILL.md"));
  writeLinks(me.root, { "vault/skills/p/SKILL.md": "../../../.claude/skills/p/SKILL.md" });
  me.ws("publish");
  writeFiles(me.root, { "ws.yaml": "targets: [gemini-cli]\n" });
  expect([me.ws("publish").status, holding(me.root, HUSH).length > 0, inGit(me.root, HUSH)]).toEqual([0, true, []]);
});

test("an output of an ignored note stays out of git where a chain of links leads to it", () => {
  const config = (targets) => `targets: [${targets}]\nlayout: shared\nlinks: true\n`;
  const notes = { "vault/skills/p/SKILL.md": described("p", `${HUSH}\n`), "vault/skills/v/SKILL.md": described("v") };
  const me = person(
    gitRepo({ "ws.yaml": config("claude, codex, gemini-cli"), ".gitignore": "/vault/skills/p/\n", ...notes }),
  );
  me.ws("publish");
  mkdirSync(join(me.root, ".codex"), { recursive: true });
  renameSync(join(me.root, ".claude/skills"), join(me.root, ".codex/skills"));
  writeLinks(me.root, { ".claude/skills": "../.codex/skills" });
  writeFiles(me.root, { "ws.yaml": config("claude, codex") });
  const { status } = me.ws("publish", "--force");
  expect([status, existsSync(join(me.root, ".agents/skills/p/SKILL.md")), inGit(me.root, HUSH)]).toEqual([0, true, []]);
});
