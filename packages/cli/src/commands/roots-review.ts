import { createInterface } from "node:readline";
import { acceptChanges, diffRoots, explainChanges, restoreRoots, type Review } from "@ws/prompt-roots";
import { noBaseline, reviewOptions, reviewRoots } from "@ws/publish/internal";
import { absoluteOf, errorCode, escapeText, realPathOrNothing, unique } from "@ws/repo";
import type { Workspace } from "@ws/workspace";
import { UsageError, type Context, type Outcome } from "../command.js";
import { loadProject } from "../project.js";
import { formatDiff } from "./roots.js";

const CHOICES = ["accept", "restore", "skip", "quit"] as const;
type Choice = (typeof CHOICES)[number];

async function ask({ stdout }: Context, lines: AsyncIterator<string, undefined>): Promise<Choice> {
  for (;;) {
    stdout.write("[a]ccept, [r]estore, [s]kip or [q]uit? ");
    const { value, done } = await lines.next();
    const typed = value?.trim().toLowerCase() ?? "";
    const choice = done ? "quit" : CHOICES.find((word) => typed !== "" && word.startsWith(typed));
    if (choice) return choice;
  }
}

/** Carries out one answer, and says what came of it. A file that has changed since it was shown is not accepted. */
function act(
  context: Context,
  workspace: Workspace,
  seen: Review,
  path: string,
  choice: "accept" | "restore",
): { isDone: boolean; said: string } {
  const options = reviewOptions(workspace, context);
  try {
    if (choice === "restore") {
      const [{ backup } = {}] = restoreRoots(workspace.root, path, options);
      return { isDone: true, said: backup ? `Restored. The changed copy is ${backup}.` : "Restored." };
    }
    const isDone = !acceptChanges(workspace.root, { ...options, paths: [path], seen }).remaining.some(
      (finding) => finding.path === path,
    );
    return { isDone, said: isDone ? "Accepted." : "Not accepted: it has changed again since it was shown." };
  } catch (error) {
    if (errorCode(error) !== "not-restorable") throw error;
    return { isDone: false, said: (error as Error).message };
  }
}

export async function review(context: Context): Promise<Outcome> {
  if (context.json || !process.stdin.isTTY || !process.stdout.isTTY)
    throw new UsageError(
      '"ws roots review" asks questions, so it needs a terminal. Use "ws roots diff" and "ws roots accept".',
    );
  const workspace = loadProject(context);
  const first = reviewRoots(workspace, context);
  // A file before the links to it, which its answer then settles too.
  const isLinked = (path: string): boolean =>
    realPathOrNothing(absoluteOf(workspace, path)) !== absoluteOf(workspace, path);
  const paths = unique(first.findings.map(({ path }) => path)).sort(
    (a, b) => Number(isLinked(a)) - Number(isLinked(b)),
  );
  const terminal = createInterface({ input: process.stdin, terminal: false });
  const lines = terminal[Symbol.asyncIterator]();
  const done = { accept: 0, restore: 0 };
  let current = first;
  for (const [index, path] of paths.entries()) {
    if (!current.findings.some((finding) => finding.path === path)) continue;
    const diff = diffRoots(current, [path]).find((one) => one.path === path);
    const words = explainChanges(current).find((change) => change.path === path)?.words ?? [];
    const hidden = current.hiddenText
      .filter((text) => text.path === path)
      .map(({ line, message }) => `Hidden text in line ${line}: ${message}.`);
    const heading = [`(${index + 1}/${paths.length}) ${words.join(", ")}`, ...hidden].map(escapeText).join("\n");
    context.stdout.write(`\n${heading}\n${diff ? formatDiff(diff, context) : ""}`);
    const choice = await ask(context, lines);
    if (choice === "quit") break;
    if (choice === "skip") continue;
    const { isDone, said } = act(context, workspace, current, path, choice);
    context.stdout.write(`${escapeText(said)}\n`);
    done[choice] += Number(isDone);
    current = reviewRoots(workspace, context);
  }
  terminal.close();
  const left = unique(current.findings.map(({ path }) => path)).length;
  const summary = `\n${done.accept} accepted, ${done.restore} restored, ${left} still to review.\n`;
  return {
    diagnostics: noBaseline(first, "warning"),
    text: paths.length > 0 ? summary : "No file that agents obey has changed.\n",
    root: workspace.root,
  };
}
