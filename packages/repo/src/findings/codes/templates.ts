import { TEMPLATE_FILE } from "../../state/names.js";
import type { Codes, NoArgs } from "../spec.js";

export const TEMPLATES = {
  "template-conflict": {
    severities: ["warning"],
    meaning: "Both sides changed a file",
    fix: "Copy what you want from the new version",
    words: ({ reason, isDryRun, copy }: { reason?: string; isDryRun: boolean; copy?: string }) =>
      `Left as it is: ${reason}. The template's version ${isDryRun ? "would go to" : "is in"} ${copy}; copy over what you want.`,
  },
  "template-file-kept": {
    severities: ["warning"],
    meaning: "Your file stayed, and the template's was not applied",
    fix: "Add `--force` to replace it",
    words: ({ reason, isInit }: { reason?: string; isInit: boolean }) =>
      `Left as it is: ${reason}.${isInit ? " With --force, a file that differs is replaced after a backup." : ""}`,
  },
  "template-differs": {
    severities: ["error"],
    meaning: "The workspace follows another template or ref",
    fix: "Run `ws template update`",
    words: ({ template }: { template: string }) =>
      `This workspace follows ${template}. To switch and keep your edits, run \`ws template update\` with --template or --ref. To replace differing files after a backup, add --force.`,
  },
  "template-not-found": {
    severities: ["error"],
    meaning: "There is no such path or saved name",
    fix: "See `ws template list`",
    words: {
      path: ({ path }: { path: string }) =>
        `There is no template at ${path}. A template is a folder, a git URL, a zip or a saved name.`,
      name: ({ shown, all }: { shown: string; all: readonly string[] }) =>
        `There is no saved template ${shown}. ${all.length > 0 ? `Known: ${all.join(", ")}.` : "None is saved yet."}`,
    },
  },
  "template-fetch-failed": {
    severities: ["error"],
    meaning: "Git or the download failed, or the ref does not exist",
    fix: "Mend what it reports",
    words: ({ reason }: { reason: string }) => reason,
  },
  "template-invalid": {
    severities: ["error"],
    meaning: "The zip is damaged, the template is empty, or the source or ref is malformed",
    fix: "Correct it",
    words: {
      fetched: ({ reason }: { reason: string }) => reason,
      "holds-workspace": ({ source }: { source: string }) =>
        `The workspace is inside the template, ${source}. Move it out.`,
      empty: "The template has no files to deliver.",
    },
  },
  "template-unsafe": {
    severities: ["error"],
    meaning: "The template holds an entry that is never delivered, so nothing was written",
    fix: "Remove the entry",
    words: ({ problems }: { problems: string }) => `The template was refused, and nothing was written: ${problems}.`,
  },
  "template-too-large": {
    severities: ["error"],
    meaning: "The template is past 20,000 files or 512 MiB",
    fix: "Give it a `workspace/` folder",
    words: ({ limit }: { limit: string }) =>
      `The template is past the limit of ${limit}. Put what people need in a workspace/ folder; only that is delivered.`,
  },
  "template-record-missing": {
    severities: ["error"],
    meaning: "No template was applied here",
    fix: "Run `ws init --template`",
    words: ({ root }: { root: string }, { ws }) =>
      `${root} has no ${TEMPLATE_FILE}: no template was applied to it. "${ws("init")} --template SOURCE" applies one.`,
  },
  "template-record-invalid": {
    severities: ["error"],
    meaning: "`.ws/template.json` is damaged",
    fix: "Take it from git",
    words: ({ why }: { why: string }) => `${TEMPLATE_FILE} ${why}. Restore it from git.`,
  },
  "template-record-newer": {
    severities: ["error"],
    meaning: "A newer ws wrote `.ws/template.json`",
    fix: "Upgrade ws",
    words: `${TEMPLATE_FILE} was written by a newer ws. Upgrade ws.`,
  },
  "template-name-invalid": {
    severities: ["error"],
    meaning: "That cannot be a saved template's name",
    fix: "Use letters, digits and hyphens",
    words: ({ shown }: { shown: string }) => `${shown} is not a name. Use letters, digits, ".", "_" and "-".`,
  },
  "template-name-taken": {
    severities: ["error"],
    meaning: "A saved template has that name",
    fix: "Remove it first",
    words: ({ name }: { name: string }) => `A template is already saved as "${name}". Remove it first.`,
  },
  "gitignore-unusable": {
    severities: ["warning"],
    meaning: "`.gitignore` is a link or UTF-16, which git does not read",
    fix: "Save it as a plain UTF-8 file",
    words: ({ missed }: { missed: readonly string[] }) =>
      `Git reads only a regular UTF-8 file here. Make it one, and add: ${missed.join(", ")}.`,
  },
  "history-not-saved": {
    severities: ["warning"],
    meaning: "`options.json` or `state.json` could not be written",
    fix: "Make its folder writable",
    words: ({ reason }: { reason: string }) => `The list of recent workspaces and templates was not updated. ${reason}`,
  },
  "credentials-not-stored": {
    severities: ["info"],
    meaning: "The URL held credentials, which ws does not keep",
    fix: "Set up a git credential helper",
    words: (_: NoArgs, { ws }) =>
      `The URL's credentials are not stored. Set up a git credential helper, or give the full URL again to \`${ws("init")} --template\` and \`ws template update --template\`.`,
  },
  "stub-skipped": {
    severities: ["info"],
    meaning: "`CLAUDE.local.md` would hide a nested `AGENTS.md`",
    fix: "None is needed",
    words: ({ path, skipped }: { path: string; skipped: string }) => `${path} was not created: ${skipped}.`,
  },
} satisfies Codes;
