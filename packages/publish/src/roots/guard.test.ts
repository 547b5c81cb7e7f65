import { expect, test } from "vitest";
import { read, scratch, writeFiles } from "../../../../test-support/scratch.js";
import { checkWorkspace, loadWorkspace, publish } from "../index.js";

const summary = ({ roots }) =>
  roots.diagnostics.map(({ severity, code, file }) => [severity, code, file].join(" ").trim());
const check = (root, strictPromptRoots = false) => summary(checkWorkspace(loadWorkspace(root), { strictPromptRoots }));

test("a publish accepts its notes alone, and only strict mode makes another change an error", () => {
  const root = scratch({ "ws.yaml": "targets: [claude]\n", "vault/rules/a.md": "1", "pkg/CLAUDE.md": "1" });
  const run = (options?) => summary(publish(loadWorkspace(root), options));
  expect(run()).toEqual(["info baseline-created"]);
  writeFiles(root, { "vault/rules/a.md": "2", "pkg/CLAUDE.md": "2" });
  const changed = "warning prompt-root-changed pkg/CLAUDE.md";
  expect(run({ dryRun: true })).toEqual([changed, "warning prompt-root-changed vault/rules/a.md"]);
  expect(run()).toEqual(["info prompt-root-accepted vault/rules/a.md", changed]);
  expect(check(root)).toEqual([changed]);
  expect(check(root, true)).toEqual(["error prompt-root-changed pkg/CLAUDE.md"]);
});

test("the library's publish keeps the status hook that ws.yaml asks for", () => {
  const root = scratch({ "ws.yaml": "targets: [claude]\nstatus:\n  hook: true\n", "vault/rules/a.md": "1" });
  publish(loadWorkspace(root));
  expect(read(root, ".claude/settings.json")).toContain("status --hook claude");
  expect(publish(loadWorkspace(root)).changes).toEqual([]);
});

test("a check reports hidden text with no baseline, and a corrupt baseline as an error", () => {
  const root = scratch({ "CLAUDE.md": "a\u202eb" });
  expect(check(root, true)).toEqual(["error no-baseline", "error hidden-text CLAUDE.md"]);
  writeFiles(root, { ".ws/prompt-roots.json": "{" });
  expect(check(root)).toEqual(["error baseline-corrupt"]);
});
