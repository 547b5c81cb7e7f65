#!/usr/bin/env node
import { version } from "../package.json";

const args = process.argv.slice(2);

// The two calls that must be instant are answered before the flag parser and the libraries load.
async function start(): Promise<void> {
  if (args.length === 1 && args[0] === "--version") {
    process.stdout.on("error", () => {}).write(`${version}\n`);
    return;
  }
  const { loadBundle } = await import("./code-cache.js");
  if (args[0] === "status" && args.some((arg) => /^--hook(?:=|$)/.test(arg))) {
    // An installed hook knows ws from other programs of that name by the text of this path.
    return loadBundle<typeof import("./hook.js")>("./hook.js", { save: true }).runHook(args.slice(1));
  }
  // A check or a dry run writes nothing, not even a cache. Both run the code that a publish has saved.
  const save = args[0] === "publish" && !args.some((arg) => ["--dry-run", "--help", "-h"].includes(arg));
  return loadBundle<typeof import("./main.js")>("./main.js", { save }).main(args);
}

void start();
