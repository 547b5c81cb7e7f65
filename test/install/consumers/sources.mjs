import assert from "node:assert/strict";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";

export default async function use(load) {
  const { addSource, checkSources, findOutdated, loadWorkspace, removeSource, updateSources } =
    await load("@ws/sources");
  const write = (body) => writeFileSync("kit/skills/s/SKILL.md", `---\ndescription: Does it.\n---\n${body}\n`);
  mkdirSync("kit/skills/s", { recursive: true });
  mkdirSync("project");
  writeFileSync("project/ws.yaml", "targets: [claude]\n");
  write("One.");

  assert((await addSource(loadWorkspace("project"), "../kit", { only: ["skills/*"] })).ok);
  write("Two.");
  assert.equal((await findOutdated(loadWorkspace("project"))).outdated[0].name, "kit");
  assert.match((await updateSources(loadWorkspace("project"))).sources[0].changes[0].diff, /\+Two/);
  assert.match(readFileSync("project/vault/sources/kit/skills/s/SKILL.md", "utf8"), /Two/);
  assert.deepEqual(checkSources(loadWorkspace("project")), []);
  assert((await removeSource(loadWorkspace("project"), "kit")).ok);
}
