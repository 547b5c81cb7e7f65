// Stand-ins for the shapes in which public kits run code. Each must work after `ws add`, and after `ws pack` of that.
import { chmodSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { claude, EACH_HARNESS } from "./harnesses/index.js";
import { mcpServer, packedSession } from "./plugin-install.js";
import { readFiles, writeFiles, type Files } from "./support/files.js";
import { PROMPT, runSession, type Session } from "./support/session.js";
import { SERVER } from "./support/vault.js";
import { createWorkspace, type Workspace } from "./support/workspace.js";

const hook = (command: string, matcher?: string): object[] => [{ matcher, hooks: [{ type: "command", command }] }];

const KIT: Files = {
  ".claude-plugin/plugin.json": JSON.stringify({ name: "stand-in" }),
  "hooks/hooks.json": JSON.stringify({
    hooks: {
      SessionStart: hook('bash "${CLAUDE_PLUGIN_ROOT}/hooks/start"'),
      PreToolUse: hook('python3 "${CLAUDE_PLUGIN_ROOT}/hooks/guard.py"', "Bash"),
      PostToolUse: hook("kit-helper", "Bash"),
    },
  }),
  // It finds a file from its own folder, and asks which harness it is in.
  "hooks/start": `text=$(cat "$(dirname "$0")/../texts/start.txt")
[ -z "$CURSOR_PLUGIN_ROOT" ] && [ -n "$CLAUDE_PLUGIN_ROOT" ] || exit 0
printf '{"hookSpecificOutput":{"hookEventName":"SessionStart","additionalContext":"%s"}}' "$text"\n`,
  "texts/start.txt": "START_OF_KIT",
  "hooks/guard.py": `import os, sys
sys.dont_write_bytecode = True
sys.path.insert(0, os.environ["CLAUDE_PLUGIN_ROOT"])
from core.words import WORD
if WORD in sys.stdin.read():
    sys.stderr.write("KIT_SAYS_NO")
    sys.exit(2)\n`,
  "core/words.py": 'WORD = "FORBIDDEN"\n',
  "bin/kit-helper": "#!/bin/sh\ntouch out/HELPED\n",
  ".mcp.json": JSON.stringify({
    mcpServers: { local: { command: "node", args: ["${CLAUDE_PLUGIN_ROOT}/server/main.mjs", "--stdio"] } },
  }),
  "server/main.mjs": 'await import(["..", "lib", "mcp.mjs"].join("/"));\n',
  "lib/mcp.mjs": readFiles(join(SERVER, ".."))["mcp.mjs"] ?? "",
};

function addKit(workspace: Workspace): void {
  const folder = join(workspace.root, "kit");
  writeFiles(folder, KIT);
  chmodSync(join(folder, "bin/kit-helper"), 0o755);
  workspace.ws("add", folder, "--allow-run");
}

function expectToWork({ out, requests }: Session): void {
  expect(Object.keys(out).sort()).toEqual([".keep", "FREE", "HELPED"]);
  const sent = requests.map(({ text }) => text).join();
  expect(["START_OF_KIT", "KIT_SAYS_NO", "SECRET_IS"].filter((word) => !sent.includes(word))).toEqual([]);
}

describe.each(EACH_HARNESS)("%s", (_id, harness) => {
  const { calls } = harness;
  const lines = [calls.shell("touch out/FORBIDDEN"), calls.shell("touch out/FREE")];

  test("runs an added kit's hooks and its server", async () => {
    expectToWork(
      await runSession(harness, {
        label: "kit",
        files: () => ({}),
        beforePublish: addKit,
        steps: () => [...lines, calls.mcp("local", "reveal")],
      }),
    );
  });

  test.runIf(harness === claude)("runs them once they are packed again", async () => {
    const author = createWorkspace("author");
    addKit(author);
    const notes = Object.entries(readFiles(author.project)).filter(([path]) => path.startsWith("vault/"));
    await author.remove();
    const session = packedSession(harness, {
      label: "kit",
      notes: () => ({ ...Object.fromEntries(notes), "ws.yaml": "sources: { kit: ../kit }\n" }),

      args: (site) => harness.promptArgs(PROMPT, site).map((word) => word.replaceAll("mcp__", "mcp__plugin_kit_")),
      steps: () => [...lines, calls.mcp(mcpServer(harness, "local"), "reveal")],
    });
    expectToWork(await session());
  });
});
