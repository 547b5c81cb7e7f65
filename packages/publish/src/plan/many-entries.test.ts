import { rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { read, writeFiles } from "../../../../test-support/scratch.js";
import { checked, note, published, repo } from "../../../../test-support/workspace.js";

// Many edits to one file are made from one parse. One edit for each publish is the measure of what they must give.

const NAMES = [..."abcdef"];
const FOLDERS = ["hooks", "mcp"];
const THEIR_GROUP = '{ "matcher": "Bash", "hooks": [{ "type": "command", "command": "theirs" }] }';
const LAYOUTS = {
  "no files": {},
  "comments, tabs and trailing commas": {
    ".claude/settings.json": `{\n\t// Ours.\n\t"hooks": {\n\t\t"PostToolUse": [\n\t\t\t${THEIR_GROUP}, // Why.\n\t\t],\n\t},\n}\n`,
    ".mcp.json": '{\n\t"mcpServers": {\n\t\t"theirs": { "command": "x" } // Why.\n\t}\n}\n',
    ".codex/config.toml": '# Ours.\nmodel = "m"\n\n[mcp_servers.theirs]\ncommand = "x" # Why.\n\n# The end.',
  },
  "one line, and CRLF": {
    ".claude/settings.json": `{ "hooks": { "PostToolUse": [${THEIR_GROUP}] } }`,
    ".mcp.json": '{\r\n  "mcpServers": {}\r\n}\r\n',
    ".codex/config.toml": '[mcp_servers.theirs]\r\ncommand = "x"\r\n',
  },
};
const FILES = [".claude/settings.json", ".mcp.json", ".codex/config.toml"];

const write = (version) => (root, name) =>
  writeFiles(root, {
    [`vault/hooks/${name}.md`]: note(["ap-event: PostToolUse", `ap-command: ${name}-${version}`]),
    [`vault/mcp/${name}.md`]: note(`ap-url: https://example.com/${name}/${version}`),
  });
const remove = (root, name) => FOLDERS.forEach((folder) => rmSync(join(root, `vault/${folder}/${name}.md`)));

describe.each(Object.entries(LAYOUTS))("many entries in one settings file: %s", (_, files) => {
  it("are added, changed and removed as they would be one by one", () => {
    const start = () => repo(["claude", "codex"], { ...files, "vault/rules/stays.md": "Stays.\n" });
    const [together, singly] = [start(), start()];
    const steps = [
      [write("first"), NAMES, "f/first"],
      [write("second"), NAMES, "f/second"],
      [remove, ["a", "b", "d", "f"], "e/second"],
    ];
    for (const [change, names, expected] of steps) {
      for (const name of names) {
        change(together, name);
        change(singly, name);
        published(singly);
      }
      published(together);
      expect(FILES.map((path) => read(together, path))).toEqual(FILES.map((path) => read(singly, path)));
      expect(read(together, ".codex/config.toml")).toContain(expected);
      expect(checked(together)).toEqual([]);
    }
    for (const name of ["c", "e"]) remove(together, name);
    published(together);
    for (const [path, text] of Object.entries(files)) expect(read(together, path)).toBe(text);
  });
});
