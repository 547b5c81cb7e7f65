// Usage: node publish.js NOTES_FOLDER OUTPUT_FOLDER
import { mkdirSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { renderFrontmatter } from "@ws/overrides-render";
import { helpdesk } from "./target.js";

const [notes, output] = process.argv.slice(2);

const results = readdirSync(notes)
  .filter((name) => name.endsWith(".md"))
  .map((path) => renderFrontmatter(readFileSync(join(notes, path), "utf8"), helpdesk, { kind: "skill", path }));

for (const { file, line = 1, severity, code, message } of results.flatMap(({ diagnostics }) => diagnostics)) {
  if (severity !== "info") console.error(`${file}:${line}: ${severity} ${code}: ${message}`);
}
// A withheld note is not meant for this target, or has limits that it cannot enforce. Any other failure is a mistake in a note.
if (results.some(({ ok, withheld }) => !ok && !withheld)) process.exit(1);

for (const { path, text } of results.flatMap((result) => (result.ok ? [result, ...result.sidecars] : []))) {
  const destination = join(output, path);
  mkdirSync(dirname(destination), { recursive: true });
  writeFileSync(destination, text);
  console.log(`Wrote ${destination}\n${text}`);
}
