import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { cpSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { bin, startWs, ws, wsJson } from "../../../../test-support/cli.js";
import { readTree, scratch, writeFiles } from "../../../../test-support/scratch.js";
import { note, repo } from "../../../../test-support/workspace.js";

const vault = (word) => ({
  "vault/agents/a.md": note("description: d", `${word}\n`),
  [`vault/skills/${word}.md`]: note("description: d"),
  "vault/rules/r.md": `${word}\n`,
  "vault/hooks/h.md": note(["ap-event: Stop", `ap-command: ${word}`]),
});

function revise(root, from, to) {
  rmSync(join(root, `vault/skills/${from}.md`));
  writeFiles(root, vault(to));
}

/** A published workspace with people's own content, whose notes have all changed since. */
function midway() {
  const root = repo(["claude"], {
    ...vault("one"),
    "AGENTS.md": "mine\n",
    ".claude/settings.json": '{ "model": "mine" }\n',
  });
  expect(ws(root, ["publish"]).status).toBe(0);
  revise(root, "one", "two");
  return root;
}

function copyOf(root) {
  const copy = scratch();
  cpSync(root, copy, { recursive: true });
  return copy;
}

const outputs = (root) =>
  Object.fromEntries(Object.entries(readTree(root)).filter(([path]) => !/^\.ws\/|\.writing\//.test(path)));

/** Loaded into ws: signals the process at its Nth rename or removal, the only steps that others can see. */
const SIGNAL_AT_STEP = `
const fs = require("node:fs");
let steps = 0;
for (const name of ["renameSync", "rmSync"]) {
  const real = fs[name];
  fs[name] = (...args) => {
    if (++steps === Number(process.env.STEP)) process.kill(process.pid, process.env.SIGNAL);
    return real(...args);
  };
}`;

describe("a publish", () => {
  it("that is killed at any step leaves whole files, and the next one converges without --force", () => {
    const start = midway();
    const [finished, later] = [copyOf(start), copyOf(start)];
    ws(finished, ["publish"]);
    revise(later, "two", "three");
    ws(later, ["publish"]);
    const nodeFlags = ["-r", join(scratch({ "kill.cjs": SIGNAL_AT_STEP }), "kill.cjs")];
    let step = 1;
    for (; ; step++) {
      const root = copyOf(start);
      if (ws(root, ["publish"], { nodeFlags, env: { STEP: String(step), SIGNAL: "SIGKILL" } }).status === 0) break;
      for (const [path, text] of Object.entries(outputs(root)))
        expect([outputs(start)[path], outputs(finished)[path]]).toContain(text);
      // The notes move on again, so that what the killed run wrote equals neither the manifest nor the plan.
      revise(root, "two", "three");
      expect(wsJson(root, ["publish"])).toMatchObject({ status: 0 });
      expect(outputs(root)).toEqual(outputs(later));
      expect(Object.keys(readTree(root)).filter((path) => /pending|lock/.test(path))).toEqual([]);
    }
    expect(step).toBeGreaterThan(8);
  }, 300_000);

  it("that gets Ctrl-C ends without a trace, and the next one converges", () => {
    const root = midway();
    const nodeFlags = ["-r", join(scratch({ "kill.cjs": SIGNAL_AT_STEP }), "kill.cjs")];
    expect(ws(root, ["publish"], { nodeFlags, env: { STEP: "5", SIGNAL: "SIGINT" } }).stderr).not.toMatch(/\n\s+at /);
    expect([ws(root, ["publish"]).status, ws(root, ["check"]).status]).toEqual([0, 0]);
  });

  it("that runs beside others gives the result of one", async () => {
    const root = midway();
    const alone = copyOf(root);
    ws(alone, ["publish"]);
    const exits = await Promise.all(Array.from({ length: 4 }, () => once(startWs(root, ["publish"]), "exit")));
    expect(exits).toEqual(Array(4).fill([0, null]));
    expect(outputs(root)).toEqual(outputs(alone));
  });

  it("on a full disk changes nothing, and converges once there is room", ({ skip }) => {
    const [mount, start, afterFailure] = [scratch(), midway(), scratch()];
    skip(
      spawnSync("unshare", ["-rm", "mount", "-t", "tmpfs", "none", mount]).status !== 0,
      "needs a mount namespace for a small disk",
    );
    writeFiles(start, { "vault/agents/big.md": note("description: d", "x".repeat(200_000)) });
    const script = `mount -t tmpfs -o size=1m none "$1" && cp -a "$2/." "$1" && cd "$1" || exit 9
      cat /dev/zero > filler 2>/dev/null; truncate -s -100K filler
      "$4" "$5" publish; echo "full: $?"; rm filler; cp -a . "$3"
      "$4" "$5" publish >/dev/null && "$4" "$5" check; echo "roomy: $?"`;
    const { stdout, stderr } = spawnSync(
      "unshare",
      ["-rm", "sh", "-c", script, "sh", mount, start, afterFailure, process.execPath, bin],
      { encoding: "utf8" },
    );
    expect(stdout).toMatch(/^full: 1\n.*\nroomy: 0\n$/);
    expect(stderr).toMatch(/no space|disk is full/i);
    expect(readTree(afterFailure)).toEqual(readTree(start));
  });
});
