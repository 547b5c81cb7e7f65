import { existsSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { git, read, readTree, writeFiles } from "../../../../test-support/scratch.js";
import { errorsInClone, pair } from "../../../../test-support/team.js";
import { FIVE, note } from "../../../../test-support/workspace.js";

const MAKERS = {
  skills: (word) => note(`description: About ${word}.`, `\nKnow ${word}.\n`),
  agents: (word) => note("description: Helps.", `\nBe ${word}.\n`),
  rules: (word) => `Always ${word}.\n`,
  hooks: (word) => note(["ap-event: Stop", `ap-command: echo ${word}`], ""),
  mcp: (word) => note(["ap-command: server", `ap-args: [${word}]`], ""),
};
const FOLDERS = Object.keys(MAKERS);
const notes = (names, suffix = "", folders = FOLDERS) =>
  Object.fromEntries(
    folders.flatMap((folder) => names.map((name) => [`vault/${folder}/${name}.md`, MAKERS[folder](name + suffix)])),
  );

const SET_UPS = {
  "a vault": {
    "ws.yaml": `targets: [${FIVE}]\nstatus: { hook: true }\n`,
    "AGENTS.md": "Ours.\n",
    ".claude/settings.json": '{\n  "model": "opus"\n}\n',
  },
  "a mirror with links": {
    "ws.yaml": `targets: [${FIVE}]\nlayout: shared\nlinks: true\nmirror: [AGENTS.md]\n`,
    "AGENTS.md": "Ours.\n",
  },
};

function change(who, files) {
  writeFiles(who.root, files);
  expect(who.ws("publish").status).toBe(0);
  who.commit();
}

const withMarkers = ({ root }) =>
  Object.entries(readTree(root)).flatMap(([path, text]) =>
    text.includes("<<<<<<<") && !path.includes("backups") ? path : [],
  );

describe.each(Object.entries(SET_UPS))("in %s", { timeout: 120_000 }, (_name, files) => {
  test("edits to neighbouring notes of every kind merge cleanly, and pass with no publish", () => {
    const [ann, bob] = pair({ ...files, ...notes(["a", "b", "c"]) });
    change(ann, notes(["a", "c"], "1"));
    change(bob, notes(["b"], "2"));
    expect([ann.pull(bob), errorsInClone(ann)]).toEqual([[], []]);
  });

  test("one publish mends the conflicts of two new notes of every kind", () => {
    const [ann, bob] = pair({ ...files, ...notes(["a"]) });
    change(ann, notes(["x"]));
    change(bob, notes(["y"]));
    expect(ann.pull(bob)).toContain(".ws/published.json");
    expect(ann.ws("check").codes).toContain("merge-conflict");
    expect(ann.ws("publish").status).toBe(0);
    ann.commit();
    expect([withMarkers(ann), errorsInClone(ann), ann.ws("check", "--strict-prompt-roots").status]).toEqual([
      [],
      [],
      0,
    ]);
  });

  test("a conflict in a note stops the publish until it is resolved", () => {
    const [ann, bob] = pair({ ...files, ...notes(["a"]) });
    change(ann, notes(["a"], "1"));
    change(bob, notes(["a"], "2"));
    ann.pull(bob);
    const { status, diagnostics } = ann.ws("publish");
    expect([
      status,
      diagnostics.filter(({ code, file }) => code === "merge-conflict" && file?.startsWith("vault/")).length,
    ]).toEqual([1, FOLDERS.length]);
    change(ann, notes(["a"], "3"));
    expect([withMarkers(ann), errorsInClone(ann)]).toEqual([[], []]);
  });
});

describe("after a merge", { timeout: 60_000 }, () => {
  const files = { ...SET_UPS["a vault"], ...notes(["a"]) };

  test("a conflict in a person's own text is an error, and stays as it is", () => {
    const [ann, bob] = pair(files);
    for (const [who, text] of [
      [ann, "Ann's."],
      [bob, "Bob's."],
    ])
      change(who, { "AGENTS.md": read(who.root, "AGENTS.md").replace("Ours.", text) });
    ann.pull(bob);
    const before = read(ann.root, "AGENTS.md");
    for (const args of [["publish", "--force"], ["check"]])
      expect(ann.ws(...args).diagnostics).toContainEqual(
        expect.objectContaining({ severity: "error", code: "merge-conflict", file: "AGENTS.md", line: 1 }),
      );
    expect(read(ann.root, "AGENTS.md")).toBe(before);
  });

  test("the mending publish accepts nothing that neither side had", () => {
    const [ann, bob] = pair(files);
    change(ann, notes(["x"]));
    change(bob, notes(["y"]));
    ann.pull(bob);
    writeFiles(ann.root, { "CLAUDE.md": "Planted.\n", "AGENTS.md": `Planted.\n${read(ann.root, "AGENTS.md")}` });
    ann.ws("publish");
    ann.commit();
    expect(errorsInClone(ann)).toEqual(
      expect.arrayContaining(["prompt-root-changed AGENTS.md", "prompt-root-changed CLAUDE.md"]),
    );
  });

  test("deleting a note that a teammate added passes in a clone", () => {
    const [ann, bob] = pair(files);
    change(bob, notes(["y"]));
    ann.pull(bob);
    for (const path of Object.keys(notes(["y"]))) rmSync(join(ann.root, path));
    change(ann, {});
    expect(errorsInClone(ann)).toEqual([]);
  });

  test("the strict check fails here too when the committed baseline is behind", () => {
    const [ann, bob] = pair(files);
    writeFiles(bob.root, { "CLAUDE.md": "Bob's.\n" });
    bob.ws("roots", "accept");
    change(bob, {});
    ann.pull(bob);
    git(ann.root, "rm", "--quiet", "CLAUDE.md");
    change(ann, {});
    expect(ann.ws("check", "--strict-prompt-roots").codes).toContain("baseline-behind");
    expect(ann.print("roots", "accept").stdout).not.toContain("Nothing to accept");
    ann.commit();
    expect(errorsInClone(ann)).toEqual([]);
  });
});

const step = fc.record({
  who: fc.constantFrom(0, 1),
  action: fc.constantFrom("write", "write", "write", "rename", "remove", "pull", "pull"),
  folder: fc.constantFrom(...FOLDERS),
  name: fc.constantFrom("a", "b", "c", "d"),
  publishes: fc.constantFrom(true, true, true, false),
});

// WS_HISTORIES=60 runs more of them.
const histories = fc.sample(fc.array(step, { minLength: 9, maxLength: 9 }), {
  seed: 16,
  numRuns: Number(process.env.WS_HISTORIES ?? 2),
});

test.each(histories.map((steps, index) => [index, steps]))(
  "what passes here passes in a clone, in history %i",
  { timeout: 180_000 },
  (index, steps) => {
    const people = pair({ ...Object.values(SET_UPS)[index % 2], ...notes(["a", "b"]) });
    steps.forEach(({ who, action, folder, name, publishes }, at) => {
      const me = people[who];
      const path = `vault/${folder}/${name}.md`;
      const isThere = existsSync(join(me.root, path));
      if (action === "write") writeFiles(me.root, notes([name], String(at), [folder]));
      if (action === "remove" && isThere) git(me.root, "rm", "--quiet", path);
      if (action === "rename" && isThere) git(me.root, "mv", path, `vault/${folder}/${name}${at}.md`);
      const conflicts = action === "pull" ? me.pull(people[1 - who]) : [];
      for (const conflicted of conflicts.filter((file) => file.startsWith("vault/")))
        writeFiles(me.root, { [conflicted]: MAKERS[conflicted.split("/")[1]](`resolved${conflicted.length}${at}`) });
      const isPublished = publishes || conflicts.length > 0;
      if (isPublished)
        expect(
          me.ws("publish").diagnostics.filter(({ severity }) => severity === "error"),
          `step ${at}`,
        ).toEqual([]);
      me.commit();
      if (isPublished || me.ws("check", "--strict-prompt-roots").status === 0)
        expect(errorsInClone(me), `step ${at}`).toEqual([]);
    });
    expect(people.map(({ root }) => readdirSync(join(root, ".ws")).includes("pending.json"))).toEqual([false, false]);
  },
);
