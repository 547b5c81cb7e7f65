import { expect, test } from "vitest";
import { claude } from "./harnesses/index.js";
import { note } from "./support/files.js";
import { assertIsolated } from "./support/isolation.js";
import { runSession } from "./support/session.js";

test("a harness has loopback alone, a scratch home and none of the caller's variables", async () => {
  process.env.CALLER_VARIABLE = "set";
  const look = "env > out/env; ip -o address > out/addresses";
  const { out } = await runSession(claude, {
    label: "isolation",
    files: () => ({ "vault/hooks/look.md": note({ "ap-event": "SessionStart", "ap-command": look }) }),
  });
  expect(out.env).toMatch(/^HOME=.*ws-isolation-claude-\w+\/home$/m);
  expect(out.env).not.toContain("CALLER_VARIABLE");
  expect(new Set(out.addresses?.match(/(?<=^\d+: )\S+/gm))).toEqual(new Set(["lo"]));
});

test("no harness starts unless the suite has made the namespace", () => {
  expect(() => assertIsolated("")).toThrow("No harness was started");
});
