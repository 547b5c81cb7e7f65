import assert from "node:assert/strict";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";

// Holds a.md, which says "Zipped."
const ZIP =
  "UEsDBBQAAAAAAAAAIQCgUO7lCAAAAAgAAAAEAAAAYS5tZFppcHBlZC4KUEsBAhQDFAAAAAAAAAAhAKBQ7uUIAAAACAAAAAQAAAAAAAAAAAAAAIABAAAAAGEubWRQSwUGAAAAAAEAAQAyAAAAKgAAAAAA";

export default async function use(load) {
  const { isOverrideWorkspace } = await load("@ws/sentinel");
  const { initFromTemplate, updateFromTemplate } = await load("@ws/sentinel/template");
  const options = { wsVersion: "1.0.0" };

  writeFileSync("team.zip", Buffer.from(ZIP, "base64"));
  await initFromTemplate("zipped", { source: "team.zip" }, options);
  assert.equal(readFileSync("zipped/a.md", "utf8"), "Zipped.\n");
  assert(isOverrideWorkspace("zipped"));

  mkdirSync("team");
  writeFileSync("team/a.md", "one\n\ntwo\n");
  await initFromTemplate("mine", { source: "team" }, options);
  writeFileSync("mine/a.md", "ONE\n\ntwo\n");
  writeFileSync("team/a.md", "one\n\nTWO\n");
  await updateFromTemplate("mine", options);
  assert.equal(readFileSync("mine/a.md", "utf8"), "ONE\n\nTWO\n");
}
