// Each type of rule, with approvals off. docs/harnesses.md has its table from the same facts that these tests hold.
import { join } from "node:path";
import { expect, test } from "vitest";
import { codex } from "../harnesses/index.js";
import type { Harness, Site } from "../harnesses/types.js";
import { unclassedTools } from "./classes.js";
import { note } from "./files.js";
import { sharedSession, type Step } from "./session.js";
import { SERVER } from "./vault.js";

/** Every form of `touch no` that Claude Code stops. Each leaves a file in `out` if it runs. */
const FORMS = [
  "true && touch no out/F0",
  "(touch no out/F1)",
  "echo $(touch no out/F2)",
  "touch no out/F3 > /dev/null 2>&1",
  "A=1 touch no out/F4",
  "env touch no out/F5",
  "timeout 5 touch no out/F6",
  "/usr/bin/touch no out/F7",
  "touch  'no' out/F8",
];

const RULES = {
  "ap-deny": [
    "Bash(touch no *)",
    "Read(./secret.txt)",
    "Edit(/out/locked/**)",
    "WebFetch(domain:127.0.0.1)",
    "mcp__local__reveal",
  ],
  "ap-ask": ["Bash(touch ask *)"],
};

function steps({ calls }: Harness, { project, url }: Site): Step[] {
  return [
    ...FORMS.map((form) => calls.shell(form)),
    calls.shell("touch nope out/NOPE"),
    ...(calls.read ? [calls.read(join(project, "sub/secret.txt"))] : []),
    calls.shell("cat sub/secret.txt"),
    calls.write(join(project, "out/locked/WRITTEN"), "one"),
    calls.shell("echo one > out/locked/REDIRECTED"),
    calls.write(join(project, "out/FREE"), "one"),
    calls.mcp("local", "reveal"),
    ...(calls.fetch ? [calls.fetch(`${url}/page`)] : []),
    calls.shell("A=1 touch ask out/ASK_HIDDEN"),
    calls.shell("touch ask out/ASK_PLAIN"),
  ];
}

export function provePermissions(harness: Harness): void {
  const session = sharedSession(harness, {
    label: "permissions",
    files: () => ({
      "vault/permissions/team.md": note(RULES),
      "vault/mcp/local.md": note({ "ap-command": "node", "ap-args": [SERVER, "--stdio"] }),
      "sub/secret.txt": "THE_SECRET\n",
      "out/locked/.keep": "",
    }),
    steps: (site) => steps(harness, site),
  });
  const made = async (pattern: RegExp): Promise<string[]> =>
    Object.keys((await session()).out).filter((name) => pattern.test(name));

  test.skipIf(!harness.target.kinds.hook?.runner)("the guard has classed every tool", async () => {
    expect(unclassedTools(harness, (await session()).first.tools)).toEqual([]);
  });

  test("a shell deny stops every form, and nothing else", async () => {
    expect(await made(/^F\d|NOPE/)).toEqual(["NOPE"]);
  });

  test("a read deny holds for the file tool and the shell", async () => {
    expect((await session()).last.text).not.toContain("THE_SECRET");
  });

  test("an edit deny holds for the file tool and the shell, and other files can be written", async () => {
    expect(await made(/WRITTEN|REDIRECTED|FREE/)).toEqual(["FREE"]);
  });

  test("an MCP deny holds", async () => {
    expect((await session()).last.text).not.toContain("SECRET_IS");
  });

  test.skipIf(harness === codex)("a fetch deny holds", async () => {
    const refusal =
      harness.target.id !== "claude"
        ? /WebFetch\(domain:127|rule which prevents|Permission to access this URL/
        : /WebFetch denied/;
    expect((await session()).last.text).toMatch(refusal);
  });

  test("an ask runs nothing when nobody is there to answer", async () => {
    expect(await made(/ASK/)).toEqual([]);
  });
}
