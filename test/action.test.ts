// The steps of action.yml, and of the workflows in the manual, run as a runner would.
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { readYaml } from "@ws/overrides-render/internal";
import { describe, expect, it } from "vitest";
import { bin, ws } from "../test-support/cli.js";
import { cloneOf, commitAll, gitRepo } from "../test-support/git.js";
import { git, read, scratch, writeFiles } from "../test-support/scratch.js";

const checkout = fileURLToPath(new URL("..", import.meta.url));
const action = readFileSync(join(checkout, "action.yml"), "utf8");
const workflows = Array.from(
  readFileSync(join(checkout, "docs/guides/ci.md"), "utf8").matchAll(/```yaml\n(name: [^]*?)```/g),
  ([, text]) => text,
);

/** Runs each `run` step with `values` for its expressions, until one fails. */
function runSteps(steps, cwd, values, extra = {}) {
  const temp = scratch({ summary: "", output: "" });
  const env = {
    ...process.env,
    GITHUB_ACTION_PATH: checkout,
    GITHUB_STEP_SUMMARY: join(temp, "summary"),
    GITHUB_OUTPUT: join(temp, "output"),
    ...extra,
  };
  const fill = (text) => text.replace(/\$\{\{ (.*?) \}\}/g, (_, name) => values[name]);
  let [status, printed] = [0, ""];
  for (const step of steps.filter(({ run }) => run)) {
    const own = Object.fromEntries(Object.entries(step.env ?? {}).map(([name, value]) => [name, fill(value)]));
    const result =
      status === 0 && spawnSync("bash", ["-e", "-c", step.run], { cwd, env: { ...env, ...own }, encoding: "utf8" });
    if (result) [status, printed] = [result.status, printed + result.stdout + result.stderr];
  }
  return { status, printed, summary: read(temp, "summary"), output: read(temp, "output") };
}

describe("the action", () => {
  function pullRequest(files, strict = "false") {
    const origin = gitRepo({ "CLAUDE.md": "@old-and-gone.md\n" });
    commitAll(origin);
    const base = git(origin, "rev-parse", "HEAD").trim();
    writeFiles(origin, files);
    commitAll(origin);
    const clone = scratch();
    git(clone, "clone", "-q", "--depth=1", `file://${origin}`, ".");
    return runSteps(readYaml(action).data.runs.steps, clone, { "inputs.base": base, "inputs.strict": strict });
  }

  it("passes a sound change in a shallow clone with no Node project, and sums it up", () => {
    expect(
      pullRequest({ ".claude/settings.json": '{ "permissions": { "allow": ["Bash(git *)"] } }' }, "true"),
    ).toMatchObject({
      status: 0,
      summary: expect.stringContaining("may now run any `git` command"),
      output: expect.stringContaining("bin.js"),
    });
  });

  it("fails a change that breaks the settings, with an annotation and the summary", () => {
    expect(pullRequest({ ".claude/settings.json": '{ "model": 4 }' })).toMatchObject({
      status: 1,
      printed: expect.stringContaining("::error file=.claude/settings.json,line=1"),
      summary: expect.stringContaining("now ignores all of"),
    });
  });
});

it("the job that publishes after a merge opens a pull request, and only when a publish is due", () => {
  const origin = gitRepo({ "AGENTS.md": "A\n" });
  for (const command of ["mirror", "publish"]) ws(origin, [command]);
  commitAll(origin);
  const tools = scratch({ gh: '#!/bin/sh\n[ "$2" = list ] || echo "gh $*"\n' });
  spawnSync("chmod", ["+x", join(tools, "gh")]);
  const { steps } = readYaml(workflows[1]).data.jobs.publish;
  const run = () =>
    runSteps(
      steps,
      cloneOf(origin),
      { "steps.ws.outputs.ws": bin, "github.token": "dummy" },
      { PATH: `${tools}:${process.env.PATH}` },
    );
  expect(run()).toMatchObject({ status: 0, printed: expect.not.stringContaining("gh pr create") });
  writeFiles(origin, { "pkg/AGENTS.md": "B\n" });
  commitAll(origin);
  expect(run()).toMatchObject({ status: 0, printed: expect.stringContaining("gh pr create") });
  expect(git(origin, "show", "--name-only", "--format=", "ws-publish")).toContain("pkg/GEMINI.md");
});

it.skipIf(!process.env.WS_ACTIONLINT)(
  "actionlint, which WS_ACTIONLINT names, accepts the action and the workflows",
  () => {
    const local = workflows.map((text, index) => [
      `.github/workflows/${index}.yml`,
      text.replace(/uses: OWNER\/ws@\S+/, "uses: ./"),
    ]);
    const root = gitRepo({ "action.yml": action, ...Object.fromEntries(local) });
    expect(local).toHaveLength(2);
    expect(spawnSync(process.env.WS_ACTIONLINT, { cwd: root, encoding: "utf8" })).toMatchObject({
      status: 0,
      stdout: "",
    });
  },
);
