// Ten times the input must not take more than ten times as long.
import { writeFiles } from "./corpus.js";
import { check, withoutTable, type Bench } from "./jobs.js";
import { measure, run, type Job } from "./measure.js";
import { emptyProject, ws, type Project } from "./projects.js";
import type { Row } from "./table.js";

type Files = [path: string, text: string][];

const MIRROR = ["mirror", "--target", "claude,codex,gemini-cli,opencode,copilot", "--share", "all", "--no-links"];
const times = <T>(count: number, make: (index: number) => T): T[] =>
  Array.from({ length: count }, (_, index) => make(index));

const mirroring = (project: Project): Job => ws(project, [...MIRROR, "--dry-run"], /each harness gains/);

function checking(project: Project): Job {
  for (const args of [MIRROR, ["publish"]]) run(ws(project, args));
  return withoutTable(check(project));
}

const CASES: [work: string, count: number, files: (count: number) => Files, job: (project: Project) => Job][] = [
  [
    "`ws mirror` of 2,500 skills",
    2500,
    (count) =>
      times(count, (index) => [
        `.claude/skills/s${index}/SKILL.md`,
        `---\nname: s${index}\ndescription: Does it.\n---\nDo it.\n`,
      ]),
    mirroring,
  ],
  [
    "Check of a mirrored list of 10,000 links",
    10_000,
    (count) => [["CLAUDE.md", times(count, (index) => `- [Page](docs/${index}.md)\n`).join("")]],
    checking,
  ],
  [
    "Check with 300 nested `AGENTS.md` files",
    300,
    (count) => times(count, (index) => [`packages/p${index}/AGENTS.md`, `The rules of ${index}.\n`]),
    checking,
  ],
];

export function growth({ scratch }: Bench): Row[] {
  return CASES.map(([work, count, files, jobIn]) => {
    function jobWith(size: number): Job {
      const project = emptyProject(scratch);
      writeFiles(project.cwd, files(size));
      return jobIn(project);
    }
    const figures = measure({ figure: jobWith(count), against: jobWith(count / 10) }, 3);
    return { work, ...figures, againstName: "a tenth of them", target: { atMostTimes: 10 } };
  });
}
