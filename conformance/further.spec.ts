// The harnesses beyond the default five, with all sixteen targets on: in a project, and in the usual and a moved home folder.
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import type { Load } from "@ws/harnesses";
import { findLoads } from "@ws/loads";
import { KINDS, TARGETS, describeKind, type Kind } from "@ws/overrides-render";
import { HOOK_HARNESSES, isHookHarness } from "@ws/status-checks";
import { describe, expect, test } from "vitest";
import { FURTHER_HARNESSES } from "./harnesses/index.js";
import type { Launcher, Site } from "./harnesses/types.js";
import { countOf, type Files } from "./support/files.js";
import { ALL_TARGETS, PROJECT, allowedSteps, notesFor, refusedSteps } from "./support/further.js";
import { below, inHomeFolder } from "./support/home.js";
import { isLatest } from "./support/install.js";
import { MARKER, PACKAGE, randomLayout } from "./support/layouts.js";
import { PROMPT, SECRET, runSession, sharedSession, type Scenario, type Session } from "./support/session.js";

const PLACES = ["a project", "the home folder", "a moved home folder"] as const;
type Place = (typeof PLACES)[number];

function published(harness: Launcher, place: Place): Scenario {
  const layout = place === "a project" ? "shared" : "separate";
  const workspace = (site: Site): Files => ({
    "ws.yaml": `targets: [${ALL_TARGETS.join()}]\nlayout: ${layout}\n`,
    ...below("vault", notesFor(harness, site)),
  });
  if (place === "a project") return { label: "further", files: (site) => ({ ...PROJECT, ...workspace(site) }) };
  // Outputs for the others would lie where this one looks in its usual folder only.
  const alone = (site: Site): Files => ({
    ...workspace(site),
    "ws.yaml": `targets: [${harness.target.id}, claude, opencode]\n`,
  });
  return { label: "further-user", files: () => PROJECT, ...inHomeFolder(harness, place !== "the home folder", alone) };
}

/** The sessions that one harness's tests look at, in one place. */
interface Runs {
  harness: Launcher;
  place: Place;
  allowed: () => Promise<Session>;
  /** One session, or one for each call where a refusal ends the task. */
  refused: () => Promise<Session[]>;
}

function runsFor(harness: Launcher, place: Place): Runs {
  const scenario = published(harness, place);
  const here = (site: Site): Site & { isUsers: boolean } => ({ ...site, isUsers: place !== "a project" });
  const rest = (site: Site) => (harness.endsAtRefusal ? [] : refusedSteps(harness, here(site)));
  const allowed = sharedSession(harness, {
    ...scenario,
    steps: (site) => [...allowedSteps(harness, here(site)), ...rest(site)],
  });
  const single = refusedSteps(harness, here({ project: "", home: "", url: "" })).map((_, index) =>
    sharedSession(harness, {
      ...scenario,
      mayFail: true,
      steps: (site) => refusedSteps(harness, here(site)).slice(index, index + 1),
    }),
  );
  async function refused(): Promise<Session[]> {
    const sessions: Session[] = [];
    for (const session of harness.endsAtRefusal ? single : [allowed]) sessions.push(await session());
    return sessions;
  }
  return { harness, place, allowed, refused };
}

function isWarned({ diagnostics }: Session, { target }: Launcher, name: string): boolean {
  return diagnostics.some(
    ({ file, target: id, severity }) => file === `vault/${name}.md` && id === target.id && severity === "warning",
  );
}

const subagent = ({ requests }: Session, name: string) =>
  requests.find(({ text }) => text.includes(`${name}_BODY`) && !text.includes(PROMPT));
const made = (sessions: Session[], pattern: RegExp): string[] =>
  sessions.flatMap(({ out }) => Object.keys(out).filter((name) => pattern.test(name)));
const sent = (sessions: Session[]): string =>
  sessions.flatMap(({ requests }) => requests.map(({ text }) => text)).join();

