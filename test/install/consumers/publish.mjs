import assert from "node:assert/strict";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";

export default async function use(load) {
  const { checkWorkspace, diffOf, loadWorkspace, planPublish, publish } = await load("@ws/publish");
  // The link needs the Markdown parser, which is loaded on demand.
  const write = (body) =>
    writeFileSync("vault/agents/a.md", `---\ndescription: Reviews.\n---\n${body} [x](../../ws.yaml)\n`);
  mkdirSync("vault/agents", { recursive: true });
  writeFileSync("ws.yaml", "targets: [claude, codex]\nstatus: { hook: true }\n");
  write("One.");

  assert(publish(loadWorkspace(".")).ok);
  assert.match(readFileSync(".claude/settings.json", "utf8"), /status --hook/);
  assert(checkWorkspace(loadWorkspace(".")).ok);
  write("Two.");
  assert.equal(checkWorkspace(loadWorkspace(".")).diagnostics[0].code, "stale-output");
  assert.match(diffOf(planPublish(loadWorkspace(".")).changes[0]), /\+Two/);
}
