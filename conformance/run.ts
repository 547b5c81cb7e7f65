// `npm run test:harnesses`: installs the pinned harnesses, then runs the tests with loopback as the only network.
import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { FURTHER_HARNESSES, HARNESSES } from "./harnesses/index.js";
import { installEditor } from "./support/editor.js";
import { describeFailures } from "./support/failures.js";
import { install, isLatest, newerNode } from "./support/install.js";
import { findObstacle, isolated } from "./support/isolation.js";

const fromRoot = (path: string): string => fileURLToPath(new URL(`../${path}`, import.meta.url));

const args = process.argv.slice(2).filter((arg) => arg !== "--latest");
if (process.argv.includes("--latest")) process.env.WS_LATEST = "1";

const obstacle =
  findObstacle() ?? (newerNode() ? undefined : "set WS_HARNESS_NODE to a Node of version 22.19 or later.");
if (obstacle) {
  console.error(`No harness was started: ${obstacle}`);
  process.exit(1);
}

install([...HARNESSES, ...FURTHER_HARNESSES]);
installEditor();
const vitest = [
  fromRoot("node_modules/vitest/vitest.mjs"),
  "run",
  "--config",
  fromRoot("conformance/vitest.config.ts"),
];
const results = fromRoot(".cache/harnesses-latest/results.json");
const reporters = isLatest() ? ["--reporter=dot", "--reporter=json", `--outputFile.json=${results}`] : [];
const { status } = spawnSync("unshare", isolated([process.execPath, ...vitest, ...reporters, ...args]), {
  stdio: "inherit",
});
if (isLatest()) console.log(describeFailures(results));
process.exit(status ?? 1);
