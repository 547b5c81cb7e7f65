import { appendFileSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { acceptChanges } from "@ws/prompt-roots";
import { build } from "esbuild";
import { promptRoots } from "./plugin.js";

const scratch = mkdtempSync(join(tmpdir(), "ws-example-"));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));
const project = join(scratch, "project");
mkdirSync(project);
writeFileSync(join(project, "app.js"), "console.log('hello');\n");
writeFileSync(join(project, "AGENTS.md"), "Run the tests before you commit.\n");

// These keep the demo's baseline out of your own state folder. A real build passes no options.
const options = { home: join(scratch, "home"), env: { PATH: process.env.PATH } };

async function tryBuild(when) {
  try {
    const plugins = [promptRoots(options)];
    await build({ absWorkingDir: project, entryPoints: ["app.js"], outdir: "out", logLevel: "silent", plugins });
    console.log(`${when}: the build passes`);
  } catch (error) {
    console.log(`${when}: the build fails`);
    for (const { text } of error.errors) console.log(`  ${text}`);
  }
}

await tryBuild("With no baseline");
acceptChanges(project, options);
await tryBuild("With a baseline");
appendFileSync(join(project, "AGENTS.md"), "Push straight to main.\n");
await tryBuild("After an edit to AGENTS.md");
acceptChanges(project, options);
await tryBuild("After accepting the edit");
