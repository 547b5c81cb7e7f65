import type { Codes } from "../spec.js";

export const COMMANDS = {
  usage: {
    severities: ["error"],
    meaning: "The arguments are wrong. The exit code is 2",
    fix: "See `--help`",
    words: ({ reason }: { reason: string }) => reason,
  },
  "no-such-note": {
    severities: ["error", "warning"],
    meaning: "No note has this name. Under `amend` or `--only` that is a warning",
    fix: "Correct the name",
    words: {
      query: ({
        query,
        vault,
        hasMirrored,
        hint,
      }: {
        query: string;
        vault: string;
        hasMirrored: boolean;
        hint: string;
      }) => `There is no note "${query}" in ${vault}/${hasMirrored ? " or among the mirrored files" : ""}.${hint}`,
      amend: ({ glob, hint }: { glob: string; hint: string }) =>
        `No mirrored or added note is called "${glob}".${hint}`,
      source: ({ glob }: { glob: string }) => `Nothing in the source matches "${glob}".`,
    },
  },
  "ambiguous-note": {
    severities: ["error"],
    meaning: "Several notes have this name",
    fix: "Give the path",
    words: ({ query, names }: { query: string; names: readonly string[] }) =>
      `"${query}" could be ${names.join(" or ")}. Give the path.`,
  },
  "no-such-override": {
    severities: ["error"],
    meaning: "The note has no such override to remove",
    fix: "Correct the key",
    words: ({ key, target }: { key: string; target: string }) =>
      `This note has no override "${key}" for ${target}, so there is nothing to remove.`,
  },
  "wrong-kind": {
    severities: ["error"],
    meaning: "A library renderer was given a note that it does not render",
    fix: "Use `renderNote`",
    words: {
      "no-file": ({ target, kind }: { target: string; kind: string }) =>
        `${target} gets no file of its own for this ${kind}. Use renderNote.`,
      "no-toml": ({ target, kind }: { target: string; kind: string }) =>
        `${target} does not get this ${kind} as a TOML command. Use renderNote.`,
      "no-hooks": ({ target }: { target: string }) => `${target} has no hooks file. Use renderNote.`,
    },
  },
  "status-warning": {
    severities: ["warning"],
    meaning: "A status check has warned",
    fix: "Follow its advice",
    words: ({ id, message, fix }: { id: string; message: string; fix?: string }) =>
      `${id}: ${message}${fix ? ` ${fix}` : ""}`,
  },
  "unknown-check": {
    severities: ["warning"],
    meaning: "There is no status check of this name",
    fix: "See `ws status`",
    words: ({ id }: { id: string }) =>
      `status.disable names "${id}", but there is no such check. "ws status" lists them.`,
  },
  "mandatory-check": {
    severities: ["error", "warning"],
    meaning: "That check cannot be silenced",
    fix: "Review the changes",
    words: ({ id }: { id: string }, { ws }) =>
      `${id} cannot be silenced, because an agent could do so too. Review with \`${ws("roots diff")}\`, then \`${ws("roots accept")}\`.`,
  },
  "hook-file-refused": {
    severities: ["error"],
    meaning: "`ws status install` cannot edit that file",
    fix: "Rename it",
    words: "This file was not written by ws. Rename it.",
  },
  "program-in-project": {
    severities: ["error"],
    meaning: "This ws lies inside the project, where an agent could replace it",
    fix: "Run a copy that is installed elsewhere",
    words: ({ path }: { path: string }) =>
      `${path} is inside this project, where an agent could replace it. Run a copy that is installed elsewhere.`,
  },
  "internal-error": {
    severities: ["error"],
    meaning: "ws has a bug",
    fix: "Report it, with what `WS_DEBUG=1` shows",
    words: ({ reason }: { reason: string }) => `${reason}. This is a bug in ws; WS_DEBUG=1 shows where.`,
  },
  "malformed-call": {
    severities: ["error"],
    meaning: "`ws can` was given something that is no call",
    fix: "Write it as in Claude Code's rules",
    words: ({ fault }: { fault: string }) =>
      `This is no call: ${fault} Write one as "Bash(git push -f)", "Read(.env)" or "mcp__server__tool".`,
  },
  "unknown-revision": {
    severities: ["error"],
    meaning: "Git cannot give the commit to compare with",
    fix: "Run the fetch that the message names",
    words: {
      absent: ({ revision, fetch }: { revision: string; fetch: string }) =>
        `Git knows no commit "${revision}" here. If the name is right, run "${fetch}".`,
      unrelated: ({ revision, fetch }: { revision: string; fetch: string }) =>
        `This clone does not reach back to where the branch left "${revision}". Run "${fetch}".`,
      "no-git": "This folder is not in a git repository, so there is nothing to compare with.",
    },
  },
} satisfies Codes;
