import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { afterAll } from "vitest";
import { homeEnv } from "./scratch.js";

// No test may see or touch the real home folder.
const home = realpathSync(mkdtempSync(join(tmpdir(), "ws-home-")));
Object.assign(process.env, homeEnv(home));
afterAll(() => rmSync(home, { recursive: true, force: true }));

fc.configureGlobal({ seed: Number(process.env.WS_SEED ?? 20261225) });
