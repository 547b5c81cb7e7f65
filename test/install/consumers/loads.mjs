import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";

export default async function use(load) {
  const { findLoads, loadWorkspace, reportLoads } = await load("@ws/loads");
  writeFileSync("CLAUDE.md", "Run the tests.\n");
  assert.equal(findLoads(".", { only: ["claude"] }).loads[0].path, "CLAUDE.md");
  assert(
    reportLoads(loadWorkspace(".")).diagnostics.some(({ code, target }) => code === "not-loaded" && target === "codex"),
  );
}
