import { join } from "node:path";
import { expect, test } from "vitest";
import { wsJson } from "../../../../test-support/cli.js";
import { homeEnv, scratch, writeLinks } from "../../../../test-support/scratch.js";

// As a /home of mode 711 does. A mode would not stop a test that runs as root.
const REFUSE_LISTING = `const fs = require("node:fs"), { readdirSync } = fs;
fs.readdirSync = (path, ...rest) => {
  if (path === __dirname) throw Object.assign(new Error("permission denied"), { code: "EACCES" });
  return readdirSync(path, ...rest);
};`;

test("a person's file that is a link to their dotfiles loads, although the folder above their home cannot be listed", () => {
  const homes = scratch({ "refuse.cjs": REFUSE_LISTING, "me/dotfiles/claude.md": "Be brief.\n" });
  writeLinks(homes, { "me/.claude/CLAUDE.md": "../dotfiles/claude.md" });
  const options = { env: homeEnv(join(homes, "me")), nodeFlags: ["--require", join(homes, "refuse.cjs")] };
  expect(wsJson(scratch(), ["loads", "claude", "--user"], options).loads).toMatchObject([{ kind: "rule", bytes: 10 }]);
});
