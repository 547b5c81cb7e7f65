import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, it } from "vitest";
import { read, readTree, writeFiles } from "../../../../test-support/scratch.js";
import { FIVE, checked, imported, note, repo, tryPublish } from "../../../../test-support/workspace.js";

const NOTES = {
  "vault/agents/a.md": (n) => note("description: d", `agent ${n}\n`),
  "vault/skills/s/SKILL.md": (n) => note(["description: d", `ap-manual: ${n % 2 === 0}`], `skill ${n}\n`),
  "vault/rules/r.md": (n) => note(n % 3 === 0 ? "ap-paths: src/*" : "tags: t", `rule ${n}\n`),
  "vault/hooks/h.md": (n) => note([`ap-event: ${n % 2 ? "Stop" : "SessionStart"}`, `ap-command: hook ${n}`]),
  "vault/mcp/m.md": (n) => note(`ap-command: server${n}`),
};
const TOUCHED = [
  "AGENTS.md",
  "GEMINI.md",
  ".claude/CLAUDE.md",
  ".claude/agents/a.md",
  ".claude/rules/r.md",
  ".codex/skills/s/SKILL.md",
  ".codex/skills/s/mine.md",
  ".codex/config.toml",
  ".gemini/settings.json",
  ".claude/settings.json",
  ".mcp.json",
  "opencode.json",
];

/** A person writes a unique word somewhere in a file, in a way that keeps the file valid. */
function handEdit(root, path, spot, word) {
  const text = existsSync(join(root, path)) ? read(root, path) : path.endsWith(".json") ? "{}" : "";
  if (path.endsWith(".json")) {
    const opens = [...text.matchAll(/\{(?=\s*["}/])/g)];
    const at = opens[spot % opens.length].index + 1;
    const added =
      spot % 2 ? `/* ${word} */` : `"${word}": {}${/^\s*(\/\*.*?\*\/\s*)*\}/.test(text.slice(at)) ? "" : ","}`;
    return writeFiles(root, { [path]: `${text.slice(0, at)} ${added}${text.slice(at)}` });
  }
  const lines = text.split("\n");
  lines.splice(spot % (lines.length + 1), 0, `# ${word}`);
  writeFiles(root, { [path]: lines.join("\n") });
}

const step = fc.oneof(
  fc.record({ write: fc.constantFrom(...Object.keys(NOTES)), n: fc.nat(9) }),
  fc.record({ remove: fc.constantFrom(...Object.keys(NOTES), ".ws/published.json") }),
  { weight: 2, arbitrary: fc.record({ touch: fc.constantFrom(...TOUCHED), spot: fc.nat(20) }) },
  {
    weight: 2,
    arbitrary: fc.record({
      publish: fc.record({ force: fc.boolean(), only: fc.constantFrom(undefined, undefined, ["claude"], ["codex"]) }),
    }),
  },
  fc.record({ targets: fc.subarray(FIVE, { minLength: 1 }) }),
  fc.constant({ imports: true }),
);

it("no sequence of note edits, hand edits, imports and publishes loses a word that a person wrote", () => {
  fc.assert(
    fc.property(fc.array(step, { minLength: 6, maxLength: 16 }), (steps) => {
      const root = repo(FIVE, Object.fromEntries(Object.entries(NOTES).map(([path, make]) => [path, make(1)])));
      tryPublish(root);
      let words = [];
      const present = (inBackups) =>
        JSON.stringify(
          Object.entries(readTree(root)).filter(([path]) => inBackups || !path.startsWith(".ws/backups/")),
        );
      for (const [index, action] of steps.entries()) {
        if (action.write) writeFiles(root, { [action.write]: NOTES[action.write](action.n) });
        if (action.remove) rmSync(join(root, action.remove), { force: true });
        if (action.targets) writeFiles(root, { "ws.yaml": `targets: [${action.targets}]` });
        if (action.touch) handEdit(root, action.touch, action.spot, (words[words.length] = `mine${index}x`));
        // What the person has overwritten or deleted themselves is theirs to lose.
        words = words.filter((word) => present(true).includes(word));
        const inPlace = words.filter((word) => present(false).includes(word));
        if (action.imports) imported(root);
        const result = action.publish && tryPublish(root, action.publish);
        for (const word of words) expect(present(true)).toContain(word);
        if (!action.publish?.force && !steps.some(({ imports }) => imports))
          for (const word of inPlace) expect(present(false)).toContain(word);
        if (result?.ok && !action.publish.only) expect(checked(root)).toEqual([]);
      }
    }),
    { numRuns: Number(process.env.WS_RUNS ?? 40) },
  );
});
