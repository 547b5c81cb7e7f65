import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Bench } from "./jobs.js";
import { writeFiles } from "./corpus.js";
import { measure, type Job } from "./measure.js";
import { emptyProject, removeOutputs, ws } from "./projects.js";
import type { Row } from "./table.js";

// Claude Code keeps both kinds in JSON, and Codex keeps its servers in TOML.
const CONFIG = "targets: [claude, codex]\n";
const FEW = 100;

const KINDS = [
  { name: "hooks", folder: "hooks", fields: "ap-event: PreToolUse\n", count: 800, atMostTimes: 8 },
  { name: "MCP servers", folder: "mcp", fields: "", count: 500, atMostTimes: 5 },
];

function firstPublish(scratch: string, { folder, fields }: (typeof KINDS)[number], count: number): Job {
  const project = emptyProject(scratch);
  const notes = Array.from({ length: count }, (_, index): [string, string] => [
    `vault/${folder}/entry-${index}.md`,
    `---\n${fields}ap-command: tool-${index}\n---\n`,
  ]);
  writeFiles(project.cwd, notes);
  writeFileSync(join(project.cwd, "ws.yaml"), CONFIG);
  const expect = new RegExp(`^Published ${count} notes`, "m");
  return { ...ws(project, ["publish"], expect), prepare: () => removeOutputs(project) };
}

/** The time must grow no faster than the number of entries in a settings file. */
export function manyEntries({ scratch }: Bench): Row[] {
  return KINDS.map((kind) => ({
    work: `First publish of ${kind.count} ${kind.name}`,
    ...measure({ figure: firstPublish(scratch, kind, kind.count), against: firstPublish(scratch, kind, FEW) }, 5),
    againstName: `${FEW} ${kind.name}`,
    target: { atMostTimes: kind.atMostTimes },
  }));
}
