import { randomUUID } from "node:crypto";
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Corpus } from "./corpus.js";
import { run, type Job } from "./measure.js";
import { removeOutputs, ws, wsProject, type Project } from "./projects.js";

export interface Bench {
  scratch: string;
  corpus: Corpus;
}

export const FOUR_TARGETS = "targets: [claude, codex, opencode, copilot]\n";

/** Of the state folder, only the seals stay, whichever build has filled it. */
export function withoutTable(job: Job): Job {
  const remove = (name: string): void =>
    rmSync(join(job.home, ".local/state/ws", name), { recursive: true, force: true });
  return { ...job, prepare: () => ["stamps", "answers"].forEach(remove) };
}

export function afterNewFile(job: Job): Job {
  return { ...job, prepare: () => writeFileSync(join(job.cwd, `${randomUUID()}.ts`), "") };
}

export const check = (project: Project): Job => ws(project, ["check"], /^Up to date/m);

export function firstPublish(project: Project): Job {
  return { ...ws(project, ["publish"], /[1-9]\d* created, 0 updated/), prepare: () => removeOutputs(project) };
}

export function published({ scratch }: Bench, corpus: Corpus, config: string, bin?: string): Project {
  const project = wsProject(scratch, corpus, config, bin);
  run(ws(project, ["publish"]));
  return project;
}
