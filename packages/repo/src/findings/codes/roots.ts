import { plural } from "../../data/text.js";
import { BASELINE_FILE } from "../../state/names.js";
import type { Codes, NoArgs } from "../spec.js";

export const ROOTS = {
  "prompt-root-changed": {
    severities: ["warning", "error"],
    meaning: "A file that agents obey has changed since it was last accepted. That is an error in a strict check",
    fix: "Run `ws roots review`",
    words: ({ change, isAcceptedByTeam }: { change: string; isAcceptedByTeam: boolean }) =>
      `${change}${isAcceptedByTeam ? " (accepted by the team, not yet by you)" : ""}`,
  },
  "prompt-root-accepted": {
    severities: ["info"],
    meaning: "This run accepted that change",
    fix: "None is needed",
    words: ({ change }: { change: string }) => change,
  },
  "hidden-text": {
    severities: ["warning", "error", "info"],
    meaning: "A file holds invisible characters that a model can read",
    fix: "Remove them",
    words: {
      "in-note": ({ what }: { what: string }) =>
        `Not published: this has ${what}, which a model reads and a reviewer does not see. Remove that.`,
      "in-root": ({ what }: { what: string }) => `Hidden text: ${what}.`,
      "in-source": ({ line, path, what }: { line: number; path: string; what: string }) =>
        `The source is refused: line ${line} of ${path} has ${what}.`,
    },
  },
  "baseline-created": {
    severities: ["info"],
    meaning: "The first baseline was recorded",
    fix: "See `ws roots list`",
    words: ({ count }: { count: number }, { ws }) =>
      `From now on ws reports changes to ${plural(count, "file")} that agents obey. It has not reviewed what is there now: see "${ws("roots list")}".`,
  },
  "no-baseline": {
    severities: ["info", "warning", "error"],
    meaning: "There is no baseline yet",
    fix: "Run `ws roots accept`",
    words: (_: NoArgs, { ws }) =>
      `ws has no record of the files that agents obey here, so it cannot tell what has changed. "${ws("roots accept")}" makes one.`,
  },
  "baseline-behind": {
    severities: ["error"],
    meaning: "You have accepted a change that the committed baseline lacks, so a clone would fail the strict check",
    fix: "Run `ws roots accept`",
    words: (_: NoArgs, { ws }) =>
      `You have accepted this, but ${BASELINE_FILE} does not say so, and a clone would fail. Run "${ws("publish")}" for a note or an output, else "${ws("roots accept")}".`,
  },
  "baseline-corrupt": {
    severities: ["error", "warning"],
    meaning: "`.ws/prompt-roots.json` does not parse",
    fix: "Take it from git",
    words: {
      unusable: ({ reason, hasSeal }: { reason: string; hasSeal: boolean }, { ws }) =>
        `${BASELINE_FILE} cannot be used: ${reason}. ${hasSeal ? `Review with "${ws("roots diff")}", then run "${ws("roots accept")}" without paths, which rewrites it.` : `Run "git checkout HEAD -- ${BASELINE_FILE}", then "${ws("roots diff")}" and "${ws("roots accept")}".`}`,
      conflicted: (_: NoArgs, { ws }) =>
        `${BASELINE_FILE} has merge conflicts. "${ws("publish")}" or "${ws("roots accept")}" resolves them.`,
    },
  },
  "baseline-too-new": {
    severities: ["error", "warning"],
    meaning: "A newer ws wrote the baseline or the seal, so it is never rewritten",
    fix: "Upgrade ws",
    words: {
      baseline: `A newer version of ws wrote ${BASELINE_FILE}. Upgrade ws.`,
      seal: ({ path }: { path: string }) => `A newer version of ws wrote ${path}. Upgrade ws.`,
    },
  },
  "seal-corrupt": {
    severities: ["error"],
    meaning: "Your seal does not parse",
    fix: "Find out what changed it",
    words: ({ path, reason }: { path: string; reason: string }) =>
      `The seal ${path} is corrupt: ${reason}. Find out what changed it. Deleting it starts again from the repository's baseline.`,
  },
  "seal-unavailable": {
    severities: ["error", "warning"],
    meaning: "Your seal cannot be read or written here. It is reported as a warning",
    fix: "Make the state folder writable",
    words: {
      write: ({ reason }: { reason: string }) =>
        `The seal, your private copy of the baseline, could not be written (${reason}), so only the repository's baseline has moved.`,
      read: ({ path }: { path: string }) =>
        `The seal ${path}, your private copy of the baseline, cannot be read here, so only the repository's baseline is used.`,
    },
  },
  "build-log-corrupt": {
    severities: ["error", "warning"],
    meaning: "A team's build log does not parse",
    fix: "Build the team again",
    words: ({ path, reason }: { path: string; reason: string }) =>
      `${path} cannot be read (${reason}), so that team's files are not compared with it. Repair it, or build the team again.`,
  },
  "not-a-root": {
    severities: ["error"],
    meaning: "ws watches no file at that path",
    fix: "See `ws roots list`",
    words: ({ paths }: { paths: readonly string[] }, { ws }) =>
      `ws watches no file at ${paths.join(", ")}. "${ws("roots list")}" shows the files that it watches.`,
  },
  "not-a-team-folder": {
    severities: ["error"],
    meaning: "That path is no team's folder",
    fix: "Use one that the message lists",
    words: ({ outputDir, folders }: { outputDir: string; folders: string }) =>
      `${outputDir} is not an existing team folder. Name one of: ${folders}.`,
  },
  "not-restorable": {
    severities: ["error"],
    meaning: "The accepted content is not available, or no file operation undoes the change",
    fix: "Edit it back by hand",
    words: ({ path, reason }: { path: string; reason: string }) => `${path} cannot be restored: ${reason}.`,
  },
  "unfollowed-command": {
    severities: ["warning"],
    meaning: "ws cannot tell which files a hook or a server runs",
    fix: "List them under `roots.include`",
    words: ({ line }: { line: string }) =>
      `ws cannot tell which files this command runs, so it does not watch them. Add them to "roots.include" in ws.yaml: ${line}`,
  },
} satisfies Codes;
