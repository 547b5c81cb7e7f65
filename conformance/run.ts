// `npm run test:harnesses`: installs the pinned harnesses, then runs the tests with loopback as the only network.
import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { HARNESSES } from "./harnesses/index.js";
import { install } from "./support/install.js";
import { findObstacle, isolated } from "./support/isolation.js";

const fromRoot = (path: string): string => fileURLToPath(new URL(`../${path}`, import.meta.url));

const obstacle = findObstacle();
if (obstacle) {
  console.error(`No harness was started: ${obstacle}`);
  process.exit(1);
}

install(HARNESSES);
const vitest = [
  fromRoot("node_modules/vitest/vitest.mjs"),
  "run",
  "--config",
  fromRoot("conformance/vitest.config.ts"),
];
const { status } = spawnSync("unshare", isolated([process.execPath, ...vitest, ...process.argv.slice(2)]), {
  stdio: "inherit",
});
process.exit(status ?? 1);
