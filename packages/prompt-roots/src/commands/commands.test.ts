import { describe, expect, test } from "vitest";
import { workspace } from "../../test/workspace.js";
import { listRoots } from "../index.js";

const SCRIPTS = ["s/b.sh", "s/g.py", "s/n.js", "s/x.py", "s/plain", "s/a b.sh", "top"];
const hook = (command) => ({
  ".claude/settings.json": JSON.stringify({ hooks: { Stop: [{ hooks: [{ command }] }] } }),
});
const server = (s) => ({ ".mcp.json": JSON.stringify({ mcpServers: { s } }) });

function look(files) {
  const roots = listRoots(workspace({ ...Object.fromEntries(SCRIPTS.map((path) => [path, "x"])), ...files }).review());
  return {
    scripts: roots.map(({ path }) => path).filter((path) => SCRIPTS.includes(path)),
    unfollowed: roots.flatMap((root) => root.unfollowed ?? []),
  };
}

describe("what a hook or a server runs is a root", () => {
  test.each([
    ['"${CLAUDE_PROJECT_DIR:-.}"/s/b.sh', "s/b.sh"],
    ["cd s && ./b.sh", "s/b.sh"],
    ['(cd "$CLAUDE_PROJECT_DIR/s"; sh plain) | cat', "s/plain"],
    ["(cd s); ./top", "top"],
    ["python3 -m s.g", "s/g.py"],
    ["node s/n", "s/n.js"],
    ["node -r ./s/n app", "s/n.js"],
    ["uv --directory s run x.py", "s/x.py"],
    ["uv run --directory=s python -u -m g", "s/g.py"],
    ["bash -lc 'cd s; . ./plain'", "s/plain"],
    ['D=s; A=1 timeout 5 bash "$D/a b.sh"', "s/a b.sh"],
    ['if true; then echo "$(cd s && ./plain)"; fi', "s/plain"],
    ['R=$(git rev-parse --show-toplevel) && "$R"/top', "top"],
    ["sh < top", "top"],
    ["eval 'sh top'", "top"],
  ])("%s", (command, script) => {
    expect(look(hook(command))).toEqual({ scripts: [script], unfollowed: [] });
    expect(look({ "vault/hooks/h.md": `---\nap-command: ${JSON.stringify(command)}\n---\n` }).scripts).toEqual([
      script,
    ]);
  });

  test.each([
    [{ command: "uv", args: ["--directory", "s", "run", "x.py"] }, "s/x.py"],
    [{ command: "node", args: ["n"], cwd: "${workspaceFolder}/s" }, "s/n.js"],
    [{ command: ["python", "-m", "g"], cwd: "s" }, "s/g.py"],
    [{ command: "sh", args: ["-c", "cd s && ./b.sh"] }, "s/b.sh"],
  ])("%j", (entry, script) => expect(look(server(entry))).toEqual({ scripts: [script], unfollowed: [] }));
});

test.each([
  '"$TOOL" check',
  'node "$(find . -name x)"',
  'cd "$WHERE" && ./run',
  "npm run guard",
  "make check",
  "sh -c 'if ('",
])("%s is listed as one that ws cannot follow", (command) => {
  expect(look(hook(command)).unfollowed).toHaveLength(1);
});

test.each([
  "git diff --check",
  "jq -r .tool_input.file_path | xargs npx prettier --write",
  'echo "$USER" >> "$HOME/log"',
])("%s runs nothing of the project", (command) => {
  expect(look(hook(command))).toEqual({ scripts: [], unfollowed: [] });
});
