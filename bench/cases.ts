import { execFileSync } from "node:child_process";
import { appendFileSync, mkdirSync, readdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { multiply, sample, writeFiles, type Corpus } from "./corpus.js";
import { measure, run, type Figure, type Job } from "./measure.js";
import * as projects from "./projects.js";
import type { Row } from "./table.js";

export interface Bench {
  scratch: string;
  corpus: Corpus;
}

const { REPOSITORY, emptyProject, removeOutputs, ws, wsProject } = projects;
const FOUR_TARGETS = "targets: [claude, codex, opencode, copilot]\n";
const FIVE_TARGETS = "targets: [claude, codex, gemini-cli, opencode, copilot]\nstatus:\n  hook: true\n";
const GENERATE = ["generate", "--targets", "claudecode,codexcli,opencode,copilot"];
const BARE_NODE = "`node -e 0`";
const START_UP_ROUNDS = 61;

const bareNode = ({ cwd, home }: projects.Project): Job => ({ cwd, home, args: ["-e", "0"] });
const check = (project: projects.Project): Job => ws(project, ["check"], /^Up to date/m);
const firstPublish = (project: projects.Project): Job => ({
  ...ws(project, ["publish"], /[1-9]\d* created, 0 updated/),
  prepare: () => removeOutputs(project),
});

function published({ scratch }: Bench, corpus: Corpus, config: string): projects.Project {
  const project = wsProject(scratch, corpus, config);
  run(ws(project, ["publish"]));
  return project;
}

/** rulesync is someone else's program, so it runs only where its network can be cut. */
function measureWithPeer<Name extends string>(
  { scratch, corpus }: Bench,
  jobs: Record<Name, Job>,
  peerJob: (project: projects.Project) => Job,
): Record<Name, Figure> & { peer?: Figure } {
  if (!projects.canCutNetwork()) return measure(jobs, 7);
  return measure<Name | "peer">({ ...jobs, peer: peerJob(projects.rulesyncProject(scratch, corpus)) }, 7);
}

function publishFirst(bench: Bench): Row[] {
  const jobs = { first: firstPublish(wsProject(bench.scratch, bench.corpus, FOUR_TARGETS)) };
  const { first, peer } = measureWithPeer(bench, jobs, (project) => ({
    ...projects.rulesync(project, GENERATE, /Written [1-9]/),
    prepare: () => removeOutputs(project),
  }));
  const against = { against: peer, againstName: "`rulesync generate`" };
  return [{ work: "First publish", figure: first, ...against, target: { timesFaster: 4 }, underMiB: 130 }];
}

function nothingToDo(bench: Bench): Row[] {
  const project = published(bench, bench.corpus, FOUR_TARGETS);
  const jobs = { checked: check(project), idle: ws(project, ["publish"], /^Up to date/m) };
  const { checked, idle, peer } = measureWithPeer(bench, jobs, (theirs) => {
    run(projects.rulesync(theirs, GENERATE, /Written [1-9]/));
    return projects.rulesync(theirs, [...GENERATE, "--check"], /up to date/);
  });
  const against = { against: peer, againstName: "`rulesync generate --check`", target: { timesFaster: 8 } };
  return [
    { work: "`ws check`", figure: checked, ...against },
    { work: "Publish with nothing to do", figure: idle, ...against },
  ];
}

function publishEdit(bench: Bench): Row[] {
  const project = published(bench, bench.corpus, FOUR_TARGETS);
  const agents = join(project.cwd, "vault/agents");
  const prepare = (): void => appendFileSync(join(agents, readdirSync(agents)[0] ?? ""), "\nOne more line.\n");
  const { edited, idle } = measure(
    {
      edited: { ...ws(project, ["publish"], /0 created, [1-9] updated/), prepare },
      idle: ws(project, ["publish"], /^Up to date/m),
    },
    21,
  );
  const against = { against: idle, againstName: "nothing to do" };
  return [{ work: "Publish after one edited note", figure: edited, ...against, target: { atMostTimes: 1.3 } }];
}

function againstBareNode(work: string, job: Job, atMostTimes: number): Row {
  const { figure, against } = measure({ figure: job, against: bareNode(job) }, START_UP_ROUNDS);
  return { work, figure, against, againstName: BARE_NODE, target: { atMostTimes } };
}

function hook(bench: Bench): Row[] {
  const project = published(bench, sample(bench.corpus, 50), FIVE_TARGETS);
  // A silent hook could also be one that looked at nothing.
  run(ws(project, ["status"], /[1-9]\d* unchanged/));
  const input = JSON.stringify({ hook_event_name: "SessionStart", source: "startup", cwd: project.cwd });
  const job = { ...ws(project, ["status", "--hook", "claude"]), input };
  return [againstBareNode("`ws status --hook claude`, 50 notes, five targets", job, 2.5)];
}

function guard({ scratch }: Bench): Row[] {
  const project = emptyProject(scratch);
  const rules = "---\nap-deny: [Bash(git push *), Read(./.env)]\n---\n";
  writeFiles(project.cwd, Object.entries({ "ws.yaml": "targets: [codex]\n", "vault/permissions/team.md": rules }));
  run(ws(project, ["publish"]));
  const input = JSON.stringify({
    cwd: project.cwd,
    tool_name: "Bash",
    tool_input: { command: "npm test && cat .env" },
  });
  const job = { ...project, args: [".agents/ws/hook-runner.cjs", "codex"], input, expect: /"deny"/ };
  return [againstBareNode("The hook runner, checking one shell call", job, 1.5)];
}

/** Each side is two processes, which one small Node program starts in turn. */
function add({ scratch, corpus }: Bench): Row[] {
  const config = "targets: [claude, codex]\n";
  const skills = new Map([...corpus].filter(([path]) => path.startsWith("skills/")));
  const source = emptyProject(scratch);
  const marketplace = JSON.stringify({ plugins: [{ name: "all", source: "./all" }] });
  writeFiles(source.cwd, [[".claude-plugin/marketplace.json", marketplace]]);
  writeFiles(join(source.cwd, "all"), corpus);
  const identity = ["-c", "user.name=Bench", "-c", "user.email=bench@example.com"];
  for (const args of [
    ["add", "."],
    ["commit", "-qm", "All"],
  ])
    execFileSync("git", [...identity, ...args], { cwd: source.cwd });
  const url = pathToFileURL(source.cwd).href;

  function inTurn(project: projects.Project, first: string[], prepare: () => void): Job {
    const steps = JSON.stringify([first, [process.execPath, ...ws(project, ["publish"]).args]]);
    const code = `for (const [name, ...args] of ${steps}) child_process.execFileSync(name, args, { stdio: "inherit" })`;
    return { ...project, args: ["-e", code], expect: /^Published 96 notes/m, prepare };
  }
  const [adding, cloning] = [emptyProject(scratch), wsProject(scratch, skills, config)];
  const figures = measure(
    {
      figure: inTurn(adding, [process.execPath, ...ws(adding, ["add", url, "--only", "skills/*"]).args], () => {
        removeOutputs(adding);
        rmSync(join(adding.cwd, "vault"), { recursive: true, force: true });
        writeFileSync(join(adding.cwd, "ws.yaml"), config);
      }),
      against: inTurn(cloning, ["git", "clone", "--quiet", "--depth=1", url, join(cloning.home, "clone")], () =>
        removeOutputs(cloning),
      ),
    },
    7,
  );
  const work = "`ws add` of 96 skills, and a publish to two targets";
  return [{ work, ...figures, againstName: "a shallow clone and that publish", target: { atMostTimes: 2 } }];
}

function version({ scratch }: Bench): Row[] {
  return [againstBareNode("`ws --version`", ws(emptyProject(scratch), ["--version"], /^\d/), 1.5)];
}

function imports({ scratch }: Bench): Row[] {
  const project = emptyProject(scratch);
  mkdirSync(join(project.cwd, "node_modules/@ws"), { recursive: true });
  return Object.entries({ sentinel: 1.15, appdata: 1.5, "prompt-roots": 2 }).flatMap(([name, limit]) => {
    symlinkSync(join(REPOSITORY, "packages", name), join(project.cwd, "node_modules/@ws", name), "junction");
    const programs = { mjs: `import "@ws/${name}"`, cjs: `require("@ws/${name}")` };
    return Object.entries(programs).map(([extension, code]) => {
      writeFileSync(join(project.cwd, `load.${extension}`), code);
      return againstBareNode(`\`${code}\``, { ...project, args: [`load.${extension}`] }, limit);
    });
  });
}

function scale({ scratch, corpus }: Bench): Row[] {
  const [once, tenfold] = [
    wsProject(scratch, corpus, FOUR_TARGETS),
    wsProject(scratch, multiply(corpus, 10), FOUR_TARGETS),
  ];
  return Object.entries({ "First publish": firstPublish, "`ws check`": check }).map(([work, jobIn]) => ({
    work: `${work}, ten times the corpus`,
    ...measure({ figure: jobIn(tenfold), against: jobIn(once) }, 3),
    againstName: "the corpus",
    target: { atMostTimes: 11 },
    underMiB: 400,
  }));
}

function* sourceTree(): Iterable<[string, string]> {
  for (let index = 0; index < 100_000; index++) {
    const folder = `packages/p${Math.floor(index / 1000)}/src/m${Math.floor(index / 20) % 50}`;
    yield [`${folder}/${index % 1000 === 0 ? "AGENTS.md" : `file-${index}.ts`}`, ""];
  }
}

function scan({ scratch }: Bench): Row[] {
  const project = emptyProject(scratch);
  writeFiles(project.cwd, sourceTree());
  const fastGlob = createRequire(join(REPOSITORY, "packages/prompt-roots/package.json")).resolve("fast-glob");
  const walk = `console.log(require(${JSON.stringify(fastGlob)}).sync("**", { dot: true, ignore: [".git"] }).length)`;
  const figures = measure(
    {
      figure: ws(project, ["roots", "list"], /p99\/src\/m0\/AGENTS\.md/),
      against: { ...project, args: ["-e", walk], expect: /^100000$/m },
    },
    9,
  );
  const work = "`ws roots list` among 100,000 files";
  return [{ work, ...figures, againstName: "a fast-glob walk", target: { atMostTimes: 1.5 } }];
}

/** By the name that selects it on the command line. */
export const CASES: Record<string, (bench: Bench) => Row[]> = {
  publish: publishFirst,
  check: nothingToDo,
  edit: publishEdit,
  hook,
  guard,
  add,
  version,
  imports,
  scale,
  scan,
};
