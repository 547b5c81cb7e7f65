import { spawn, spawnSync } from "node:child_process";
import { describe, expect, test } from "vitest";
import { bin, ws } from "../../../../test-support/cli.js";
import { gitRepo } from "../../../../test-support/git.js";
import { read, writeFiles } from "../../../../test-support/scratch.js";
import { pair, person } from "../../../../test-support/team.js";
import { note } from "../../../../test-support/workspace.js";

const FILES = {
  "ws.yaml": "targets: [claude]\n",
  "vault/skills/s.md": note("description: Does it."),
  "CLAUDE.md": "Ours.\n",
};
const LOCAL = ".claude/settings.local.json";
const allowing = (rule) => JSON.stringify({ permissions: { allow: [rule] } });
const HOOK = JSON.stringify({ hooks: { Stop: [{ hooks: [{ type: "command", command: "true" }] }] } });

/** What the person is told of prompt roots when a session starts. */
function banner({ root, env }) {
  const { stdout } = ws(root, ["status", "--hook", "claude"], { env, input: JSON.stringify({ cwd: root }) });
  return /.*that agents obey.*/.exec(JSON.parse(stdout || "{}").systemMessage ?? "")?.[0];
}

function published() {
  const who = person(gitRepo(FILES));
  who.ws("publish");
  return who;
}

function pulled(files) {
  const [author, reader] = pair(FILES);
  writeFiles(author.root, files);
  author.ws("publish");
  author.ws("roots", "accept");
  author.commit();
  reader.pull(author);
  return reader;
}

describe("a mild change shows its banner once, and stays a finding", () => {
  test("a narrow allow rule in a personal file", () => {
    const who = published();
    writeFiles(who.root, { [LOCAL]: allowing("Bash(npm test)") });
    expect([banner(who), banner(who)]).toEqual([expect.stringContaining("1 allow rule added"), undefined]);
    expect(who.print("status").stdout).toContain(LOCAL);
    expect(who.print("roots", "diff").stdout).toContain(LOCAL);
    expect(who.ws("check", "--strict-prompt-roots").status).toBe(1);
    writeFiles(who.root, { [LOCAL]: allowing("Bash(npm run lint)") });
    expect(banner(who)).toContain(LOCAL);
  });

  test("text that the team accepted", () => {
    const who = pulled({ "CLAUDE.md": "Ours, and more.\n" });
    expect([banner(who), banner(who)]).toEqual([expect.stringContaining("CLAUDE.md"), undefined]);
    expect(who.print("roots", "diff").stdout).toContain("+Ours, and more.");
  });
});

describe("all else repeats", () => {
  test.each([
    [LOCAL, allowing("Bash(*)"), "1 allow rule added"],
    [LOCAL, allowing("Bash(python3 *)"), "1 allow rule added"],
    [".claude/settings.json", allowing("Bash(npm test)"), "1 allow rule added"],
    [LOCAL, HOOK, "a hook added"],
    ["CLAUDE.md", "Changed here.\n", "CLAUDE.md"],
  ])("%s with %s", (path, text, words) => {
    const who = published();
    writeFiles(who.root, { [path]: text });
    expect([banner(who), banner(who)]).toEqual([expect.stringContaining(words), expect.stringContaining(words)]);
  });

  test.each([
    [{ ".claude/settings.json": HOOK }, "a hook added"],
    [{ "vault/skills/s.md": note("description: Does it.", "Now: !`date`\n") }, "a shell command added"],
  ])("a pull that adds something that runs: %j", (files, words) => {
    const who = pulled(files);
    expect([banner(who), banner(who)]).toEqual([expect.stringContaining(words), expect.stringContaining(words)]);
  });
});

test("a long list of changes is capped", () => {
  const who = published();
  writeFiles(who.root, Object.fromEntries(Array.from({ length: 60 }, (_, n) => [`.claude/rules/r${n}.md`, "Hi.\n"])));
  for (const args of [["check"], ["publish"], ["roots", "accept"]]) {
    const { stdout, stderr } = who.print(...args);
    expect((stdout + stderr).split("\n").length, args.join(" ")).toBeLessThan(25);
  }
});

describe("ws roots review", () => {
  test("needs a terminal", () => {
    expect(published().ws("roots", "review")).toMatchObject({ status: 2, codes: ["usage"] });
  });

  const hasTerminal = spawnSync("script", ["--version"], { encoding: "utf8" }).stdout?.includes("util-linux");

  test.skipIf(!hasTerminal)("shows each diff and asks (skipped without util-linux's script)", async () => {
    const who = published();
    writeFiles(who.root, {
      ".claude/rules/a.md": "Wanted.\n",
      ".claude/rules/b.md": "Later.\n",
      "CLAUDE.md": "Planted.\n",
    });
    const env = { ...who.env, PATH: process.env.PATH, NODE: process.execPath, WS: bin };
    const child = spawn("script", ["-qec", '"$NODE" "$WS" roots review', "/dev/null"], { cwd: who.root, env });
    const answers = ["what", "a", "skip", "r"];
    let [screen, asked] = ["", 0];
    child.stdout.on("data", (chunk) => {
      screen += chunk;
      if (screen.split("[q]uit?").length - 1 > asked) child.stdin.write(`${answers[asked++]}\n`);
    });
    await new Promise((resolve) => child.on("close", resolve));
    expect(screen).toMatch(
      /\+Wanted\.[^]*Accepted\.[^]*\+Later\.[^]*\+Planted\.[^]*1 accepted, 1 restored, 1 still to review/,
    );
    expect(read(who.root, "CLAUDE.md")).toBe("Ours.\n");
    expect(who.ws("check").diagnostics).toMatchObject([{ code: "prompt-root-changed", file: ".claude/rules/b.md" }]);
  });
});
