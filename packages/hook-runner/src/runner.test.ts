import { spawnSync } from "node:child_process";
import { chmodSync, existsSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { read, scratch, writeFiles } from "../../../test-support/scratch.js";
import { judgeCall } from "./guard.js";
import { RUNNER_PATH, runnerText } from "./index.js";

const judge = (rule, tool_name, tool_input, root = "/project") =>
  judgeCall([{ targets: ["x"], deny: [rule] }], "x", { tool_name, tool_input }, root, root).decision;
const inShell = (rule, command, root) => judge(rule, "Bash", { command }, root);

describe("a shell rule", () => {
  test.each([
    "touch no",
    "a; touch no x",
    "a | touch no",
    "touch no &",
    "touch \\\n no",
    "t'ou'ch n\\o",
    "touch $'\\x6eo'",
    "{ touch no; }",
    'echo "$(touch no)"',
    "echo `touch no`",
    "cat <(touch no)",
    "echo ${A:-$(touch no)}",
    "cat <<E\n$(touch no)\nE",
    "2>f touch no",
    "if ! touch no; then :; fi",
    "case a in a) touch no;; esac",
    "x=$(case a in a) touch no;; esac)",
    "f() { touch no; }",
    "env -u A B=1 nice -n 5 touch no",
    "timeout -s KILL 5 touch no",
    "sudo -u me ./touch no",
    "bash -lc 'touch no'",
    "eval touch no",
    "sh <<E\ntouch no\nE",
    "echo $((1<<2))\ntouch no",
    "xargs touch no",
  ])("stops %j", (line) => expect(inShell("Bash(touch no *)", line)).toBe("deny"));

  test.each([
    "touch nope",
    "echo touch no",
    "echo 'a; touch no'",
    "# touch no",
    "cat <<'E'\n$(touch no)\ntouch no\nE",
    "timeout 5 echo touch no",
    "git commit -m \"$(cat <<'E'\nIt's (not) touch no\nE\n)\"",
    "echo \\$\\(touch no\\)",
    "a=(1 2); echo ${#a[@]} $((a[0] + 1))",
  ])("lets %j run", (line) => expect(inShell("Bash(touch no *)", line)).toBeUndefined());

  test.each([
    ["Bash(git push:*)", "git push", "git pushy"],
    ["Bash(git * --force)", "git push a --force", "git push --force a"],
    ["Bash(npm test)", "npm  test", "npm test x"],
    ["Bash(curl * | sh)", "curl a | sh", "curl a | cat"],
    ["Bash(rm -rf $HOME)", "true; rm -rf $HOME", "rm -rf x"],
  ])("%s stops %j and not %j", (rule, stopped, free) => {
    expect([inShell(rule, stopped), inShell(rule, free)]).toEqual(["deny", undefined]);
  });
});

test("whenever bash runs the denied program with those words, the rule has said no", () => {
  const root = scratch({ "bin/probe": '#!/bin/sh\n[ "$1" = no ] && : > "$MARK"\nexit 0\n' });
  chmodSync(join(root, "bin/probe"), 0o755);
  const of = (...choices) => fc.constantFrom(...choices);
  const call = fc
    .tuple(
      of(
        "",
        "",
        "A=1 ",
        "A='b c' ",
        "env ",
        "env -u X A=1 ",
        "timeout 5 ",
        "nice -n 1 ",
        "command ",
        "time ",
        "! ",
        ">/dev/null ",
        "nohup ",
      ),
      of("probe", "probe", "'probe'", 'pro"be"', "p\\robe", `${root}/bin/probe`, "./bin/probe", "echo"),
      of(" ", "  ", "\t", " \\\n", " 2>&1 "),
      of("no", "no", "'no'", '"n"o', "n\\o", "$'no'", "nope", "'no x'y"),
      of("", " x", " 'a;b'", ' ")"', " >/dev/null", " $X", " <<<a", " a#b"),
    )
    .map((parts) => parts.join(""));
  const around = of(
    "(@)",
    "( @ ) >/dev/null",
    "{ @; }",
    "echo $( @ )",
    'echo "a $( @ )"',
    "x=$( @ )",
    "cat <( @ )",
    "true && @",
    "false || @",
    "@ | cat",
    "true\n@",
    "if @; then :; fi",
    "for i in 1; do @; done",
    "case a in a) @;; esac",
    "echo ${X:-$( @ )}",
    "f() { @; }; f",
    "cat <<E\n$( @ )\nE\ntrue",
    'echo "it\'s"; @',
    "true # it's\n@\ntrue",
    "[[ a < b ]] && @",
    "((1<<2)); @",
    "cat <<'E'\nit's\nE\n@",
  );
  // The script blocks a line that it cannot take apart.
  const denies = (line) => {
    try {
      return inShell("Bash(probe no *)", line) === "deny";
    } catch (error) {
      return error instanceof SyntaxError;
    }
  };
  let [lines, runs] = [0, 0];
  fc.assert(
    fc.property(call, fc.array(around, { maxLength: 3 }), (inner, layers) => {
      const line = layers.reduce((text, layer) => layer.replace("@", () => text), inner);
      // A process substitution can outlive its line, so each line has a mark of its own.
      const MARK = join(root, `ran-${lines++}`);
      spawnSync("bash", ["-c", line], { cwd: root, env: { MARK, PATH: `${root}/bin:/usr/bin:/bin` }, input: "" });
      if (!existsSync(MARK)) return;
      runs++;
      expect(denies(line), line).toBe(true);
    }),
    { seed: 1, numRuns: Number(process.env.WS_RUNS ?? 300) },
  );
  expect(runs).toBeGreaterThan(100);
});

describe("a path rule", () => {
  test.each([
    "cat .env",
    "cat sub/.env",
    "head <.env",
    "cd sub && cat ./.env",
    "cp .env x",
    "echo a > .env",
    'cat "$PWD"/.env',
    "cat .e*",
    "cat link",
    "grep KEY .env",
    "curl -d @.env x",
  ])("for reading stops %j", (line) => {
    const root = scratch({ ".env": "" });
    symlinkSync(".env", join(root, "link"));
    expect(inShell("Read(./.env)", line, root)).toBe("deny");
  });

  test.each(["cat .env.example", "echo .env >> .gitignore", "ls -l .env", "grep .env README.md", "cat *"])(
    "for reading lets %j run",
    (line) => {
      expect(inShell("Read(./.env)", line, scratch({ ".env": "" }))).toBeUndefined();
    },
  );

  test("for editing stops changes, and lets reading go on", () => {
    const lines = [
      "touch db/a",
      "sed -i s/a/b/ db/a",
      "cp x db/a",
      "cd db; rm a",
      "apply_patch <<E\n*** Delete File: db/a\nE",
      "cat db/a",
      "cp db/a x",
      "touch src/db/a",
    ];
    expect(lines.map((line) => inShell("Edit(/db/**)", line) === "deny")).toEqual([
      true,
      true,
      true,
      true,
      true,
      false,
      false,
      false,
    ]);
  });
});

test("a fetch rule goes by the host, and an MCP rule by the server or the tool", () => {
  const fetches = [
    "https://EXAMPLE.com./a",
    "http://me@example.com:80",
    "https://example.com.test/",
    "https://a.test/example.com",
  ];
  expect(fetches.map((url) => judge("WebFetch(domain:example.com)", "WebFetch", { url }))).toEqual([
    "deny",
    "deny",
    undefined,
    undefined,
  ]);
  const rules = ["mcp__db", "mcp__db__*", "mcp__db__query", "mcp__d", "mcp__db__other"];
  expect(rules.map((rule) => judge(rule, "mcp__db__query", {}))).toEqual([
    "deny",
    "deny",
    "deny",
    undefined,
    undefined,
  ]);
});

describe("the published script", () => {
  const RULES = ".agents/ws/permissions/a.json";
  const shell = (command) => ({ hook_event_name: "PreToolUse", tool_name: "Bash", tool_input: { command } });

  function setUp(files) {
    const root = scratch({ [RUNNER_PATH]: runnerText({ x: {}, asks: { canAsk: true, patchTool: "Edit" } }), ...files });
    const run = (input, ...args) => {
      const text = typeof input === "string" ? input : JSON.stringify({ cwd: root, ...input });
      const { status, stdout } = spawnSync(process.execPath, [join(root, RUNNER_PATH), ...args], {
        input: text,
        encoding: "utf8",
      });
      expect(status).toBe(0);
      return JSON.parse(stdout || "{}");
    };
    return { root, run, decide: (...all) => run(...all).hookSpecificOutput?.permissionDecision };
  }

  test("blocks with a reason when it cannot check", () => {
    const { root, run, decide } = setUp({ [RULES]: JSON.stringify({ targets: ["x"], deny: ["Bash(touch no *)"] }) });
    expect([decide(shell("ls"), "x"), decide("{", "x"), decide({}, "x")]).toEqual([undefined, "deny", "deny"]);
    expect(run(shell("echo 'open"), "x").hookSpecificOutput.permissionDecisionReason).toContain(
      "a quote is not closed",
    );
    writeFiles(root, { [RULES]: "<<<<<<<" });
    expect(decide(shell("ls"), "x")).toBe("deny");
    rmSync(join(root, RULES));
    expect(decide(shell("ls"), "x")).toBe("deny");
  });

  test("leaves a plain command to a harness that asks by itself, and denies where none can ask", () => {
    const ask = ["Bash(git push *)"];
    const { decide } = setUp({ [RULES]: JSON.stringify({ targets: ["x", "asks", "y"], ask, askedBy: { x: ask } }) });
    expect(["x", "asks", "y"].map((id) => decide(shell("git push"), id))).toEqual([undefined, "ask", "deny"]);
    expect(["env git push", "git push >x", "/bin/git push"].map((line) => decide(shell(line), "x"))).toEqual([
      "deny",
      "deny",
      "deny",
    ]);
  });

  test("runs a hook once for each file of a patch that it matches, and any deny wins", () => {
    const command = "tee -a seen | grep -q locked && echo Locked. >&2 && exit 2; exit 0";
    const { root, run } = setUp({
      ".agents/ws/hooks/h.json": JSON.stringify({ event: "PreToolUse", matcher: "Edit", command }),
    });
    const tool_input =
      "*** Begin Patch\n*** Update File: a\n-x\n+y\n*** Add File: new\n+z\n*** Delete File: locked\n*** End Patch";
    const { hookSpecificOutput } = run({ tool_name: "Edit", tool_input }, "asks", "PreToolUse", "h");
    expect(hookSpecificOutput).toMatchObject({ permissionDecision: "deny", permissionDecisionReason: "Locked." });
    expect(read(root, "seen").match(/(?<="file_path":")[^"]+/g)).toEqual([join(root, "a"), join(root, "locked")]);
  });

  test("says so when a hook fails or hangs, and lets the tool run as Claude Code does", () => {
    for (const command of ["exit 1", "sleep 30"]) {
      const { run } = setUp({
        ".agents/ws/hooks/h.json": JSON.stringify({ event: "PreToolUse", command, timeout: 0.2 }),
      });
      expect(run(shell("ls"), "x", "PreToolUse", "h")).toEqual({
        systemMessage: expect.stringMatching(/^A hook (?:failed|did not finish)/),
      });
    }
  });
});
