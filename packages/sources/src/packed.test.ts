import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { listWorkspaceNotes } from "@ws/publish/internal";
import { loadWorkspace } from "@ws/workspace";
import { expect, test } from "vitest";
import { SIX, kit, packed } from "../../../test-support/pack.js";
import { corpus, read, readTree, scratch } from "../../../test-support/scratch.js";
import { codes, note, published, repo } from "../../../test-support/workspace.js";
import { addSource } from "./index.js";

const described = (body, ...keys) => note(["description: Does it.", ...keys], body);

const meanings = (root) =>
  Object.fromEntries(
    listWorkspaceNotes(loadWorkspace(root)).map(
      ({ kind, id, fields: { "links-from": _from, ...fields }, targets, overrides, body }) => [
        `${kind} ${id}`,
        { fields, targets, overrides, body: ["hook", "mcp", "permission"].includes(kind) ? "" : body },
      ],
    ),
  );

async function addedFrom(folder, options = { allowRun: true }) {
  const root = repo(SIX);
  const result = await addSource(loadWorkspace(root), folder, { name: "kit", ...options });
  return { root, codes: codes(result) };
}

const NOTES = {
  "vault/skills/review/SKILL.md": described("Ask the `tester` agent to call mcp__db__query, then /git:ship.\n"),
  "vault/skills/review/data/table.csv": "a,b\n",
  "vault/skills/about.md": described(
    "A plugin finds itself in ${CLAUDE_PLUGIN_ROOT}.\n",
    "ap-manual: true",
    "tags: [private]",
  ),
  "vault/agents/team/some-file.md": described(
    "Test.\n",
    "name: tester",
    "ap-tools: [Read, mcp__db__query]",
    "ap-overrides: { gemini-cli: { max_turns: 3 } }",
  ),
  "vault/commands/git/ship.md": "Ship $ARGUMENTS.\n",
  "vault/rules/style.md": "Be brief.\n",
  "vault/rules/ts.md": note(['ap-paths: ["*.ts"] # private', "ap-targets: [codex]"]),
  "vault/hooks/stop.md": note(
    ["ap-event: Stop", "ap-command: echo done", "ap-protocol: claude", "ap-timeout: 5"],
    "A private remark.\n",
  ),
  "vault/mcp/db.md": note(["ap-command: db", 'ap-env: { KEY: "${KEY}" }'], ""),
  "vault/permissions/team.md": note("ap-deny: [Bash(rm *)]", ""),
};

test.each(["ap", "team"])("a packed folder gives back notes of every kind, written under the stem %s", async (stem) => {
  const files = Object.fromEntries(
    Object.entries(NOTES).map(([path, text]) => [path, text.replace(/^ap-/gm, `${stem}-`)]),
  );
  const author = kit(files, SIX, `stem: ${stem}\n`);
  const { folder, tree } = packed(author);
  const { root, codes } = await addedFrom(folder);
  expect([meanings(root), codes]).toEqual([meanings(author), []]);
  expect(read(root, "vault/sources/kit/skills/review/data/table.csv")).toBe("a,b\n");
  expect(JSON.stringify(tree)).not.toContain("private");
});

test("nothing in it runs unasked", async () => {
  const { root, codes } = await addedFrom(packed(kit(NOTES)).folder, { allowRun: false });
  expect([codes, "hook stop" in meanings(root)]).toEqual([["needs-allow-run", "needs-allow-run"], false]);
});

test("its scripts and linked files work where it is added, and can be packed again", async () => {
  const { folder } = packed(
    kit({
      "vault/hooks/stop.md": note(["ap-event: Stop", "ap-command: sh scripts/stop.sh"], ""),
      "vault/skills/s.md": described("See [the guide](../../docs/guide.md).\n"),
      "scripts/stop.sh": '. "$(dirname "$0")/../lib/word.sh"; echo "$WORD"\n',
      "lib/word.sh": "WORD=stopped\n",
      "docs/guide.md": "Guide.\n",
    }),
  );
  const { root } = await addedFrom(folder);
  expect(codes(published(root))).not.toContain("broken-link");
  const run = (hooks, env) =>
    execFileSync("sh", ["-c", hooks.Stop[0].hooks[0].command], {
      cwd: scratch(),
      env: { PATH: process.env.PATH, ...env },
      encoding: "utf8",
    });
  expect(run(JSON.parse(read(root, ".claude/settings.json")).hooks, { CLAUDE_PROJECT_DIR: root })).toBe("stopped\n");
  const skill = ".claude/skills/s/SKILL.md";
  expect(read(root, join(dirname(skill), /\]\((.*)\)/.exec(read(root, skill))![1]!))).toBe("Guide.\n");

  const again = packed(
    kit(Object.fromEntries(Object.entries(readTree(root)).filter(([path]) => path.startsWith("vault/")))),
  );
  expect(
    run(again.json("plugins/claude/hooks/hooks.json").hooks, { CLAUDE_PLUGIN_ROOT: again.at("plugins/claude") }),
  ).toBe("stopped\n");
});

test("format 1 is read, and a later one is refused", async () => {
  const folder = (format) =>
    scratch({
      ".ws-plugin/plugin.json": JSON.stringify({ format, name: "p" }),
      ".ws-plugin/notes/mcp/s.md": note(["ap-command: node", 'ap-args: ["${WS_PLUGIN_ROOT}/files/s.js"]'], ""),
      ".ws-plugin/files/s.js": "",
    });
  const { root } = await addedFrom(folder(1));
  const [script] = meanings(root)["mcp s"].fields.args;
  expect([script, existsSync(join(root, script))]).toEqual(["./vault/sources/kit/.files/p/files/s.js", true]);
  expect((await addedFrom(folder(2))).codes).toEqual(["newer-version"]);
});

test.skipIf(!corpus)("the corpus comes back from mirrored files", async () => {
  const files = Object.entries(readTree(join(corpus!, "claude"))).map(([path, text]) => [`.claude/${path}`, text]);
  const author = kit(Object.fromEntries(files), ["claude"], "mirror: [.claude]\n");
  const { root } = await addedFrom(packed(author).folder);
  expect(Object.keys(meanings(author)).length).toBeGreaterThan(200);
  expect(meanings(root)).toEqual(meanings(author));
});
