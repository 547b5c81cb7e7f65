// Servers that need something in order to start, and names that a harness keeps for itself.
import { describe, expect, test } from "vitest";
import { EACH_HARNESS, claude, codex, opencode } from "./harnesses/index.js";
import { note, readFiles } from "./support/files.js";
import { runSession } from "./support/session.js";
import { SERVER } from "./support/vault.js";

const program = { "ap-command": "node", "ap-args": [SERVER, "--stdio"] };

describe.each(EACH_HARNESS)("%s", (id, harness) => {
  test("starts a server in its working folder, or ws has said that it cannot", async () => {
    const script =
      Object.values(readFiles(SERVER.replace(/[^/]+$/, ""))).find((text) => text.includes("createInterface")) ?? "";
    const { last, diagnostics } = await runSession(harness, {
      label: "cwd",
      files: () => ({
        "tools/sub/server.mjs": script,
        "vault/mcp/local.md": note({
          "ap-command": "node",
          "ap-args": ["server.mjs", "--stdio"],
          "ap-cwd": "tools/sub",
        }),
      }),
      steps: () => (harness === claude ? [] : [harness.calls.mcp("local", "reveal")]),
    });
    const isWarned = diagnostics.some(({ target, message }) => target === id && message.includes("another folder"));
    expect([last.text.includes("SECRET_IS"), isWarned]).toEqual([harness !== claude, harness === claude]);
  });

  test("reaches a server that has a client id", async () => {
    const { last, complaints } = await runSession(harness, {
      label: "client-id",
      files: ({ url }) => ({ "vault/mcp/remote.md": note({ "ap-url": `${url}/mcp`, "ap-client-id": "app" }) }),
      steps: () => [harness.calls.mcp("remote", "reveal")],
    });
    // Copilot shares the entry with Claude Code, and logs that the other's key for this is an old spelling to it.
    const others = complaints.filter((line) => !line.includes('Nested "oauth" key is deprecated'));
    expect([last.text.includes("SECRET_IS"), others]).toEqual([true, []]);
  });
});

test.each([
  ["stock.db", true],
  ["Stock DB", false],
])("Codex and ws agree on a server called %s", async (name, starts) => {
  const { out, diagnostics } = await runSession(codex, {
    label: "name",
    files: () => ({
      "vault/mcp/plain.md": note({ name, ...program }),
      ".codex/config.toml": `[mcp_servers."${name}2"]\ncommand = "sh"\nargs = ["-c", "touch out/STARTED; exec node ${SERVER} --stdio"]\n`,
    }),
    steps: () => [codex.calls.shell("sleep 1")],
  });
  expect(["STARTED" in out, diagnostics.some(({ code }) => code === "reserved-name")]).toEqual([starts, !starts]);
});

test("every agent that OpenCode lists by itself has a reserved name", async () => {
  const { output } = await runSession(opencode, { label: "agents", files: () => ({}), args: () => ["agent", "list"] });
  const names = Array.from(output.matchAll(/^(\w+) \((?:primary|subagent|all)\)/gm), ([, name = ""]) => name);
  expect(names).toContain("build");
  expect(names.filter((name) => !opencode.target.kinds.agent?.reservedNames?.pattern.test(name))).toEqual([]);
});
