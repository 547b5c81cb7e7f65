// The everyday runs, in turn with rulesync and with the build that `WS_BIN` names.
import { appendFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { FOUR_TARGETS, afterNewFile, check, firstPublish, published, withoutTable, type Bench } from "./jobs.js";
import { measure, run, type Job } from "./measure.js";
import { canCutNetwork, removeOutputs, rulesync, rulesyncProject, ws, type Project } from "./projects.js";
import type { Row } from "./table.js";

const ROUNDS = 5;

const generate = (project: Project): Job =>
  rulesync(project, ["generate", "--targets", "claudecode,codexcli,opencode,copilot"], /Written [1-9]/);
const generateCheck = (project: Project): Job => ({
  ...generate(project),
  args: [...generate(project).args, "--check"],
  expect: /up to date/,
});

function afterEditIn(folder: string, job: Job): Job {
  const path = join(job.cwd, folder);
  return { ...job, prepare: () => appendFileSync(join(path, readdirSync(path)[0] ?? ""), "\nOne more line.\n") };
}

interface Work {
  work: string;
  ours: (project: Project) => Job;
  theirs: (project: Project) => Job;
  /** The target, against the other build. */
  timesFaster: number;
}

const WORK: Work[] = [
  {
    work: "First publish",
    ours: firstPublish,
    theirs: (project) => ({ ...generate(project), prepare: () => removeOutputs(project) }),
    timesFaster: 1.5,
  },
  {
    work: "Check with no table, as in CI",
    ours: (project) => withoutTable(check(project)),
    theirs: generateCheck,
    timesFaster: 1.6,
  },
  {
    work: "Check after a source file was added",
    ours: (project) => afterNewFile(check(project)),
    theirs: generateCheck,
    timesFaster: 2.6,
  },
  {
    work: "Publish after one edited note",
    ours: (project) => afterEditIn("vault/agents", ws(project, ["publish"], /0 created, [1-9] updated/)),
    theirs: (project) => afterEditIn(".rulesync/subagents", generate(project)),
    timesFaster: 3,
  },
];

export function againstPeers(bench: Bench): Row[] {
  const { WS_BIN } = process.env;
  const own = published(bench, bench.corpus, FOUR_TARGETS);
  const other = WS_BIN === undefined ? undefined : published(bench, bench.corpus, FOUR_TARGETS, WS_BIN);
  // rulesync is someone else's program, so it runs only where its network can be cut.
  const peer = canCutNetwork() ? rulesyncProject(bench.scratch, bench.corpus) : undefined;
  if (peer) run(generate(peer));
  return WORK.flatMap(({ work, ours, theirs, timesFaster }) => {
    const jobs = { own: ours(own), ...(other && { other: ours(other) }), ...(peer && { peer: theirs(peer) }) };
    const figures = measure<string>(jobs, ROUNDS);
    const figure = figures.own as Row["figure"];
    return [
      { work, figure, against: figures.peer, againstName: "rulesync" },
      ...(other ? [{ work, figure, against: figures.other, againstName: "`WS_BIN`", target: { timesFaster } }] : []),
    ];
  });
}
