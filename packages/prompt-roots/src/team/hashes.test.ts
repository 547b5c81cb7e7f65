import { join } from "node:path";
import { expect, test } from "vitest";
import { scratch } from "../../../../test-support/scratch.js";
import { computePromptRootHashes } from "../index.js";

test("the team folder may be spelt in any way", () => {
  const root = scratch({ ".claude/agents/a.md": "1" });
  for (const team of [".claude/agents", "./.claude/agents/", join(root, ".claude/agents")])
    expect(Object.keys(computePromptRootHashes(root, team, []))).toEqual([".claude/agents/a.md"]);
});
