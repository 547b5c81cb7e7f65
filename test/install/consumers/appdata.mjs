import assert from "node:assert/strict";
import { readFileSync } from "node:fs";

export default async function use(load) {
  const { JsonFile } = await load("@ws/appdata");
  new JsonFile("data/counter.json").update(({ runs }) => ({ runs: runs + 1 }), { runs: 0 });
  assert.deepEqual(JSON.parse(readFileSync("data/counter.json", "utf8")), { runs: 1 });
}
