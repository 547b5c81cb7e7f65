#!/usr/bin/env node
import { version } from "../package.json";

// The two calls that must be instant are answered before the flag parser and the libraries load.
const args = process.argv.slice(2);
if (args.length === 1 && args[0] === "--version") {
  process.stdout.on("error", () => {}).write(`${version}\n`);
} else if (args[0] === "status" && args.some((arg) => /^--hook(?:=|$)/.test(arg))) {
  void import("./hook.js").then(({ runHook }) => runHook(args.slice(1)));
} else {
  void import("./main.js").then(({ main }) => main(args));
}
