import { loadWorkspace } from "@ws/workspace";
import { expect, test } from "vitest";
import { scratch, writeFiles } from "../../../../test-support/scratch.js";
import { createContext } from "../context.js";
import { checkRoots, guardPublish, type RootsReport } from "./guard.js";

const context = createContext({ json: true });
const summary = ({ diagnostics, shown }: RootsReport) =>
  [...diagnostics, ...shown].map(({ severity, code }) => `${severity} ${code}`);
const check = (root: string, strict = false) => summary(checkRoots(context, loadWorkspace(root), { strict }));
const footprint = { sources: ["vault/a.md", "ws.yaml"], files: [], removed: [], shared: [] };

test("only settling moves the baseline, and only strict mode makes a change an error", () => {
  const root = scratch({ "ws.yaml": "targets: [claude]\n", "vault/a.md": "1", "CLAUDE.md": "1" });
  const guard = () => guardPublish(context, loadWorkspace(root));
  expect(summary(guard().settle(footprint))).toEqual(["info baseline-created"]);
  writeFiles(root, { "vault/a.md": "2", "CLAUDE.md": "2" });
  expect(summary(guard().report())).toEqual(["warning prompt-root-changed", "warning prompt-root-changed"]);
  expect(guard().settle(footprint).notice).toMatch(
    /RE-BASELINE.*vault\/a\.md.*\n.*CHANGED since last build.*\n.*CLAUDE\.md/,
  );
  expect([check(root), check(root, true)]).toEqual([["warning prompt-root-changed"], ["error prompt-root-changed"]]);
});

test("a check reports hidden text with no baseline, and a corrupt baseline as an error", () => {
  const root = scratch({ "CLAUDE.md": "a\u202eb" });
  expect(check(root, true)).toEqual(["error hidden-text", "error no-baseline"]);
  writeFiles(root, { ".ws/prompt-roots.json": "{" });
  expect(check(root)).toEqual(["error baseline-corrupt"]);
});
