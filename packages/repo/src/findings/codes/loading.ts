import { CONFIG_FILE } from "../../state/names.js";
import type { Codes, Voice } from "../spec.js";

/** `run`: a mirror with these flags, or with none a publish alone, has been seen to fill the gap. */
export type Advice =
  | { way: "run"; flags?: readonly string[] }
  /** The harness has its own instructions at `path`. */
  | { way: "join"; path: string }
  /** Only an import in `path` brings it. */
  | { way: "move"; path: string }
  /** A publish would stop at `path`. */
  | { way: "refused"; path: string }
  | { way: "none"; why?: string };

export interface Lack {
  harnesses: string;
  isOne: boolean;
  advice: Advice;
}

function advise(advice: Advice, { ws }: Voice): string {
  switch (advice.way) {
    case "run":
      return ` Run ${advice.flags ? `"${[ws("mirror"), ...advice.flags].join(" ")}" and ` : ""}"${ws("publish")}".`;
    case "join":
      return ` ${advice.path} is read there, and ws does not join two texts. Move what both should say into one file, and make the other a link to it.`;
    case "move":
      return ` Only the import in ${advice.path} brings it, which not every harness follows. Move its text into AGENTS.md.`;
    case "refused":
      return ` ws could fill this gap only once ${advice.path} is mended; "${ws("mirror")} --dry-run" shows its fault.`;
    case "none":
      return advice.why ? ` ${advice.why}` : "";
  }
}

export const LOADING = {
  "not-loaded": {
    severities: ["warning", "info"],
    meaning: "A harness lacks or rejects something that it should have. It is an `info` where nothing can be done",
    fix: "See `ws loads`",
    words: {
      note: ({ harnesses, isOne }: { harnesses: string; isOne: boolean }, { ws }) =>
        `${harnesses} ${isOne ? "does" : "do"} not get this note. "${ws("preview")}" says why.`,
      item: ({ harnesses, isOne, noun, advice }: Lack & { noun: string }, voice) =>
        `${harnesses} ${isOne ? "does" : "do"} not get this ${noun}.${advise(advice, voice)}`,
      rejected: ({ harness, noun, reason }: { harness: string; noun: string; reason: string }) =>
        `${harness} skips this ${noun}: ${reason}. Mend the file.`,
      nested: ({ harness, reason }: { harness: string; reason: string }) =>
        `${harness} does not get this file: ${reason}. Start it in that folder, or name the file in the instructions at the top.`,
      subfolder: ({ harnesses, isOne, why, advice }: Lack & { why: string }, voice) =>
        `Started in a subfolder, ${harnesses} ${isOne ? "does" : "do"} not get this file: ${why}.${advice.way === "run" ? advise(advice, voice) : " Start at the top, or make the file that is read a link to this one."}`,
      surfaces: ({ harness, folder, surfaces }: { harness: string; folder: string; surfaces: string }) =>
        `${harness} gets this rule from ${folder}, which ${surfaces} do not read. A second copy would give it to the others twice.`,
      link: ({ harness, path }: { harness: string; path?: string }) =>
        `${harness} passes over a file that is a link, so it lacks ${path}. Remove the link, and publish again.`,
      outranked: ({ harness, noun, note }: { harness: string; noun: string; note: string }) =>
        `${harness} takes this ${noun} in place of ${note}, which has the same name. Remove or rename one of the two.`,
      "no-target": ({ targets }: { targets: readonly string[] }) =>
        `This note goes nowhere: it is for ${targets.join(", ")} only, and "targets" in ${CONFIG_FILE} has none of those. Add one there, or change the note.`,
      "no-file": ({ start, harness }: { start: string; harness: string }) =>
        `Started ${start}, ${harness} does not get this rule: ws has no file to write that it would read there.`,
    },
  },
  "loaded-twice": {
    severities: ["warning"],
    meaning: "A harness gets the same text twice",
    fix: "Remove one copy",
    words: {
      files: ({
        harness,
        noun,
        importer,
        folders,
      }: {
        harness: string;
        noun: string;
        importer?: string;
        folders: readonly string[];
      }) =>
        `${harness} gets this ${noun} twice${importer ? `: ${importer} imports it as well. A symbolic link in place of that import would count once.` : `, from ${folders.join(" and ")}. Remove one copy.`}`,
      rule: ({
        start,
        harness,
        paths,
        isChosen,
      }: {
        start: string;
        harness: string;
        paths: readonly string[];
        isChosen: boolean;
      }) =>
        `Started ${start}, ${harness} reads both ${paths.join(" and ")}, so it gets this rule twice. ${isChosen ? "With one copy, some harness would miss it from some folder, so ws writes both." : "Remove that import."}`,
    },
  },
  "editor-differs": {
    severities: ["info", "warning"],
    meaning:
      "A harness's editor does something else with a file than its CLI. It is a warning where a hook then misfires",
    fix: "Publish the hook from a note, whose entry works in both",
    words: ({ editor, difference }: { editor: string; difference: string }) => `In ${editor}, ${difference}.`,
  },
  "same-name": {
    severities: ["info", "warning"],
    meaning: "You and the project both have an item of this name. That is a warning where neither simply wins",
    fix: "Rename yours",
    words: ({
      noun,
      name,
      user,
      harness,
      outcome,
    }: {
      noun: string;
      name: string;
      user: string;
      harness?: string;
      outcome: string;
    }) => `You have the ${noun} "${name}" too, in ${user}. ${harness} ${outcome}.`,
  },
  "stops-loading": {
    severities: ["warning"],
    meaning: "After this publish a harness loses something, and no changed note accounts for it",
    fix: "See `ws loads`",
    words: (
      {
        harness,
        isRule,
        kind,
        name,
        isAtTop,
        start,
        why,
        target,
      }: {
        harness: string;
        isRule: boolean;
        kind: string;
        name: string;
        isAtTop: boolean;
        start: string;
        why?: string;
        target: string;
      },
      { ws },
    ) =>
      `After this publish ${harness} no longer loads ${isRule ? "the instructions in this file" : `the ${kind} "${name}"`}${isAtTop ? "" : ` when it starts ${start}`}${why ? `: ${why}` : ""}. "${ws("loads")} ${target}" shows what it has.`,
  },
  "unreadable-output": {
    severities: ["warning"],
    meaning: "A harness ignores a shared file as it is saved, for example with comments",
    fix: "Correct the file",
    words: ({ harness, reason }: { harness: string; reason: string }) =>
      `${harness} ignores this whole file: ${reason}.`,
  },
} satisfies Codes;
