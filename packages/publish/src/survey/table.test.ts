import { appendFileSync, chmodSync, cpSync, renameSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { acceptChanges } from "@ws/prompt-roots";
import { expect, test } from "vitest";
import { commitAll, gitRepo } from "../../../../test-support/git.js";
import { LINKED_NOTES } from "../../../../test-support/linked-notes.js";
import { git, writeFiles } from "../../../../test-support/scratch.js";
import { checkWorkspace, loadWorkspace, publish } from "../index.js";
import { checkStatus } from "../internal.js";
import fc from "fast-check";

const PATHS = [
  ...Object.keys(LINKED_NOTES),
  "AGENTS.md",
  "CLAUDE.md",
  ".claude/settings.json",
  ".claude/skills/s/more.md",
  ".codex/skills/s",
  ".ws/published.json",
  "src/AGENTS.md",
  "vault/rules/new.md",
  "vault/skills/s",
  "docs",
  "CLAUDE.local.md",
  "opencode.json",
  ".claude/agents",
  ".claude/agents/a.md",
  ".agents/skills/s/SKILL.md",
  "src/.claude/rules/x.md",
  "vault/.gitignore",
];
const SETTINGS = [
  "layout: shared",
  "links: true",
  "status: { hook: true }",
  'mirror: ["src/AGENTS.md"]',
  "roots: { include: [src] }",
  "acknowledge: [{ code: withheld }]",
];
const CHANGES = {
  append: (root, a) => appendFileSync(join(root, a), "# More.\n"),
  create: (root, a) => writeFiles(root, { [a]: "New.\n" }),
  close: (root, a) => chmodSync(join(root, a), 0o700),
  track: (root, a) => git(root, "add", "-f", a),
  remove: (root, a) => rmSync(join(root, a), { recursive: true }),
  rename: (root, a, b) => renameSync(join(root, a), join(root, b)),
  copy: (root, a, b) => cpSync(join(root, a), join(root, b), { recursive: true }),
  link(root, a, b) {
    rmSync(join(root, a), { force: true });
    symlinkSync(join(root, b), join(root, a));
  },
  mode: (root, a) => chmodSync(join(root, a), 0o755),
  ignore: (root, a) => appendFileSync(join(root, ".gitignore"), `/${a}\n`),
  exclude(root, a) {
    appendFileSync(join(root, ".git/info/exclude"), `/${a}\n`);
    git(root, "rm", "-rq", "--cached", a);
  },
  settings: (root, _a, _b, line) => writeFileSync(join(root, "ws.yaml"), `${LINKED_NOTES["ws.yaml"]}${line}\n`),
};
const step = fc.tuple(
  fc.constantFrom(...Object.keys(CHANGES)),
  fc.constantFrom(...PATHS),
  fc.constantFrom(...PATHS),
  fc.constantFrom(...SETTINGS),
);

const asData = (result) => JSON.parse(JSON.stringify(result));

/** What a check finds, and whether it had to plan. A stamp counts only once its tick of the clock is over. */
async function check(root, build?) {
  await setTimeout(25);
  let hasPlanned = false;
  try {
    const result = checkWorkspace(loadWorkspace(root), { build, onProgress: () => (hasPlanned = true) });
    return { result: asData(result), hasPlanned };
  } catch (error) {
    return { result: { thrown: error.code ?? error }, hasPlanned: true };
  }
}

function mend(root) {
  try {
    acceptChanges(root);
    if (publish(loadWorkspace(root), { build: "test" }).ok) return;
  } catch (error) {
    if (!error.code) throw error;
  }
  writeFiles(root, { ".git/info/exclude": "" });
  git(root, "checkout", "-f", "HEAD", "--", ".");
  git(root, "clean", "-fdxq");
  acceptChanges(root);
  publish(loadWorkspace(root), { force: true });
}

const first = Number(process.env.WS_SEED ?? 1);
const seeds = Array.from({ length: Number(process.env.WS_RUNS ?? 4) }, (_, index) => first + index);

test.skipIf(process.platform === "win32").each(seeds)(
  "after random changes, a check and a status say the same with the table as without it (seed %i)",
  async (seed) => {
    const root = gitRepo(LINKED_NOTES);
    publish(loadWorkspace(root));
    commitAll(root);
    let recalls = 0;
    async function compare(when) {
      const [kept, fresh] = [await check(root, "test"), await check(root)];
      expect(kept.result, when).toEqual(fresh.result);
      recalls += Number(!kept.hasPlanned);
      if (!fresh.result.outputs) return;
      const { results } = await checkStatus(loadWorkspace(root), {
        env: process.env,
        home: process.env.HOME,
        build: "test",
      });
      const fails = [...fresh.result.outputs.diagnostics, ...fresh.result.outputs.faults].some(
        ({ severity }) => severity === "error",
      );
      expect(results.find(({ id }) => id === "published-outputs").status, when).toBe(fails ? "warn" : "ok");
    }
    for (const [name, ...args] of fc.sample(fc.noBias(step), { seed, numRuns: 12 })) {
      await check(root, "test");
      try {
        CHANGES[name](root, ...args);
      } catch {
        // Not every change fits every path.
      }
      await compare(`after ${name} ${args}`);
      mend(root);
    }
    writeFiles(root, { "unrelated.ts": "" });
    await check(root, "test");
    await compare("at the end");
    expect(recalls).toBeGreaterThan(0);
  },
);