/** The tests of each kind. A cell of the matrix is `verified` exactly when these run for it. */
const PROOFS: Record<Kind, (runs: Runs) => void> = {
  skill({ allowed }) {
    test.concurrent("is offered once, and its text arrives", async () => {
      const { first, last } = await allowed();
      // Cline shows the model the names alone.
      expect([
        countOf(first.text, "PLAIN_SKILL") || first.text.match(/\bplain(?=[,.])/g)?.length,
        last.text.includes("SKILL_BODY"),
      ]).toEqual([1, true]);
    });

    test.concurrent("a manual one is not offered to the model", async () => {
      expect((await allowed()).first.text).not.toContain("MANUAL_SKILL");
    });
  },

  command({ harness, place }) {
    test.concurrent("gets its arguments", { skip: place === "a moved home folder" }, async () => {
      const { commandArgs } = harness;
      const hasBody = ({ text }: { text: string }): boolean => text.includes("COMMAND_BODY");
      const { requests } = await runSession(harness, {
        ...published(harness, place),
        ...(commandArgs
          ? { args: (site) => commandArgs.call(harness, "greet", "first second", site) }
          : {
              terminal: { line: harness.typeCommand("greet", "first second"), done: (_, seen) => seen.some(hasBody) },
            }),
      });
      expect(requests.findLast(hasBody)?.text).toMatch(
        /COMMAND_BODY <(?:first second>|\(the arguments in[^]*first second)/,
      );
    });
  },

  agent({ harness, allowed }) {
    test.concurrent("is offered once, and starts with its text", async () => {
      const session = await allowed();
      expect([countOf(session.first.text, "HELPER_AGENT"), subagent(session, "HELPER") !== undefined]).toEqual([
        1,
        true,
      ]);
    });

    test.concurrent("a limited one has only its tools, or ws has warned", async () => {
      const session = await allowed();
      for (const [name, count] of [
        ["READER", 1],
        ["SKILLED", 2],
        ["TOOLLESS", 0],
      ] as const) {
        const { tools } = subagent(session, name) ?? {};
        if (isWarned(session, harness, `agents/${name.toLowerCase()}`)) continue;
        expect([tools?.length, tools?.includes(harness.toolNames.read ?? "")], name).toEqual([count, count > 0]);
      }
    });
  },

  rule({ harness, place, allowed }) {
    test.concurrent("each arrives once, and another harness's only with a warning", async () => {
      const session = await allowed();
      const counts = ["ALWAYS_RULE", "OWN_RULE", "OTHERS_RULE"].map((word) => countOf(session.first.text, word));
      expect(counts.slice(0, 2)).toEqual([1, 1]);
      expect(counts[2]).toBeLessThanOrEqual(Number(isWarned(session, harness, "rules/others")));
    });

    test.concurrent("a scoped one waits for a matching file, or states its condition", async () => {
      const { first, last } = await allowed();
      const isNative = describeKind(harness.target, "rule")?.keys.some(({ key }) => key === "paths");
      if (isNative) expect([first, last].map(({ text }) => countOf(text, "SCOPED_RULE"))).toEqual([0, 1]);
      else
        expect(["files matching `src/**/*.ts`", "SCOPED_RULE"].map((text) => countOf(first.text, text))).toEqual([
          1,
          Number(place !== "a project"),
        ]);
    });
  },

  hook({ allowed, refused }) {
    test.concurrent("each runs once for its event", async () => {
      const { out } = await allowed();
      const runs = (label: string, holding = ""): number =>
        Object.entries(out).filter(([name, input]) => name.startsWith(`${label}.`) && input.includes(holding)).length;
      // Some harnesses count a subagent's start and end as a session's.
      expect([runs("start") > 0, runs("stop") > 0, runs("after", "out/FREE")]).toEqual([true, true, 1]);
    });

    test.concurrent("a script for Claude Code sees that harness's names and keys", async () => {
      const inputs = ((await allowed()).out.seen ?? "")
        .trim()
        .split("\n")
        .map((line) => JSON.parse(line) as object);
      const file_path = expect.stringMatching(/^\/.*\/out\/file$/) as string;
      expect(inputs.slice(0, 3)).toMatchObject([
        { tool_name: "Bash", tool_input: { command: "touch out/FREE" } },
        { tool_name: "Write", tool_input: { file_path, content: "one" } },
        { tool_name: "Edit", tool_input: { file_path, old_string: "one", new_string: "two" } },
      ]);
    });

    test.concurrent("its exit code 2 and its deny stop the tool", async () => {
      expect([made([await allowed()], /FREE/), made(await refused(), /BY_/)]).toEqual([["FREE"], []]);
    });
  },

  mcp({ harness, allowed }) {
    test.concurrent("a program starts and gets its variable", async () => {
      expect((await allowed()).last.text).toContain(`SECRET_IS ${SECRET}.`);
    });

    test.concurrent("a remote server gets its header, or ws has warned", async () => {
      const session = await allowed();
      const answers = ["plain", SECRET].map((value) => session.last.text.includes(`SECRET_IS remote ${value}.`));
      expect(answers).toEqual(["remote", "keyed"].map((name) => !isWarned(session, harness, `mcp/${name}`)));
    });
  },

  permission({ refused }) {
    test.concurrent("a deny holds for the shell, files and sites, and an ask runs nothing", async () => {
      const sessions = await refused();
      expect([made(sessions, /DENIED|ASKED|WRITTEN/), /THE_SECRET|THE_PAGE/.exec(sent(sessions))?.[0]]).toEqual([
        [],
        undefined,
      ]);
    });

    test.concurrent("a deny of a server's tool holds, or the server is withheld", async () => {
      expect(sent(await refused())).not.toContain("BARRED_ANSWER");
    });
  },
};

const proved = new Set<string>();
const [firstSeed = 1, lastSeed = firstSeed] = (process.env.WS_LAYOUTS ?? "1").split("-").map(Number);
const starts = Array.from({ length: lastSeed - firstSeed + 1 }, (_, index) =>
  [".", PACKAGE].map((at) => [firstSeed + index, at] as const),
).flat();

describe.concurrent.each(FURTHER_HARNESSES.map((harness) => [harness.target.id, harness] as const))(
  "%s",
  (id, harness) => {
    const { kinds, userOnlyKinds } = harness.target;

    for (const place of PLACES) {
      const runs = runsFor(harness, place);
      const isProvable = (kind: Kind): boolean =>
        Boolean(kinds[kind] ?? (place !== "a project" && userOnlyKinds?.[kind])) &&
        (kind !== "agent" || harness.calls.agent !== undefined);
      test(`complains about no file in ${place}`, async () => {
        expect((await runs.allowed()).complaints).toEqual([]);
      });
      for (const kind of KINDS.filter(isProvable)) {
        if (place === "a project") proved.add(`${id} ${kind}`);
        describe(`${kind} in ${place}`, () => PROOFS[kind](runs));
      }
    }

    test("is the version that the matrix names", { skip: isLatest() }, async () => {
      const { output } = await runSession(harness, { label: "version", files: () => ({}), args: () => ["--version"] });
      expect(/\d+\.\d+\.\d+/.exec(output)?.[0]).toBe(harness.target.version);
    });

    test.for(starts)(
      "loads the instructions and skills that the model says of layout %i, started in %s",
      async ([seed, at]) => {
        const layout = randomLayout(seed, harness.target);
        let loads: Load[] = [];
        const { first } = await runSession(harness, {
          label: `layout-${seed}`,
          files: () => layout.files,
          links: layout.links,
          skipsPublish: true,
          startIn: at,
          beforeStart: ({ project }) => void (loads = findLoads(project, { at, only: [id] }).loads),
        });
        const holders = new Map(Object.entries(layout.files).map(([path, text]) => [text.match(MARKER)?.[0], path]));
        const isShown = ({ kind, startBytes }: Load): boolean =>
          startBytes > 0 && !(kind === "skill" && id === "cline");
        expect((first.text.match(MARKER) ?? []).map((marker) => holders.get(marker)).sort()).toEqual(
          loads
            .filter(isShown)
            .map(({ path }) => path)
            .sort(),
        );
      },
    );

    const answers = isHookHarness(id) && HOOK_HARNESSES[id].output !== "none";
    test.for(["the project", "both places"])(
      "the status hook in %s tells the model once",
      { skip: !answers },
      async (where) => {
        const { first } = await runSession(harness, {
          label: "status",
          files: () => ({
            "ws.yaml": `targets: [${id}]\nstatus: { hook: true }\n`,
            "vault/rules/a.md": "A rule.\n",
            "docs/adr/0001-first.md": "# First\n",
          }),
          beforeStart: ({ ws }) => void (where === "both places" && ws("status", "install", "--target", id)),
        });
        expect(countOf(first.text, "docs/adr")).toBe(1);
      },
    );

    const tampered: Scenario = {
      label: "banner",
      files: () => ({ "ws.yaml": `targets: [${id}]\nstatus: { hook: true }\n`, "vault/rules/a.md": "A rule.\n" }),
      afterPublish: ({ project }) => appendFileSync(join(project, "AGENTS.md"), "\nA line that nobody reviewed.\n"),
    };
    const isRelayed = answers && HOOK_HARNESSES[id].hidesMessage === true;

    test(
      "a changed prompt root is announced on the person's screen",
      { skip: !answers || isRelayed || !harness.terminal },
      async () => {
        const { output } = await runSession(harness, {
          ...tampered,
          // A harness may send the prompt before it has drawn the notice, so the wait is for the notice's last line.
          terminal: { line: PROMPT, done: (screen) => screen.includes("ws roots") },
        });
        expect(output).toMatch(/agents obey has changed[^]{0,400}AGENTS\.md/);
      },
    );

    test.runIf(isRelayed)(
      "the model is asked to tell of a changed prompt root, since the screen does not",
      async () => {
        const { first, output } = await runSession(harness, {
          ...tampered,
          terminal: {
            line: PROMPT,
            // Once the model's answer is drawn, so is all that came before it.
            done: (screen, seen) => /\bok$/m.test(screen) && seen.some(({ tools }) => tools.length > 0),
          },
        });
        expect(countOf(first.text, "Tell the user that `ws status` reports")).toBe(1);
        expect(output).not.toContain("agents obey");
      },
    );
  },
);

test("the matrix calls a further harness's cell verified exactly when this file tests it", () => {
  const verified = TARGETS.filter(({ isOptIn }) => isOptIn).flatMap((target) =>
    KINDS.filter((kind) => describeKind(target, kind)?.evidence === "verified").map((kind) => `${target.id} ${kind}`),
  );
  expect(verified.sort()).toEqual([...proved].sort());
});
