import { execFileSync } from "node:child_process";
import { mkdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { againstPeers } from "./against-peers.js";
import { multiply, sample, writeFiles } from "./corpus.js";
import { growth } from "./growth.js";
import { afterNewFile, check, firstPublish, FOUR_TARGETS, published, withoutTable, type Bench } from "./jobs.js";
import { manyEntries } from "./many-entries.js";
import { measure, run, type Job } from "./measure.js";
import type { Row } from "./table.js";
import * as projects from "./projects.js";

const { REPOSITORY, emptyProject, removeOutputs, ws, wsProject } = projects;
const FIVE_TARGETS = "targets: [claude, codex, gemini-cli, opencode, copilot]\nstatus:\n  hook: true\n";
const BARE_NODE = "`node -e 0`";
const START_UP_ROUNDS = 31;

const bareNode = ({ cwd, home }: projects.Project): Job => ({ cwd, home, args: ["-e", "0"] });

function mirrored(bench: Bench): Row[] {
  const [project, withVault] = [emptyProject(bench.scratch), published(bench, bench.corpus, FOUR_TARGETS)];
  writeFiles(join(project.cwd, ".claude"), bench.corpus);
  run(ws(project, ["mirror", "--target", "claude,codex,opencode,copilot", "--share", "all", "--no-links"]));
  run(ws(project, ["publish"], /[1-9]\d* created/));
  return Object.entries({ "`ws check`": (job: Job) => job, "`ws check` with no table": withoutTable }).map(
    ([work, prepared]) => ({
      work: `${work}, the corpus mirrored`,
      ...measure({ figure: prepared(check(project)), against: prepared(check(withVault)) }, 7),
      againstName: "the same from a vault",
    }),
  );
}

function againstBareNode(work: string, job: Job, atMostTimes?: number): Row {
  const { figure, against } = measure({ figure: job, against: bareNode(job) }, START_UP_ROUNDS);
  return {
    work,
    figure,
    against,
    againstName: BARE_NODE,
    target: atMostTimes === undefined ? undefined : { atMostTimes },
  };
}

function hookIn(project: projects.Project): Job {
  // A silent hook could also be one that looked at nothing.
  run(ws(project, ["status"], /[1-9]\d* unchanged/));
  const input = JSON.stringify({ hook_event_name: "SessionStart", source: "startup", cwd: project.cwd });
  return { ...ws(project, ["status", "--hook", "claude"]), input };
}

function hook(bench: Bench): Row[] {
  const small = hookIn(published(bench, sample(bench.corpus, 50), FIVE_TARGETS));
  return [
    againstBareNode("Status hook, 50 notes, five targets", small, 2),
    againstBareNode(
      "Status hook, the corpus, after a source file was added",
      afterNewFile(hookIn(published(bench, bench.corpus, FIVE_TARGETS))),
      3,
    ),
    againstBareNode("Status hook, 50 notes, with no table", withoutTable(small)),
  ];
}

function hookBesideBuild(bench: Bench): Row[] {
  const notes = sample(bench.corpus, 50);
  const project = wsProject(bench.scratch, notes, FIVE_TARGETS);
  const built = Array.from({ length: 200_000 }, (_, index): [string, string] => [
    `build/${Math.floor(index / 1000)}/${Math.floor(index / 20) % 50}/${index}.o`,
    "",
  ]);
  writeFiles(project.cwd, [[".gitignore", "/build\n"], ...built]);
  run(ws(project, ["publish"]));
  const figures = measure({ figure: hookIn(project), against: hookIn(published(bench, notes, FIVE_TARGETS)) }, 21);
  return [
    {
      work: "Status hook beside 200,000 git-ignored files",
      ...figures,
      againstName: "the same without them",
      target: { atMostTimes: 1.3 },
    },
  ];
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
    // Node's own ES module loader takes longer than all of the sentinel.
    const isMeasured = ([extension]: string[]): boolean => name !== "sentinel" || extension !== "mjs";
    return Object.entries(programs)
      .filter(isMeasured)
      .map(([extension, code]) => {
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
  return Object.entries({
    "First publish": firstPublish,
    "`ws check` with no table": (project: projects.Project) => withoutTable(check(project)),
  }).map(([work, jobIn]) => ({
    work: `${work}, ten times the corpus`,
    ...measure({ figure: jobIn(tenfold), against: jobIn(once) }, 3),
    againstName: "the corpus",
    target: { atMostTimes: 11 },
    underMiB: 300,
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
  const walk = `console.log(fs.readdirSync("packages", { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile()).length)`;
  const figures = measure(
    {
      figure: ws(project, ["roots", "list"], /p99\/src\/m0\/AGENTS\.md/),
      against: { ...project, args: ["-e", walk], expect: /^100000$/m },
    },
    9,
  );
  const work = "`ws roots list` among 100,000 files";
  return [{ work, ...figures, againstName: "a bare listing" }];
}

/** By the name that selects it on the command line. */
export const CASES: Record<string, (bench: Bench) => Row[]> = {
  peers: againstPeers,
  mirror: mirrored,
  growth,
  hook,
  ignored: hookBesideBuild,
  entries: manyEntries,
  guard,
  add,
  version,
  imports,
  scale,
  scan,
};
