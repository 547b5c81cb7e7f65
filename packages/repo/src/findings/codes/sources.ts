import { CONFIG_FILE } from "../../state/names.js";
import type { Codes } from "../spec.js";

export const SOURCES = {
  "source-invalid": {
    severities: ["error"],
    meaning: "The address or the name cannot be read",
    fix: "Give `owner/repo`, a git URL, a zip or a folder",
    words: {
      address: ({ typed }: { typed: string }) =>
        `${typed} is not a source. Give owner/repo, a git URL, a zip or a folder.`,
      fetched: ({ reason }: { reason: string }) => reason,
      prefix: "A prefix has lowercase letters, digits and hyphens alone.",
      target: 'Targets can be chosen only for a new workspace. This one has them under "targets" in ws.yaml.',
      name: ({ name }: { name: string }) => `${name} cannot be a source's name. Use letters, digits and hyphens.`,
    },
  },
  "source-not-found": {
    severities: ["error"],
    meaning: "Nothing is at that path",
    fix: "Correct it",
    words: ({ path }: { path: string }) => `There is no folder or zip at ${path}.`,
  },
  "source-fetch-failed": {
    severities: ["error"],
    meaning: "Git or the server refused",
    fix: "Mend what it reports",
    words: ({ reason }: { reason: string }) => reason,
  },
  "source-empty": {
    severities: ["error"],
    meaning: "Nothing was found or picked",
    fix: "See `ws add --list`",
    words: ({ only, name, remote }: { only?: readonly string[]; name?: string; remote?: string }) =>
      `${only ? `Nothing in the source matches ${only.join(", ")}. "--list" shows what it has.` : "The source holds no skill, plugin, marketplace or ws notes. Check its address and its ref."}${remote !== undefined ? ` The plugin "${name}" lies elsewhere, and ws follows no such entry. Add ${remote} itself.` : ""}`,
  },
  "no-such-source": {
    severities: ["error"],
    meaning: "`ws.yaml` has no source of that name",
    fix: "Correct the name",
    words: ({ name, hint }: { name: string; hint: string }) => `There is no source "${name}" in ws.yaml.${hint}`,
  },
  "needs-allow-run": {
    severities: ["warning"],
    meaning: "Something that would run was left out",
    fix: "Read it, and add `--allow-run`",
    words: ({
      item,
      staysAsItWas,
      isTaken,
      what,
    }: {
      item: string;
      staysAsItWas: boolean;
      isTaken: boolean;
      what: string;
    }) => {
      const fate = isTaken ? "comes without this" : "is left out, because of this";
      return `${item} ${staysAsItWas ? "stays as it was, since this has changed" : fate}: ${what}. Read it, and run again with --allow-run to take it.`;
    },
  },
  "needs-allow-widen": {
    severities: ["warning"],
    meaning: "A note stays as it was, since the source has lifted one of its limits",
    fix: "Read the change, and add `--allow-widen`",
    words: ({ item, phrases, awaitsHeir }: { item: string; phrases: readonly string[]; awaitsHeir: boolean }) =>
      `${item} stays as it was, since the source has lifted a limit (${phrases.join("; ")}). ${awaitsHeir ? "If a hook that is left out takes its place, run again with --allow-run. Otherwise r" : "R"}un again with --allow-widen to take the change.`,
  },
  "source-changed": {
    severities: ["info"],
    meaning: "A file differs from what its source delivered",
    fix: "None is needed",
    words: ({ name }: { name: string }) =>
      `This differs from what the source "${name}" delivered. An update keeps the edit.`,
  },
  "source-limit-lifted": {
    severities: ["warning"],
    meaning: "A deny rule, a guard or a tool limit of a source has been edited out or amended away",
    fix: "Put it back, or acknowledge this",
    words: ({ name, phrases }: { name: string; phrases: readonly string[] }) =>
      `This holds less back than the source "${name}" delivered: ${phrases.join("; ")}.`,
  },
  "source-skipped": {
    severities: ["info", "warning"],
    meaning: "A part of a source is not taken",
    fix: "None is needed, or add that part by itself",
    words: ({ paths, reason }: { paths: string; reason: string }) => `Not taken: ${paths}, since ${reason}.`,
  },
  "same-version": {
    severities: ["warning"],
    meaning: "A plugin's content has changed, and its version has not",
    fix: "Raise `version`",
    words: ({ version }: { version: string }) =>
      `The plugin has changed since it got the version ${version}. Harnesses keep their copies by it, so raise it, or those who have it installed get nothing new.`,
  },
  "source-conflict": {
    severities: ["warning"],
    meaning: "Your edit and the source's change do not fit together, so your file stays",
    fix: "Join the two by hand",
    words: {
      dropped: "The source has dropped this file. You have edited it, so it stays.",
      overlap: ({ copy }: { copy?: string }, { ws }) =>
        `Your edit and the source's overlap, so your file stays.${copy ? ` The source's version is ${copy}.` : ""} Join the two by hand. Until the file changes, "${ws("outdated")}" fails.`,
    },
  },
  "source-outdated": {
    severities: ["error"],
    meaning: "A source or the template is behind, or a change waits for consent or is in conflict",
    fix: "Run `ws update`",
    words: {
      unsettled: ({ name, unsettled }: { name: string; unsettled: readonly string[] }, { ws }) =>
        `The source "${name}" has changes that you have not taken, in ${unsettled.join(", ")}. "${ws("update")} ${name}" says which flag takes one that waits, and a conflict ends once you edit the file.`,
      source: ({ name, previous, commit }: { name: string; previous: string; commit: string }, { ws }) =>
        `The source "${name}" is at ${previous}, and "${ws("update")} ${name}" would bring ${commit}.`,
      template: ({ previous, commit }: { previous: string; commit: string }) =>
        `The template is at ${previous}, and "ws template update" would bring ${commit}.`,
    },
  },
  "source-lock-invalid": {
    severities: ["error"],
    meaning: "A source's lock is damaged",
    fix: "Take its folder from git",
    words: "This lock is damaged, or has merge conflicts. Take one side's whole folder from git, and update again.",
  },
  "not-packed": {
    severities: ["warning", "error"],
    meaning: "A target, a note or a file is not in the plugin. That is an error if no target is left",
    fix: "List it under `plugin.include`",
    words: {
      "other-targets": `This note is not packed: it is for none of the targets in ${CONFIG_FILE}.`,
      "folder-rule": ({ dir }: { dir: string }) =>
        `This rule is not packed: it is about the folder ${dir} of this repository.`,
      include: ({ path }: { path: string }) => `"include" of "plugin" lists ${path}, where there is no file to pack.`,
      script: ({ source, paths }: { source: string; paths: string }) =>
        `${source} looks for ${paths} in the project where the plugin is used. Let it count from its own folder.`,
      "named-file": ({ paths, isRule }: { paths: string; isRule: boolean }) =>
        `This names ${paths}, which is not packed, and is looked for in the project where the plugin is used. ${isRule ? "A skill can bring files along." : 'To pack it, list it under "include" of "plugin".'}`,
      neighbours: ({ source, paths }: { source: string; paths: string }) =>
        `${source} is packed without ${paths}, which lie beside it. If it needs them, list their folder under "include" of "plugin".`,
      "in-place": ({ harness, parts }: { harness: string; parts: string }) =>
        `${harness} cannot use this plugin's ${parts} as they lie here. For translated copies, make notes of them and name a "plugin" in ${CONFIG_FILE}.`,
      "reserved-name": ({ name, harness }: { name: string; harness: string }) =>
        `${harness} keeps the name "${name}" for itself, and would not install the plugin. Choose another "name".`,
      "no-target": ({ known }: { known: string }) =>
        `No target has plugins that ws can build. Add one of these to "targets": ${known}.`,
      target: ({ harness }: { harness: string }) => `ws builds no plugin for ${harness}.`,
      "unreached-file": ({ paths, harness, kind }: { paths: string; harness: string; kind: string }) =>
        `This names ${paths}, which ${harness} cannot be led to from a plugin's ${kind}. It is looked for in the project where the plugin is used.`,
      kind: ({ harness, kindFolder }: { harness: string; kindFolder: string }) =>
        `Not packed: in ${harness}, a plugin cannot hold ${kindFolder}.`,
      "scoped-rule": "Not packed: in a plugin it would always be loaded, and here it is not.",
      "held-back": ({ isNote, reason, path }: { isNote: boolean; reason: string; path: string }) =>
        `${isNote ? "This note" : "A file"} is not packed: ${reason}. If it may be handed out, list ${path} under "include" of "plugin".`,
    },
  },
} satisfies Codes;
