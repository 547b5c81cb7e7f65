import { cpSync, existsSync, readdirSync } from "node:fs";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { parseNote } from "@ws/overrides-render";
import { describe, expect, it } from "vitest";
import { wsJson } from "../../../test-support/cli.js";
import { corpus, readTree, scratch, writeFiles } from "../../../test-support/scratch.js";
import { ALL } from "../../../test-support/workspace.js";

function moveIn(source, folder, config = undefined) {
  const root = scratch();
  cpSync(join(corpus, source), join(root, folder), { recursive: true });
  execFileSync("chmod", ["-R", "u+w", root]);
  if (config) writeFiles(root, { "ws.yaml": config });
  const results = [["import"], ["publish"], ["check", "--strict-prompt-roots"], ["import"]].map((args) =>
    wsJson(root, args),
  );
  expect(results.map(({ status }) => status)).toEqual([0, 0, 0, 0]);
  expect(results[3].notes).toEqual([]);
  return { root, notes: results[0].notes, diagnostics: results[1].diagnostics };
}

/** A harness file's keys and body. The stem and the kind are chosen so that no key means anything to ws. */
function split(text) {
  const { frontmatter, body } = parseNote(text, { kind: "rule", stem: "none" }).note;
  return { body, keys: frontmatter };
}

function expectSame(before, after, unhonoured) {
  const lists = (keys) =>
    Object.entries(keys)
      .filter(([key]) => !unhonoured(key, keys[key]))
      .map(([key, value]) => [key, key === "tools" ? String(value).split(/,\s*/).sort() : value]);
  const [was, now] = [before, after].map(split);
  expect(now.body).toBe(was.body);
  expect(Object.fromEntries(lists(now.keys))).toEqual(Object.fromEntries(lists(was.keys)));
}

describe.skipIf(!corpus)("real files (skipped without WS_CORPUS)", () => {
  it("246 Claude files import, publish to five harnesses, and come back with the same bodies and honoured keys", () => {
    const { root, notes, diagnostics } = moveIn("claude", ".claude");
    expect(notes).toHaveLength(246);
    const [before, after] = [readTree(join(corpus, "claude")), readTree(join(root, ".claude"))];
    expect(Object.keys(after)).toEqual(Object.keys(before));
    for (const [path, text] of Object.entries(before)) {
      if (!/^(agents|commands)\/|^skills\/[^/]+\/SKILL\.md$/.test(path)) expect(after[path]).toBe(text);
      else
        expectSame(
          text,
          after[path],
          (key, value) => ["version", "tags", "tool_access"].includes(key) || value === "magenta",
        );
    }
    for (const [target, folder] of Object.entries({
      codex: ".codex",
      "gemini-cli": ".gemini",
      opencode: ".opencode",
      copilot: ".github",
    })) {
      const files = ["skills", "agents", "commands"].flatMap((kind) =>
        existsSync(join(root, folder, kind)) ? readdirSync(join(root, folder, kind)) : [],
      );
      const withheld = diagnostics.filter(
        (item) => item.target === target && /^(withheld|cross-read)$/.test(item.code),
      );
      expect([target, files.length + withheld.length]).toEqual([target, 246]);
    }
  });

  it("103 Copilot files import whole, publish to every target, and restricted agents stay restricted", () => {
    const { root, notes } = moveIn("copilot", ".github", `targets: [${ALL}]`);
    expect(notes).toHaveLength(103);
    const after = readTree(root);
    // A server without `tools` makes Copilot reject the whole agent.
    const isUnhonoured = (key, value) =>
      ["mode", "hidden"].includes(key) || (key === "mcp-servers" && Object.values(value).some(({ tools }) => !tools));
    for (const [name, text] of Object.entries(readTree(join(corpus, "copilot/agents")))) {
      expectSame(text, after[`.github/agents/${name}`], isUnhonoured);
      const { tools = ["*"], "disable-model-invocation": isManual } = split(text).keys;
      const forClaude = after[`.claude/agents/${name.replace(".agent", "")}`];
      expect(forClaude && "tools" in split(forClaude).keys).toBe(isManual ? undefined : !tools.includes("*"));
    }
    const published = Object.entries(after)
      .filter(([path]) => /^AGENTS|^\.claude\/rules|^\.github\/instructions/.test(path))
      .map(([, text]) => text)
      .join();
    for (const text of Object.values(readTree(join(corpus, "copilot/instructions"))))
      expect(published.split(split(text).body.trim())).toHaveLength(2);
  });
});
