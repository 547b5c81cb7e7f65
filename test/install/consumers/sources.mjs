import assert from "node:assert/strict";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";

// Holds a.md, which says "Zipped."
const ZIP =
  "UEsDBBQAAAAAAAAAIQCgUO7lCAAAAAgAAAAEAAAAYS5tZFppcHBlZC4KUEsBAhQDFAAAAAAAAAAhAKBQ7uUIAAAACAAAAAQAAAAAAAAAAAAAAIABAAAAAGEubWRQSwUGAAAAAAEAAQAyAAAAKgAAAAAA";

async function useTemplates(load) {
  const { initFromTemplate, updateFromTemplate } = await load("@ws/sources/template");
  const options = { wsVersion: "1.0.0" };

  writeFileSync("team.zip", Buffer.from(ZIP, "base64"));
  await initFromTemplate("zipped", { source: "team.zip" }, options);
  assert.equal(readFileSync("zipped/a.md", "utf8"), "Zipped.\n");
  assert.match(readFileSync("zipped/.claude/init-complete", "utf8"), /override: true/);

  mkdirSync("team");
  writeFileSync("team/a.md", "one\n\ntwo\n");
  await initFromTemplate("mine", { source: "team" }, options);
  writeFileSync("mine/a.md", "ONE\n\ntwo\n");
  writeFileSync("team/a.md", "one\n\nTWO\n");
  await updateFromTemplate("mine", options);
  assert.equal(readFileSync("mine/a.md", "utf8"), "ONE\n\nTWO\n");
}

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
  await useTemplates(load);
}
