import assert from "node:assert/strict";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";

export default async function use(load) {
  const { eject, importWorkspace, loadWorkspace, planAbsorb, planMirror } = await load("@ws/migrate");
  mkdirSync(".claude/agents", { recursive: true });
  writeFileSync(
    ".claude/agents/reviewer.md",
    "---\nname: reviewer\ndescription: Reviews.\nmodel: opus\n---\nReview.\n",
  );
  writeFileSync(".mcp.json", '{ "mcpServers": { "docs": { "command": "docs-server" } } }\n');

  assert(planMirror(loadWorkspace("."), { share: ["agents"] }).added.includes(".claude/agents"));
  assert(importWorkspace(loadWorkspace(".")).ok);
  assert.match(readFileSync("vault/agents/reviewer.md", "utf8"), /opus/);
  assert.deepEqual(planAbsorb(loadWorkspace(".")).absorbed, []);
  assert(eject(loadWorkspace(".")).ok);
  assert(!existsSync("ws.yaml"));
}
