import { CONFIG_FILE } from "../../state/names.js";
import type { Codes } from "../spec.js";

export interface Rejected {
  harness: string;
  /** As a clause. */
  fault: string;
  /** What is off with it, such as "1 deny rule". */
  lost: readonly string[];
}

function listLost(lost: readonly string[]): string {
  const verb = lost.length === 1 && lost[0]?.startsWith("1 ") ? "is" : "are";
  return lost.length > 0 ? `, so ${new Intl.ListFormat("en-GB").format(lost)} ${verb} off` : "";
}

export const FAULTS = {
  "rejected-config": {
    severities: ["error", "warning"],
    meaning:
      "A harness drops this file or an entry of it, or does not start. It is a warning where the file is another harness's",
    fix: "Correct the value that the message names",
    words: {
      start: ({ harness, fault }: Rejected) => `${harness} does not start with this file. Correct it: ${fault}.`,
      file: ({ harness, fault, lost }: Rejected) =>
        `${harness} ignores this whole file${listLost(lost)}. Correct it: ${fault}.`,
      entry: ({ harness, fault, lost }: Rejected) =>
        `${harness} skips this entry${listLost(lost)}. Correct it: ${fault}.`,
      value: ({ harness, fault }: Rejected) =>
        `${harness} calls this value invalid at every start, and may misread it or stop. Correct it: ${fault}.`,
    },
  },
  "dead-guard": {
    severities: ["error", "warning"],
    meaning:
      "A hook or a deny rule cannot do its job as written. It is a warning where that is so only in some sessions, or the hook guards nothing",
    fix: "Do what the message says",
    words: {
      planned: ({
        note,
        harness,
        isRejected,
        reason,
      }: {
        note: string;
        harness: string;
        isRejected: boolean;
        reason: string;
      }) =>
        `${note} would not guard ${harness}: ${isRejected ? `it ignores this whole file. Correct it: ${reason}` : reason}.`,
      missing: ({ script }: { script: string }) =>
        `This hook runs ${script}, which does not exist. Restore the script, or remove the hook.`,
      "not-executable": ({ script }: { script: string }) =>
        `This hook never runs, because ${script} is not executable. Run "chmod +x" on it, and commit that.`,
      relative: ({ script, when, top }: { script: string; when: string; top: string }) =>
        `This guard is not found ${when}, and the call then goes through. Write its path as ${top}/${script}.`,
      variable: ({ harness, top }: { harness: string; top: string }) =>
        `${harness} does not set CLAUDE_PROJECT_DIR, so this hook's script is never found. Write ${top} in its place.`,
      matcher: ({ matcher, instead }: { matcher: string; instead: string }) =>
        `This hook never runs, because no tool fits the matcher "${matcher}". Write ${instead}.`,
      rule: ({ rule, why, instead }: { rule: string; why: string; instead: string }) =>
        `The rule ${rule} stops nothing: ${why}. Write ${instead}.`,
    },
  },
  "misplaced-file": {
    severities: ["warning"],
    meaning: "It is meant for a harness, and none reads it there",
    fix: "Move or rename it as the message says",
    words: ({ harness, key, reads }: { harness: string; key?: string; reads: string }) =>
      `Nothing reads ${key ? `"${key}" in this file` : "this"}. ${harness} reads ${reads}.`,
  },
  "dead-reference": {
    severities: ["warning"],
    meaning: "A loaded file names a file, a skill or a command that is gone",
    fix: "Correct the name, or remove the line",
    words: {
      import: ({ written }: { written: string }) =>
        `The import @${written} leads nowhere, so its text is missing. Correct or remove it.`,
      link: ({ written }: { written: string }) => `The link to ${written} leads nowhere. Correct or remove it.`,
      path: ({ written }: { written: string }) => `${written} has been moved or deleted. Correct or remove the line.`,
      item: ({ written }: { written: string }) =>
        `The skill or command "${written}" is gone. Correct or remove the line.`,
      symlink:
        "This link leads nowhere, so no harness gets what it stood for. Point it at the right place, or remove it.",
    },
  },
  "drifted-twin": {
    severities: ["warning"],
    meaning: "Two harnesses' copies of one rule, skill or agent differ",
    fix: "Keep one, and remove the other or make it a link",
    words: ({ noun, other }: { noun: string; other: string }) =>
      `This ${noun} and its twin ${other} differ, so harnesses are told different things. Keep one, and remove the other or make it a link.`,
  },
  unmirrored: {
    severities: ["warning"],
    meaning: "An agent file of a shared kind is neither mirrored nor excluded",
    fix: "Run `ws mirror`, or exclude the file",
    words: ({ kind }: { kind: string }, { ws }) =>
      `${CONFIG_FILE} shares ${kind}, but not this file. Run "${ws("mirror")}" and "${ws("publish")}", or list it under "mirror" with "!" before its path.`,
  },
  "lost-limit": {
    severities: ["error"],
    meaning: "Through a link of ws's, a harness gets a skill without one of its limits",
    fix: "Run `ws publish`",
    words: ({ harness, effect }: { harness: string; effect: string }, { ws }) =>
      `${harness} gets this skill through a link, and there ${effect}. "${ws("publish")}" gives it a form that holds.`,
  },
  "skill-budget": {
    severities: ["warning", "info"],
    meaning:
      "The model is not shown some skills' descriptions. It is an `info` where the harness chooses that, or only a smaller model lacks the room",
    fix: "Raise the budget, shorten descriptions, or make rarely used skills manual",
    words: {
      full: ({
        harness,
        shown,
        total,
        smaller,
        remedy,
      }: {
        harness: string;
        shown: number;
        total: number;
        smaller?: string;
        remedy?: string;
      }) =>
        `${harness} shows its model ${shown} of ${total} skill descriptions${smaller ? ` (${smaller})` : ""}, and only the names of the rest. ${remedy ? `Set ${remedy}` : 'It has no setting for this, so shorten them, or set "disable-model-invocation: true" on skills that people call by name'}.`,
      smaller: ({
        harness,
        total,
        smaller,
        remedy,
      }: {
        harness: string;
        total: number;
        smaller?: string;
        remedy?: string;
      }) =>
        `${harness} shows its default model all ${total} skill descriptions, but ${smaller}. For such models, set ${remedy}.`,
      choice: ({ harness, remedy }: { harness: string; remedy?: string }) =>
        `${harness} shows its model the names of skills, and by design no descriptions. To change that, set ${remedy}.`,
    },
  },
} satisfies Codes;
