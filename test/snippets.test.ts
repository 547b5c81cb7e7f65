// Runs the code in the READMEs.
//
//   ```js                    an ES module, run alone in an empty folder
//
// In the root README these also count, in order and in one folder:
//
//   ```LANG title="PATH"     is written to PATH
//   ```console               lines that start with "$ ws " are run; the rest is what they must print
//   ```LANG output="PATH"    must equal that file
import { spawnSync } from "node:child_process";
import { chmodSync, mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { bin } from "../test-support/cli.js";
import { publishedPackages } from "../test-support/packages.js";
import { homeEnv, read, scratch, writeFiles } from "../test-support/scratch.js";

const root = fileURLToPath(new URL("..", import.meta.url));
const packages = publishedPackages(root);

function blocksOf(path: string) {
  const fences = read(root, path).matchAll(/^(`{3,})([^`\n]*)\n(.*?)^\1$/gms);
  return [...fences].map(([, , info, text]) => ({
    language: info!.split(" ")[0],
    title: / title="([^"]+)"/.exec(info!)?.[1],
    output: / output="([^"]+)"/.exec(info!)?.[1],
    text: text!,
  }));
}

/** Runs a module that can import the built packages, and zod for targets of its own. */
function runModule(source: string) {
  const project = scratch({ "snippet.mjs": source });
  mkdirSync(join(project, "node_modules/@ws"), { recursive: true });
  for (const name of packages) symlinkSync(join(root, "packages", name), join(project, "node_modules/@ws", name));
  symlinkSync(join(root, "packages/overrides-render/node_modules/zod"), join(project, "node_modules/zod"));
  const env = { PATH: process.env.PATH, ...homeEnv(scratch()) };
  return spawnSync(process.execPath, [join(project, "snippet.mjs")], { cwd: scratch(), env, encoding: "utf8" });
}

test.each(["README.md", ...packages.map((name) => `packages/${name}/README.md`)])("the modules in %s run", (path) => {
  const modules = blocksOf(path).filter(({ language, title, output }) => language === "js" && !title && !output);
  if (/^packages\/(?!cli\/)/.test(path)) expect(modules, "a library's README needs an example").not.toEqual([]);
  const failures = modules.map(({ text }) => runModule(text)).filter(({ status }) => status !== 0);
  expect(failures.map(({ stderr }) => stderr)).toEqual([]);
});

test("the README's commands print and write what it shows", () => {
  const tools = scratch({ ws: `#!/bin/sh\nexec "${process.execPath}" "${bin}" "$@"\n` });
  chmodSync(join(tools, "ws"), 0o755);
  const cwd = scratch();
  const env = { PATH: `${tools}:${process.env.PATH}`, ...homeEnv(scratch()) };
  const transcript = (line: string) =>
    `${line}\n${spawnSync("sh", ["-c", `exec 2>&1; ${line.slice(2)}`], { cwd, env, encoding: "utf8" }).stdout}`;
  // A README may set commands apart with a blank line.
  const tidy = (text: string) => text.replace(/\n+(?=\$ ws )/g, "\n").trimEnd();

  const blocks = blocksOf("README.md");
  expect(blocks.map(({ language }) => language)).toContain("console");
  for (const { language, title, output, text } of blocks) {
    if (title) writeFiles(cwd, { [title]: text });
    else if (output) expect(text, output).toBe(read(cwd, output));
    else if (language === "console") {
      const commands = text.split("\n").filter((line) => line.startsWith("$ ws "));
      expect(tidy(text)).toBe(tidy(commands.map(transcript).join("")));
    }
  }
});
