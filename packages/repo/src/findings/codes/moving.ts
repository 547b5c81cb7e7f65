import { CONFIG_FILE } from "../../state/names.js";
import type { Codes } from "../spec.js";

export const MOVING = {
  "left-alone": {
    severities: ["info"],
    meaning: "An agent file stays as it is",
    fix: "None is needed",
    words: {
      file: ({ reason }: { reason: string }) => `Left as it is: ${reason}.`,
      "remote-plugins": ({ plugins }: { plugins: string }) =>
        `The plugins ${plugins} lie elsewhere. "--list" shows where, so that you can add one by itself.`,
      "remote-plugin": ({ plugin, remote }: { plugin: string; remote?: string }) =>
        `The plugin "${plugin}" lies elsewhere. To take it, add ${remote} itself.`,
    },
  },
  "nothing-to-mirror": {
    severities: ["error"],
    meaning: "There is no agent file to mirror",
    fix: "Run `ws init`",
    words: ({ hasOthers, isUser }: { hasOthers: boolean; isUser: boolean }, { ws }) =>
      `${hasOthers ? "None of the agent files" : "There are no agent files"} ${isUser ? "in your home folder" : "here"} ${hasOthers ? "can be mirrored as it is" : "to mirror"}. To start without any, run "${ws("init")}".`,
  },
  "not-imported": {
    severities: ["warning", "error"],
    meaning: "An item cannot become a note, or a path that was named holds none",
    fix: "Mirror it, or mend what the message names",
    words: {
      path: ({ exists }: { exists?: string }) =>
        exists ? "There is nothing new to import here." : "There is no such file.",
      item: ({ reason }: { reason: string }) => `Left as it is: ${reason}`,
      asset: "A file beside this skill cannot be read, so the skill is left as it is.",
    },
  },
  "not-adopted": {
    severities: ["warning"],
    meaning: "The harness is not a target, so the note is written and the file stays yours",
    fix: "Add the target, and import again",
    words: ({ target }: { target: string }) =>
      `${target} is not among the targets in ${CONFIG_FILE}, so its files stay yours. Add it there and import again to hand them over.`,
  },
  "import-conflict": {
    severities: ["warning", "info"],
    meaning: "Two harnesses' items of one name differ",
    fix: "Join them in the note",
    words: {
      body: ({ kind, path, isExisting }: { kind: string; path: string; isExisting: boolean }) =>
        `This ${kind} differs from ${path}, which has its name, so it is left as it is. ${isExisting ? "Rename one of the two, or make them agree." : "The note is not published over it."}`,
      limits: ({ versions }: { versions: readonly string[] }) =>
        `The limits differ between ${versions.join(" and ")}. The note takes the strictest; check its overrides.`,
      gained: ({ name, field }: { name: string; field: string }) =>
        `Here "${name}" gains "${field}" entries that it had only in another harness.`,
      instructions: ({ paths }: { paths: readonly string[] }) =>
        `These instruction files differ, so each is a rule of its own: ${paths.join(", ")}. Join the notes where they overlap.`,
    },
  },
  "kept-to-source": {
    severities: ["info", "warning"],
    meaning: "An item or a key goes to its own harness alone",
    fix: "Edit the note to share it",
    words: {
      note: ({ kind, had, reason }: { kind: string; had: readonly string[]; reason?: string }) =>
        `This ${kind} goes to ${had.join(", ")} only: ${reason}.`,
      key: ({ isKnown, key }: { isKnown: boolean; key: string }) =>
        `ws does not know ${isKnown ? "this value of " : ""}"${key}", so it goes to this harness alone, unchecked.`,
    },
  },
  "unshared-restriction": {
    severities: ["warning"],
    meaning: "A key reads like a limit, but has no effect in its harness",
    fix: "Write it as an `ap-` key",
    words: ({ key, otherKey }: { key: string; otherKey: string }) =>
      `"${key}" reads like a limit, but ws knows of no effect that it has here. If it is meant as one, give the note "${otherKey}".`,
  },
  "ignored-source": {
    severities: ["info"],
    meaning: "Git ignores the file, so its note is personal too",
    fix: "None is needed",
    words: ({ path }: { path: string }) =>
      `Git ignores this file, so its note is personal too. To share it, take ${path} out of .git/info/exclude.`,
  },
  "could-add": {
    severities: ["info"],
    meaning: "Another installer's lock file names skills that ws could keep up to date",
    fix: "Run the `ws add` that is shown",
    words: ({ from, same }: { from: string; same: string }) =>
      `To let ws keep these skills up to date, remove them and run: ws add ${from} --only '${same}'`,
  },
  "cannot-absorb": {
    severities: ["error"],
    meaning: "An edit cannot be taken into a note",
    fix: "Edit the note",
    words: {
      "added-text": "This edit touches text that ws has added to the note's own. Make it in the note.",
      unparsed: "Its keys do not parse. Mend them first.",
      "both-changed":
        "Its note has changed as well, and there is no copy of what ws last wrote here. Make the edit in the note.",
      generated: "It is generated from several notes, or is a script of ws's. Edit the notes.",
      pointer: "It only points to its note's text. Edit the note.",
      unwanted: "No note wants this any more. Keep what you need of it, and delete it.",
      runner: "It only calls ws's hook runner. Edit the note.",
      mixed: "It does not hold one note's text. Edit the note.",
      "note-refused-at": ({ reason, path }: { reason?: string; path?: string }) =>
        `The note would be refused: ${reason} (${path})`,
      "note-refused": ({ reason }: { reason: string }) => `The note would be refused: ${reason}`,
      "no-note": "It comes from no note that you can edit. Undo the edit, or publish with --force.",
      "no-edit": "Nothing that ws wrote has been edited here.",
    },
  },
  "absorb-conflict": {
    severities: ["error"],
    meaning: "Two edits do not fit together",
    fix: "Undo one",
    words: ({ paths }: { paths: readonly string[] }) =>
      `${paths.length > 1 ? `${paths.join(" and ")} were edited in ways that do not fit together` : "This edit does not fit the change that its note has had"}. Undo one, or make the change in the note.`,
  },
  "widening-edit": {
    severities: ["error", "warning"],
    meaning: "An edit lifts a limit",
    fix: "Add `--allow-widen`",
    words: {
      refused: ({ widenings, path }: { widenings: readonly string[]; path?: string }) =>
        `This edit lifts a limit: ${widenings.join("; ")}. To take it into ${path}, run again with --allow-widen.`,
      taken: ({ widenings }: { widenings: readonly string[] }) => `This edit lifts a limit: ${widenings.join("; ")}.`,
    },
  },
} satisfies Codes;
