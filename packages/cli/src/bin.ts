#!/usr/bin/env node
import { version } from "../package.json";

const args = process.argv.slice(2);

// The calls that must be instant are answered before the flag parser and the libraries load.
async function start(): Promise<void> {
  if (args.length === 1 && args[0] === "--version") {
    process.stdout.on("error", () => {}).write(`${version}\n`);
    return;
  }
  if (args[0] === "status" && args.some((arg) => /^--hook(?:=|$)/.test(arg))) {
    // An installed hook knows ws from other programs of that name by the text of this path.
    return (await import("./hook.js")).runHook(args.slice(1), async () => (await import("./main.js")).loadPlanner());
  }

  return (await import("./main.js")).main(args);
}

void start();
