import { CONFIG_FILE } from "../../state/names.js";
import type { Codes, NoArgs } from "../spec.js";

const whereIn = (part?: string): string => (part === undefined ? "This file" : `In this file, ${part}`);

export const OUTPUTS = {
  "missing-output": {
    severities: ["error"],
    meaning: "An output is missing",
    fix: "Publish",
    words: {
      plugin: 'A file of the plugin is missing. Run "ws pack".',
      published: (_: NoArgs, { ws }) => `A file or entry that ws writes is missing. Run "${ws("publish")}".`,
    },
  },
  "stale-output": {
    severities: ["error"],
    meaning: "An output is behind its note",
    fix: "Publish",
    words: {
      plugin: 'A file of the plugin is behind its note. Run "ws pack".',
      published: (_: NoArgs, { ws }) => `What ws wrote here is out of date. Run "${ws("publish")}".`,
      "too-open": ({ note }: { note: string }, { ws }) =>
        `More people can read this file than can read ${note}. Run "${ws("publish")}".`,
      "was-link": ({ copyOf }: { copyOf: string }, { ws }) =>
        `This has become a copy of ${copyOf}, where ws had a link. Run "${ws("publish")}".`,
    },
  },
  "orphaned-output": {
    severities: ["error"],
    meaning: "No note wants an output any more",
    fix: "Publish",
    words: {
      plugin: 'A file of the plugin is no longer wanted by any note. Run "ws pack" to remove it.',
      published: (_: NoArgs, { ws }) => `What ws wrote here is no longer needed. Run "${ws("publish")}" to remove it.`,
    },
  },
  rerouted: {
    severities: ["warning"],
    meaning: "Your own instruction files have changed, so ws would now put a rule in another place",
    fix: "Publish",
    words: (_: NoArgs, { ws }) =>
      `Your instruction files have changed, so ws would now put this rule in another place. Run "${ws("publish")}".`,
  },
  "edited-output": {
    severities: ["error", "warning"],
    meaning: "An output was edited by hand",
    fix: "Run `ws absorb`, or publish with `--force`",
    words: {
      stays: "This was edited by hand, so it stays, with the other outputs of its note.",
      plugin:
        'This file was edited by hand. Make the edit in your notes. Then delete the file, or let "ws pack --force" replace it after a backup.',
      imported: ({ note }: { note: string }, { ws }) =>
        `This file has changed since it was imported. Delete ${note}, and run "${ws("import")}" again.`,
      "was-link": ({ copyOf }: { copyOf: string }, { ws }) =>
        `This was a link to ${copyOf}, and is now a file with other text. Make the edit in ${copyOf}, and let "${ws("publish")} --force" replace this file after a backup. To keep it as your own, list it under "mirror" in ${CONFIG_FILE}.`,
      unwanted: ({ part, note }: { part?: string; note: string }, { ws }) =>
        `${whereIn(part)} was edited by hand, and ${note} no longer goes here. Keep what you need and delete it, or let "${ws("publish")} --force" remove it after a backup.`,
      mirrored: ({ part, note }: { part?: string; note: string }, { ws }) =>
        `${whereIn(part)} was edited by hand. It is made from ${note}, so make the change there. Then "${ws("publish")} --force" replaces this after a backup.`,
      wanted: ({ part, note }: { part?: string; note: string }, { ws }) =>
        `${whereIn(part)} was edited by hand. "${ws("absorb")}" takes the edit into ${note}. Or let "${ws("publish")} --force" replace it after a backup.`,
    },
  },
  "foreign-file": {
    severities: ["error"],
    meaning: "A file that ws did not write stands where an output goes",
    fix: "Run `ws import`, or publish with `--force`",
    words: {
      "must-move": ({ path }: { path: string }) => `${path} has to move here. Move this file out of the way.`,
      plugin:
        'This file was not written by ws, and the plugin needs its place. Move it or choose another folder with --out, or let "ws pack --force" replace it after a backup.',
      region: ({ part, note }: { part?: string; note: string }, { ws }) =>
        `${whereIn(part)} differs from ${note}, and ws has no record of writing it. "${ws("publish")} --force" replaces it after a backup.`,
      "in-the-way": ({ part, note }: { part?: string; note: string }, { ws }) =>
        `${whereIn(part)} was not written by ws, and ${note} would replace it. Turn it into a note with "${ws("import")}", or let "${ws("publish")} --force" replace it after a backup.`,
    },
  },
  "ignored-output": {
    severities: ["info", "warning"],
    meaning: "Git ignores an output, so a clone lacks it. In a plugin that is a warning",
    fix: "Make an exception in `.gitignore`",
    words: {
      plugin: ({ paths }: { paths: string }) =>
        `Git ignores ${paths}, so a clone would lack a part of the plugin. Make an exception for it in .gitignore.`,
      published: (
        { pattern, file, path, count }: { pattern: string; file: string; path: string; count: number },
        { ws },
      ) =>
        `"${pattern}" in ${file} keeps ${count > 0 ? `${path} and ${count} more` : path} out of git, so a teammate has to run "${ws("publish")}" for that.`,
    },
  },
  "unowned-output": {
    severities: ["warning"],
    meaning: "A region, a hook or a file in one of ws's folders is not on ws's record, so it stays",
    fix: "Delete it if it is left over",
    words: {
      ejected: "ws did not write this file, so it stays.",
      plugin: ({ paths }: { paths: string }) =>
        `ws did not write ${paths}, and leaves that alone. It is installed with the plugin.`,
      region:
        "This text between WS:BEGIN and WS:END belongs to no note, and ws has no record of writing it. Delete it if it is left over.",
      hook: ({ event, note }: { event?: string; note: string }) =>
        `A ${event} hook that is not ws's already runs the command of ${note}, so it may run twice. Remove one.`,
      source: "The source did not deliver this file, so it stays.",
    },
  },
  "released-output": {
    severities: ["info", "warning"],
    meaning: "A link has changed what lies at an output's place, so that is now yours",
    fix: "Delete it if it is left over",
    words: ({ why }: { why: string }) => `${why}, so ws leaves it to you and drops its record.`,
  },
  "would-leak": {
    severities: ["error"],
    meaning: "An output of a file that git ignores would be committed",
    fix: "Have git ignore both, or neither",
    words: ({ path }: { path: string }) => `This is made from a file that git ignores, and ${path} would be committed.`,
  },
  "output-collision": {
    severities: ["error"],
    meaning: "Two outputs need the same place, or one needs a note's",
    fix: "Rename a note, or remove the link",
    words: {
      files: ({
        path,
        note,
        otherPath,
        otherNote,
      }: {
        path: string;
        note: string;
        otherPath: string;
        otherNote: string;
      }) =>
        `${path} (from ${note}) and ${otherPath} (from ${otherNote}) are one file, but need different content. Rename a note, or remove the link.`,
      note: ({ real }: { real: string }) =>
        `This output would overwrite ${real}, from which a note is read. Rename the note, or remove the link that leads there.`,
      entries: ({ note, otherNote, key, file }: { note: string; otherNote: string; key: string; file: string }) =>
        `${note} and ${otherNote} both write "${key}" in ${file}, with different content.`,
      mirrored: ({ path }: { path: string }) =>
        `This would be written to ${path}, which is mirrored. Rename the note, or take that file out of "mirror" in ${CONFIG_FILE}.`,
      server: ({ harness, file, key }: { harness: string; file: string; key: string }) =>
        `${harness} shares ${file} with another target, and the two need different values for "${key}". Give them one value, or a note each under its own name.`,
      "linked-folder": ({ harness, folder, lost }: { harness: string; folder: string; lost: readonly string[] }) =>
        `Through a link, ${harness} shares ${folder} with another target, and does not get its own ${lost.join(" and ")}. Its limits would not hold. Remove the link.`,
    },
  },
  "manifest-damaged": {
    severities: ["warning", "error"],
    meaning: "`.ws/published.json` is broken or has conflicts",
    fix: "Publish",
    words: {
      eject: (_: NoArgs, { ws }) => `ws cannot tell what is its own. Run "${ws("publish")}" first.`,
      unreadable: "This file is damaged. A publish rebuilds it from the outputs that match their notes.",
      "plugin-conflicts": 'This file has merge conflicts. "ws pack" resolves them.',
      conflicts: "This file has merge conflicts. A publish resolves them.",
    },
  },
  "merge-conflict": {
    severities: ["error", "warning"],
    meaning: "A file holds conflict markers",
    fix: "Resolve your own files, and publish",
    words: {
      own: (_: NoArgs, { ws }) =>
        `This file has merge conflicts in what ws owns. Resolve your notes, then run "${ws("publish")}".`,
      foreign: (_: NoArgs, { ws }) =>
        `This file has a merge conflict that is not ws's to settle. Resolve it, then run "${ws("publish")}".`,
    },
  },
  "newer-version": {
    severities: ["error"],
    meaning: "A newer ws wrote this",
    fix: "Upgrade ws",
    words: {
      workspace: "A newer version of ws published this workspace. Upgrade ws.",
      plugin: "A newer version of ws packed this folder. Upgrade ws.",
      source: "A newer version of ws packed this source. Upgrade ws.",
      lock: "A newer version of ws wrote this lock. Upgrade ws.",
    },
  },
} satisfies Codes;
