import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";

export default async function use(load) {
  const { createContext, formatHookOutput, runChecks, suppress, warn } = await load("@ws/status-checks");
  execFileSync("git", ["init", "--quiet"]);
  const checks = [{ id: "token-set", check: () => warn("No token.") }];
  const output = async () => formatHookOutput(await runChecks(checks, createContext()), "claude");
  assert.match(await output(), /No token/);
  suppress("token-set", createContext());
  assert.match(readFileSync(".cc-os/status.json", "utf8"), /token-set/);
  assert.equal(await output(), "");
}
