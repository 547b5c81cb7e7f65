import { describe, expect, test } from "vitest";
import { ws, wsJson } from "../../../../test-support/cli.js";
import { read, readTree, scratch } from "../../../../test-support/scratch.js";
import { FIVE, FURTHER, note } from "../../../../test-support/workspace.js";

const SIXTEEN = [...FIVE, "cursor", "goose", ...FURTHER];
const SKILL = note(["name: plain", "description: Does it."]);
const NOTES = {
  "vault/skills/plain.md": SKILL,
  "vault/commands/greet.md": note("description: Greets.", "Greet $ARGUMENTS.\n"),
  "vault/agents/helper.md": note("description: Helps.", "You help people.\n"),
  "vault/rules/always.md": "Be brief.\n",
  "vault/rules/scoped.md": note('ap-paths: ["src/**"]', "Use types.\n"),
  "vault/hooks/stop.md": note(["ap-event: Stop", "ap-protocol: native", "ap-command: notify"], ""),
  "vault/mcp/local.md": note("ap-command: server", ""),
  "vault/permissions/git.md": note("ap-deny: ['Bash(git push *)']", ""),
};

function published(targets, notes = NOTES, more = "") {
  const root = scratch({ "ws.yaml": `targets: [${targets}]\n${more}`, ...notes });
  const result = wsJson(root, ["publish"]);
  expect(result.status).toBe(0);
  return { root, ...result };
}

describe("with all sixteen targets", () => {
  test("a plain skill has the copies that the harnesses force, and each gets it once", () => {
    const { root } = published(SIXTEEN, { "vault/skills/plain.md": SKILL }, "layout: shared\n");
    const copies = Object.keys(readTree(root)).filter((path) => path.endsWith("/SKILL.md"));
    expect(copies.sort()).toEqual([".agents", ".claude", ".kiro"].map((folder) => `${folder}/skills/plain/SKILL.md`));
    expect(
      wsJson(root, ["loads"])
        .loads.map(({ target }) => target)
        .sort(),
    ).toEqual(SIXTEEN.toSorted());
  });

  test("the tables fit 100 columns, a check passes, and leaving removes every output", () => {
    const { root } = published(SIXTEEN, NOTES, "layout: shared\n");
    for (const command of ["loads", "matrix"]) {
      const rows = ws(root, [command])
        .stdout.split("\n")
        .filter((line) => /\S {2,}\S/.test(line));
      expect(SIXTEEN.filter((id) => !rows.join(" ").includes(id))).toEqual([]);
      expect(rows.filter((line) => line.length > 100)).toEqual([]);
    }
    expect([ws(root, ["check"]).status, ws(root, ["eject", "--remove-outputs"]).status]).toEqual([0, 0]);
    expect(Object.keys(readTree(root)).filter((path) => !(path in NOTES) && !path.startsWith(".ws/"))).toEqual([]);
  });
});

test("the pointer to a scoped rule is no second copy of it", () => {
  const { root } = published(FIVE, { "vault/rules/scoped.md": NOTES["vault/rules/scoped.md"] });
  expect([read(root, "AGENTS.md").includes("src/**"), wsJson(root, ["loads"]).codes.includes("loaded-twice")]).toEqual([
    true,
    false,
  ]);
});

test("a new workspace starts with the five, and a mirror adds the harnesses that it finds", () => {
  const targetsAfter = (command, files) => {
    const root = scratch(files);
    expect(ws(root, [command]).status).toBe(0);
    return /^targets: \[(.*)\]/m.exec(read(root, "ws.yaml"))[1].split(", ");
  };
  expect([targetsAfter("init", {}), targetsAfter("import", { "AGENTS.md": "Be brief.\n" })]).toEqual([FIVE, FIVE]);
  const found = targetsAfter("mirror", { ".qwen/skills/plain/SKILL.md": SKILL, ".kiro/steering/a.md": "Be brief.\n" });
  expect(found.filter((id) => FURTHER.includes(id))).toEqual(["qwen", "kiro"]);
});

// Generated plugins are code, and are not read back.
const NATIVE = {
  goose: "agent command hook mcp rule skill",
  qwen: "agent command hook mcp rule skill",
  pi: "command mcp rule skill",
  cline: "agent command rule skill",
  kilo: "agent command mcp rule skill",
  kimi: "agent mcp rule skill",
  droid: "agent command hook mcp rule skill",
  antigravity: "mcp rule skill",
  kiro: "command mcp rule skill",
  devin: "mcp rule skill",
};

describe.each(Object.entries(NATIVE))("the files of %s", (id, kinds) => {
  function nativeFiles() {
    const { "vault/permissions/git.md": _, "vault/rules/scoped.md": __, ...notes } = NOTES;
    const command = note(["description: Greets.", "ap-allow-widening: [goose]"], "Greet.\n");
    const { root } = published([id], { ...notes, "vault/commands/greet.md": command });
    const isNative = ([path]) => !/^(vault|\.ws)\/|^ws\.yaml$|\.m?js$/.test(path);
    const files = Object.entries(readTree(root)).filter(isNative);
    return Object.fromEntries(files.map(([path, text]) => [path, text.replace(/^<!--.*\n+/gm, "")]));
  }

  test("are imported as notes", () => {
    const root = scratch({ ...nativeFiles(), "ws.yaml": `targets: [${id}]\n` });
    expect([ws(root, ["import"]).status, ws(root, ["publish"]).status, ws(root, ["check"]).status]).toEqual([0, 0, 0]);
    const folders = Object.keys(readTree(root)).flatMap((path) => /^vault\/(\w+?)s?\//.exec(path)?.[1] ?? []);
    expect([...new Set(folders)].sort().join(" ")).toBe(kinds);
  });

  test("are mirrored to Claude Code, and stay as they are", () => {
    const files = nativeFiles();
    const root = scratch(files);
    expect([
      ws(root, ["mirror", "--share", "all", "--target", id, "--target", "claude"]).status,
      ws(root, ["publish"]).status,
    ]).toEqual([0, 0]);
    expect(readTree(root)).toMatchObject(files);
    const got = wsJson(root, ["loads", "claude"]).loads.map(({ kind }) => kind);
    expect([...new Set(got)].sort().join(" ")).toBe(kinds);
  });
});

test.each([
  ["droid", "ap-tools: [Read]"],
  ["goose", "ap-tools: [Read]"],
  ["cline", "ap-tools: [Read]"],
  ["qwen", "ap-tools: []"],
])("%s does not get an agent with %s, as that would not hold", (id, limit) => {
  const { root, codes } = published([id], {
    "vault/agents/a.md": note(["description: Helps.", limit], "You help people.\n"),
  });
  expect([codes.includes("withheld"), wsJson(root, ["loads"]).loads]).toEqual([true, []]);
});

test("Kilo is not said to load a server from a settings file that it drops", () => {
  const server = note(["ap-url: https://example.com/mcp", "ap-headers: { Authorization: '${TOKEN}' }"], "");
  const { diagnostics } = published(["opencode", "kilo"], { "vault/mcp/keyed.md": server });
  expect(diagnostics.filter(({ target }) => target === "kilo").map(({ code }) => code)).toEqual(["withheld"]);
});
