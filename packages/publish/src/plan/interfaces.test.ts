import { defineTarget } from "@ws/harnesses";
import { TARGETS } from "@ws/harnesses/targets";
import { parseNote } from "@ws/overrides-render";
import { vaultSource, type NoteSource } from "@ws/workspace";
import fc from "fast-check";
import { expect, test } from "vitest";
import * as z from "zod";
import { read, readTree, scratch, writeFiles } from "../../../../test-support/scratch.js";
import { codes, note, published, repo, tryPublish } from "../../../../test-support/workspace.js";
import { ruleDestinations } from "../internal.js";

const inMemory: NoteSource = {
  list({ options }) {
    const parsed = parseNote(note("description: d"), { ...options, path: "memory/skills/s.md" });
    return { notes: parsed.ok ? [{ note: parsed.note, assets: [] }] : [], files: {}, diagnostics: parsed.diagnostics };
  },
};

test("notes come from every source, and a name in two is refused", () => {
  const root = repo(["claude"], { "vault/skills/v.md": note("description: d") });
  const sources = [vaultSource, inMemory];
  expect(published(root, { sources }).outputs.map(({ path }) => path)).toEqual([
    ".claude/skills/v/SKILL.md",
    ".claude/skills/s/SKILL.md",
  ]);
  writeFiles(root, { "vault/skills/s.md": note("description: d") });
  expect(codes(tryPublish(root, { sources }))).toEqual(["duplicate-name"]);
});

test("a destination decides the paths, and where the record is kept", () => {
  const root = repo(["claude"], { "vault/skills/s.md": note("description: d") });
  const place = (target) => ({
    ...target,
    kinds: { skill: target.kinds.skill && { ...target.kinds.skill, path: `${target.id}/{name}/SKILL.md` } },
  });
  const destination = { root: scratch(), stateRoot: scratch(), place };
  published(root, { destination });
  writeFiles(root, { "vault/skills/s.md": note("description: d", "New.\n") });
  expect(published(root, { destination }).changes).toMatchObject([{ action: "update" }]);
  expect(readTree(destination.root)).toEqual({ "claude/s/SKILL.md": expect.stringContaining("New.") });
  expect(Object.keys(readTree(destination.stateRoot))).toEqual([".ws/.gitignore", ".ws/published.json"]);
  expect(Object.keys(readTree(root))).toEqual(["vault/skills/s.md", "ws.yaml"]);
});

test("the files beside a skill stay ws's own where the skill has no folder to itself", () => {
  const skill = {
    path: "playbooks/{name}.md",
    format: "markdown",
    keys: { name: z.string(), description: z.string() },
  } as const;
  const targets = [defineTarget({ id: "helpdesk", kinds: { skill } })];
  const root = repo(["helpdesk"], { "vault/skills/s/SKILL.md": note("description: d"), "vault/skills/s/ref.txt": "1" });
  published(root, { targets });
  writeFiles(root, { "vault/skills/s/ref.txt": "2" });
  expect(codes(published(root, { targets }))).toEqual([]);
  expect(read(root, "playbooks/ref.txt")).toBe("2");
});

test("among twenty harnesses, a rule reaches each wanted one", () => {
  const made = Array.from({ length: 13 }, (_, index) =>
    defineTarget({
      id: `h${index}`,
      kinds: {
        rule: {
          reads: [`H${index}.md`, ...(index % 2 ? ["AGENTS.md"] : [])],
          ownFile: `H${index}.md`,
          alsoReads: index % 3 ? [] : ["claude"],
          file: { path: `.h${index}/{path}.md`, format: "markdown", keys: {} },
        },
      },
    }),
  );
  const all = [...TARGETS.filter(({ kinds }) => kinds.rule), ...made];
  fc.assert(
    fc.property(fc.subarray(all, { minLength: 1 }), (wanted) => {
      const reached = ruleDestinations(all, wanted, false).flatMap(({ readers }) => readers);
      expect(reached).toEqual(expect.arrayContaining(wanted.map(({ id }) => id)));
      expect(new Set(reached).size).toBe(reached.length);
    }),
    { numRuns: 30 },
  );
});
