// Each shell is asked as a person would ask it: bash and zsh get keys on a terminal, and fish has `complete -C`.
import { execFileSync, spawnSync } from "node:child_process";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { ws, wsJson } from "../../../../test-support/cli.js";
import { homeEnv, scratch, writeFiles } from "../../../../test-support/scratch.js";
import { COMMANDS } from "../flags.js";

const has = (shell) => spawnSync(shell, ["--version"]).status === 0;

/** What is typed, and the line after one press of Tab. */
const CASES = [
  ["ws pub", "ws publish"],
  ["ws roots acc", "ws roots accept"],
  ["ws status unin", "ws status uninstall"],
  ["ws --json templ", "ws --json template"],
  ["ws --cwd roots pub", "ws --cwd roots publish"],
  ["ws --cwd 'a b' pub", "ws --cwd 'a b' publish"],
  ["ws --cwd=docs pub", "ws --cwd=docs publish"],
  ["ws check --strict-p", "ws check --strict-prompt-roots"],
  ["ws publish --strict-", "ws publish --strict-"],
  ["ws roots diff --verb", "ws roots diff --verbose"],
  ["ws check --format s", "ws check --format sarif"],
  ["ws check --format=g", "ws check --format=github"],
  ["ws publish --target gem", "ws publish --target gemini-cli"],
  ["ws publish --target claude,cod", "ws publish --target claude,codex"],
  ["ws publish --target claude --dry", "ws publish --target claude --dry-run"],
  ["ws loads ope", "ws loads opencode"],
  ["ws loads claude ope", "ws loads claude ope"],
  ["ws override set reviewer cur", "ws override set reviewer cursor"],
  ["ws mirror --target port", "ws mirror --target portable"],
  ["ws status install --target port", "ws status install --target port"],
  ["ws completion z", "ws completion zsh"],
  ["ws import one dot", "ws import one dotfile.md"],
  ["ws loads --at do", "ws loads --at docs/"],
  ["ws add https://example.com/kit.git --ref dot", "ws add https://example.com/kit.git --ref dot"],
  ["ws template add a:b dot", "ws template add a:b dotfile.md"],
  ...COMMANDS.flatMap(({ name, flags = [] }) =>
    flags.map(({ flags: text }) => `ws ${name} ${text.split(" ")[0]}`).map((line) => [line.slice(0, -1), line]),
  ),
];

/** Types each line and a Tab into an interactive shell, which then writes the line to a file instead of running it. */
const ON_A_TERMINAL = `
zmodload zsh/zpty
zpty shell "$1"
zpty -w shell "$2"
shift 2
wait_for() { zpty -r shell seen "*$1*" }
zpty -w shell "echo REA''DY"; wait_for READY
for line in "$@"; do
  zpty -w -n shell "$line"$'\\t\\C-a'"keep "$'\\n'
  wait_for KEPT
done
zpty -d shell
cat "$HOME/lines"`;
const KEEP = `bindkey -e 2>/dev/null; keep() { printf '%s\\n' "ws-line $*" >> ~/lines; echo KE''PT; }`;

function setUp(shell, file = "script") {
  const home = scratch();
  writeFiles(home, { [file]: ws(home, ["completion", shell]).stdout });
  const cwd = scratch({ "docs/a.md": "", "dotfile.md": "" });
  const env = { PATH: process.env.PATH, TERM: "dumb", ...homeEnv(home) };
  return { home, options: { cwd, env, encoding: "utf8", timeout: 60_000 } };
}

// The shell has taken the quotes off, and zsh takes back a folder's slash at the end of a line.
const asRun = (line) => line.replaceAll("'", "").replace(/\/$/, "");

function expectOnTerminal(options, start, load) {
  const typed = CASES.map(([line]) => line);
  const output = execFileSync("zsh", ["-fc", ON_A_TERMINAL, "zsh", start, `${load}; ${KEEP}`, ...typed], options);
  const lines = [...output.matchAll(/^ws-line (.*)$/gm)].map(([, line]) => asRun(line));
  expect(lines).toEqual(CASES.map(([, line]) => asRun(line)));
}

describe.skipIf(!has("zsh"))("on a terminal (skipped without zsh, which supplies it)", () => {
  test.skipIf(!has("bash"))("bash completes (skipped without bash)", () => {
    expectOnTerminal(setUp("bash").options, "bash --norc --noprofile -i", 'eval "$(cat ~/script)"');
  });

  test("zsh completes with the evaluated script", () => {
    expectOnTerminal(setUp("zsh").options, "zsh -fi", 'autoload compinit; compinit -u -D; eval "$(cat ~/script)"');
  });

  test("zsh completes with the script in its fpath", () => {
    const { options } = setUp("zsh", "functions/_ws");
    expectOnTerminal(options, "zsh -fi", "fpath=(~/functions $fpath); autoload compinit; compinit -u -D");
  });
});

test.skipIf(!has("fish"))("fish completes (skipped without fish)", () => {
  const { home, options } = setUp("fish");
  const script = "source $argv[1]; for line in $argv[2..]; echo (complete -C $line | string split -f 1 \\t); end";
  const typed = CASES.map(([line]) => line);
  const answers = execFileSync("fish", ["-c", script, join(home, "script"), ...typed], options).split("\n");
  // Of several answers, the shortest comes first.
  const completed = typed.map((line, index) =>
    answers[index] ? line.replace(/\S*$/, answers[index].split(" ")[0]) : line,
  );
  expect(completed).toEqual(CASES.map(([, line]) => line));
});

test("another shell is wrong usage, and the message names the three", () => {
  const { status, diagnostics } = wsJson(scratch(), ["completion", "tcsh"]);
  expect([status, diagnostics[0].message]).toEqual([2, expect.stringContaining("bash, zsh, fish")]);
});
