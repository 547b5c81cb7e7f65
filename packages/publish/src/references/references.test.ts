import { existsSync } from "node:fs";
import { join, posix } from "node:path";
import { absorbEdits } from "@ws/migrate";
import { loadWorkspace } from "@ws/workspace";
import { describe, expect, test } from "vitest";
import { gitRepo } from "../../../../test-support/git.js";
import { timesLoaded } from "../../../../test-support/loads.js";
import { read, readTree, scratch, writeFiles } from "../../../../test-support/scratch.js";
import {
  ALL,
  FIVE,
  checked,
  codes,
  imported,
  mirrored,
  note,
  published,
  repo,
} from "../../../../test-support/workspace.js";

/** What the link labelled `a` leads to, by the outputs that hold it. */
function linked(root) {
  const outputs = Object.entries(readTree(root)).filter(([path]) => !/^vault\/|^\.ws\/backups/.test(path));
  return outputs.flatMap(([path, text]) => {
    const target = /\[a\]\(<?([^)#>]+)/.exec(text)?.[1];
    const file =
      target && posix.join(path.startsWith(".codex/ws-rules") ? "." : posix.dirname(path), decodeURI(target));
    return file ? [existsSync(join(root, file)) ? read(root, file) : `nothing from ${path}`] : [];
  });
}

const skill = (name, body) => note([`name: ${name}`, "description: d"], body);
const DOC = { "docs/a b.md": "THE FILE", "a b.md": "ANOTHER" };

describe.each(["import", "mirror", "import with a shared layout"])(
  "after %s, a link leads to the same file from every output",
  (way) => {
    test.each([
      [{ ".github/copilot-instructions.md": "See [a](../docs/a%20b.md#top).\n" }],
      [{ ".github/instructions/r.instructions.md": note("applyTo: src/**", "See [a](<../../docs/a b.md>).\n") }],
      [{ "pkg/AGENTS.md": "See [a](../docs/a%20b.md).\n" }],
      [{ ".claude/commands/x/y.md": "See [a](../../../docs/a%20b.md).\n" }],
      [{ ".claude/agents/x.md": skill("x", "See [a](../notes.txt).\n"), ".claude/notes.txt": "THE FILE" }],
      [
        {
          ".claude/skills/s/SKILL.md": skill("s", "See [a](../shared/x.txt).\n"),
          ".claude/skills/shared/x.txt": "THE FILE",
        },
      ],
      [
        {
          ".claude/skills/s/SKILL.md": skill("s", "See [a](../t/x.txt).\n"),
          ".claude/skills/t/SKILL.md": skill("t", "T.\n"),
          ".claude/skills/t/x.txt": "THE FILE",
        },
      ],
    ])("%j", (files) => {
      const root = gitRepo({ ...DOC, ...files });
      if (way.endsWith("layout")) writeFiles(root, { "ws.yaml": `targets: [${ALL}]\nlayout: shared\n` });
      if (way === "mirror") mirrored(root, { to: FIVE });
      else imported(root);
      expect(published(root).diagnostics.filter(({ code }) => code === "broken-link")).toEqual([]);
      expect(new Set(linked(root))).toEqual(new Set(["THE FILE"]));
      expect(checked(root)).toEqual([]);
    });
  },
);

test("a note's link counts from the note, or in a rule from the top, and code is left alone", () => {
  const code = "`[b](docs/a%20b.md)`\n```\n[c](docs/a%20b.md)\n```\n";
  const root = repo(FIVE, {
    ...DOC,
    "vault/rules/one.md": "[a](../../docs/a%20b.md)\n",
    "vault/rules/two.md": note("ap-paths: src/**", `[a](docs/a%20b.md)\n${code}`),
    "vault/skills/flat.md": skill("flat", "[a](../../docs/a%20b.md)\n"),
  });
  published(root);
  expect(new Set(linked(root))).toEqual(new Set(["THE FILE"]));
  expect(read(root, ".claude/rules/two.md")).toContain(code);

  writeFiles(root, { "AGENTS.md": read(root, "AGENTS.md").replace("[a]", "See [a]") });
  absorbEdits(loadWorkspace(root));
  expect(read(root, "vault/rules/one.md")).toBe("See [a](../../docs/a%20b.md)\n");
});

test("a link that was broken already is an info, and one to a skill that a harness lacks leads to its note", () => {
  const root = repo(["claude", "codex"], { "vault/rules/r.md": "One.\n[a](gone/a.md)\n" });
  expect(published(root).diagnostics).toMatchObject([{ severity: "info", code: "broken-link", line: 2 }]);
  expect(read(root, "AGENTS.md")).toContain("[a](gone/a.md)");

  const files = {
    "vault/skills/s/SKILL.md": skill("s", "[a](../t/SKILL.md)\n"),
    "vault/skills/t/SKILL.md": note(["description: d", "ap-targets: claude"]),
  };
  const lopsided = repo(["claude", "codex"], files);
  published(lopsided);
  expect(linked(lopsided).filter((text) => !text.includes("Body."))).toEqual([]);
});

test("an instruction file with imports is imported, and those who expanded them still do", () => {
  const root = scratch({ ".claude/CLAUDE.md": "Follow @../docs/style.md closely.\n", "docs/style.md": "STYLE\n" });
  expect(codes(imported(root))).toEqual([]);
  const warned = published(root).diagnostics.filter(({ severity }) => severity === "warning");
  expect(warned.map(({ code, target }) => `${code} ${target}`)).toEqual([
    "dropped-field codex",
    "dropped-field opencode",
  ]);
  expect(["claude", "gemini-cli", "copilot"].map((target) => timesLoaded(root, target, "STYLE"))).toEqual([1, 1, 1]);
});

test("an attached file and another command's name are translated, or reported", () => {
  const root = repo(FIVE, {
    "docs/r.md": "",
    "vault/commands/qa/run.md": "Run.\n",
    "vault/commands/go.md": "Read @docs/r.md and @types/node, then `/qa:run`.\n```\n/qa:run\n```\n",
  });
  const warned = published(root).diagnostics.filter(({ severity }) => severity === "warning");
  expect(warned.map(({ target }) => target)).toEqual(["codex", "copilot"]);
  for (const [path, file, name] of [
    [".claude/commands/go.md", "@docs/r.md", "/qa:run"],
    [".gemini/commands/go.toml", "@{docs/r.md}", "/qa:run"],
    [".opencode/commands/go.md", "@docs/r.md", "/qa/run"],
    [".github/skills/go/SKILL.md", "@docs/r.md", "/qa-run"],
  ])
    expect(read(root, path)).toContain(`Read ${file} and @types/node, then \`${name}\`.\n\`\`\`\n/qa:run\n`);
});

test.each(["${CLAUDE_SKILL_DIR:-.}", "${CLAUDE_SKILL_DIR}", "$CLAUDE_SKILL_DIR"])("%s is reported", (variable) => {
  const root = repo(["codex"], { "vault/skills/s.md": skill("s", `Run ${variable}/x.sh.\n`) });
  expect(published(root).diagnostics).toMatchObject([
    { code: "dropped-field", message: expect.stringContaining(variable) },
  ]);
});
