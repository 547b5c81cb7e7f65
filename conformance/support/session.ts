import { join } from "node:path";
import type { Diagnostic } from "@ws/overrides-render";
import type { Launcher, Site } from "../harnesses/types.js";
import { readFiles, writeFiles, writeLinks, type Files } from "./files.js";
import { pathFor } from "./install.js";
import { runInTerminal, runToEnd, until, type Typing } from "./launch.js";
import { startMock, type ModelRequest } from "./mock.js";
import type { Call } from "./protocols.js";
import { createWorkspace, type Workspace } from "./workspace.js";

/** The person's prompt, by which the mock tells the main conversation from a subagent's. */
export const PROMPT = "MAIN_PROMPT";

/** The value of `PROBE_VALUE`, which is set for the harness and never for ws. */
export const SECRET = "from-the-environment";

/** A harness also warns about a slow disk or a busy processor, which is none of ws's business. */
const ABOUT_FILES =
  /agent|skill|command|hook|mcp|rule|instruction|config|setting|plugin|frontmatter|import|\.(?:md|toml|json|ya?ml)\b/i;

/** One call by the main model. `inner` holds the calls of the subagent that it starts. */
export type Step = Call & { inner?: Call[] };

export interface Scenario {
  label: string;
  /** The project before `ws publish`. */
  files(site: Site): Files;
  /** Symbolic links in it, with what each points to. */
  links?: Files;
  /** The harness gets the project as it is. */
  skipsPublish?: boolean;
  /** The folder that the harness starts in. Default: the project's top. */
  startIn?: string;
  beforePublish?(workspace: Workspace): void;
  afterPublish?(workspace: Workspace): void;
  /** Runs once the harness's own settings are in the home folder. */
  beforeStart?(workspace: Workspace, site: Site): void;
  /** What the model does, in order. */
  steps?(site: Site): Step[];
  /** Default: one prompt. */
  args?(site: Site): string[];
  /** The harness is expected to refuse, so any exit code will do. */
  mayFail?: boolean;
  /** Types a line into an interactive session instead. */
  terminal?: Omit<Typing, "done"> & { done(screen: string, requests: readonly ModelRequest[]): boolean };
}

export interface Session {
  /** What `ws publish` said. */
  diagnostics: Diagnostic[];
  requests: ModelRequest[];
  /** The first and the last request that hold the person's prompt. */
  first: ModelRequest;
  last: ModelRequest;
  /** What the harness printed, or its screen. */
  output: string;
  /** Lines of its output and logs that complain. */
  complaints: string[];
  /** What hooks and tool calls left in the project's `out` folder. */
  out: Files;
}

export function play(
  harness: Pick<Launcher, "finish" | "detachedAgents">,
  steps: Step[],
): (request: ModelRequest) => Promise<Call | undefined> {
  let inner: Call[] | undefined;
  return async (request) => {
    if (!request.text.includes(PROMPT)) {
      const call = inner?.shift();
      if (!call) inner = undefined;
      return call ?? harness.finish?.(request);
    }
    if (request.tools.length === 0) return undefined;
    if (harness.detachedAgents) await until(() => inner === undefined, 60_000);
    const step = steps.shift();
    inner = step?.inner && [...step.inner];
    return step;
  };
}

/** Publishes a project with the built ws, and runs one harness in it against the mock. */
export async function runSession(harness: Launcher, scenario: Scenario): Promise<Session> {
  const workspace = createWorkspace(`${scenario.label}-${harness.target.id}`);
  const { root, project, home } = workspace;
  const steps: Step[] = [];
  const { url, requests, close } = await startMock(play(harness, steps));
  const site = { project, home, url };
  try {
    writeFiles(project, { "out/.keep": "", ...scenario.files(site) });
    writeLinks(project, scenario.links ?? {});
    scenario.beforePublish?.(workspace);
    const diagnostics = scenario.skipsPublish ? [] : workspace.ws("publish");
    scenario.afterPublish?.(workspace);
    steps.push(...(scenario.steps?.(site) ?? []));
    const start = join(project, scenario.startIn ?? ".");
    const env = {
      ...workspace.env,
      ...harness.prepare({ ...site, start }),
      PROBE_VALUE: SECRET,
      PATH: pathFor(harness, workspace.env.PATH),
    };
    const ready = { ...workspace, env, project: start };
    scenario.beforeStart?.(workspace, site);
    diagnostics.push(...workspace.said);
    const { terminal } = scenario;
    const output = terminal
      ? await runInTerminal(harness, ready, { ...terminal, done: (screen) => terminal.done(screen, requests) })
      : await runToEnd(harness, ready, scenario.args?.(site) ?? harness.promptArgs(PROMPT, site), scenario.mayFail);
    const logs = harness.logs.flatMap((folder) => Object.values(readFiles(join(home, folder))));
    const complaints = [output, ...logs]
      .flatMap((text) => text.split("\n"))
      .filter((line) => harness.complaint.test(line) && ABOUT_FILES.test(line) && !harness.noise.test(line));
    const main = (): ModelRequest[] => requests.filter(({ text, tools }) => text.includes(PROMPT) && tools.length > 0);
    const pick = (index: number): ModelRequest => {
      const request = main().at(index);
      if (!request)
        throw new Error(`${harness.target.label} never sent the prompt. It printed:\n${output.slice(-4000)}`);
      return request;
    };
    writeFiles(root, { "session.json": JSON.stringify({ diagnostics, complaints, output }, undefined, 1) });
    return {
      diagnostics,
      requests,
      get first() {
        return pick(0);
      },
      get last() {
        return pick(-1);
      },
      output,
      complaints,
      out: readFiles(join(project, "out")),
    };
  } finally {
    close();
    writeFiles(root, { "requests.json": JSON.stringify(requests, undefined, 1) });
    await workspace.remove();
  }
}

/** A session that several tests look at. The first of them to ask runs it. */
export function sharedSession(harness: Launcher, scenario: Scenario): () => Promise<Session> {
  let session: Promise<Session> | undefined;
  return () => (session ??= runSession(harness, scenario));
}
