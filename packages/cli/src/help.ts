// What `--help` says besides the table of commands in flags.ts.
import type { CommandSpec } from "./command.js";

export const INTRODUCTION = `ws gives every coding agent that your team uses the same instructions, skills, subagents, commands, hooks, permissions and MCP servers. It calls a program such as Claude Code, Codex or Cursor a harness.

New here? Run \`ws loads\` to see what each harness gets today.
Then run \`ws mirror\` and \`ws publish\` to fill the gaps.`;

/** The top-level commands, in the order in which the help and the manual list them. */
export const TASKS: { title: string; commands: string[] }[] = [
  { title: "See what each harness does", commands: ["check", "loads", "can", "diff"] },
  { title: "Get started", commands: ["mirror", "init", "import"] },
  { title: "Keep every harness up to date", commands: ["publish", "absorb"] },
  { title: "Write notes", commands: ["preview", "override", "matrix"] },
  { title: "Share across repositories", commands: ["add", "update", "outdated", "remove", "pack", "template"] },
  { title: "Watch what agents are told", commands: ["roots", "status"] },
  { title: "Manage ws itself", commands: ["completion", "eject"] },
];

/** A meaning may use a term that stands above it. */
export const TERMS: Record<string, string> = {
  harness: "a program that runs a coding agent, such as Claude Code or Codex",
  target: "a harness that ws writes files for; `ws matrix` lists their names",
  note: "a Markdown file that describes one skill, subagent, command, hook, rule, set of permissions or MCP server for every harness",
  vault: "the folder that holds your notes",
  output: "a file, or a part of one, that ws writes for a harness",
  source: "another repository that you take notes from",
  template: "a folder or repository with a ready-made set-up to start from",
  "prompt root": "a file that an agent obeys or runs, such as CLAUDE.md or a hook",
  baseline: "the content of the prompt roots when they were last accepted",
};

export function sentence(text: string): string {
  return `${text.charAt(0).toUpperCase()}${text.slice(1)}.`;
}

/** The text at the top of one command's help. */
export function ownHelp({ help, details }: Pick<CommandSpec, "help" | "details">): string {
  return details ? `${sentence(help)}\n\n${details}` : sentence(help);
}

/** The terms that `text` uses and those that their meanings use, each with its meaning. */
export function explainTerms(text: string): [term: string, meaning: string][] {
  const used: [string, string][] = [];
  for (const [term, meaning] of Object.entries(TERMS).reverse()) {
    // `<source>` names an argument, which has its own help.
    const pattern = new RegExp(`(?<![<\\w])${term.replace(" ", "\\s+")}(?:e?s)?\\b(?!  )`, "i");
    if ([text, ...used.map(([, said]) => said)].some((said) => pattern.test(said))) used.unshift([term, meaning]);
  }
  return used;
}
