import type { Codes } from "../spec.js";

export const OVERRIDES = {
  "unknown-override-key": {
    severities: ["error"],
    meaning: "ws knows no such key for that harness, or the harness has no such kind",
    fix: "Correct it, or list it under `extraKeys`",
    words: {
      key: ({ target, kind, key, hint }: { target: string; kind: string; key: string; hint: string }) =>
        `${target} has no ${kind} key "${key}".${hint}`,
      body: ({ key, target, targetsKey }: { key: string; target: string; targetsKey: string }) =>
        `"${key}" cannot be overridden for ${target}: a note has one body. For other text, write a second note with "${targetsKey}".`,
      kind: ({ target, kind, key }: { target: string; kind: string; key: string }) =>
        `${target} takes no ${kind} keys, so "${key}" cannot apply. Remove this block.`,
    },
  },
  "bad-override-value": {
    severities: ["error"],
    meaning: "The value has the wrong type, or is not one of those allowed",
    fix: "Write it as the message shows",
    words: {
      "server-both": ({ target }: { target: string }) =>
        `For ${target} this server would have both a URL and a command or arguments. Keep one.`,
      value: ({
        path,
        target,
        expected,
        given,
        hint,
      }: {
        path: string;
        target: string;
        expected: string;
        given: string;
        hint: string;
      }) => `"${path}" for ${target} must be ${expected}, not ${given}.${hint}`,
      event: ({ target, value, hint }: { target: string; value: string; hint: string }) =>
        `${target} has no event ${value}.${hint}`,
    },
  },
  "duplicate-target": {
    severities: ["error"],
    meaning: "One target is given under two spellings",
    fix: "Join the two blocks",
    words: ({ name, spelling }: { name: string; spelling?: string }) =>
      `"${name}" and "${spelling}" are the same target. Join the two blocks.`,
  },
  "inert-override": {
    severities: ["warning", "info"],
    meaning: "The harness accepts the key and does not act on it",
    fix: "Remove it",
    words: {
      key: ({ key, harness, inert }: { key: string; harness: string; inert: string }) =>
        `"${key}" does nothing in ${harness}: ${inert}.`,
      mirrored: ({ path }: { path?: string }) =>
        `This harness reads ${path} itself, so "amend" changes nothing for it. Edit that file.`,
    },
  },
  "widening-override": {
    severities: ["warning"],
    meaning: "It grants a tool that the note withholds. It still applies",
    fix: "Narrow it, or use `ap-allow-widening`",
    words: ({ key, extra, allowKey }: { key: string; extra: readonly string[]; allowKey: string }) =>
      `The override of "${key}" grants ${extra.join(", ")} beyond the note's limit. Narrow it, or accept that with "${allowKey}".`,
  },
  "redundant-override": {
    severities: ["info"],
    meaning: "The output would be the same without it",
    fix: "Remove it",
    words: ({ path, target }: { path: string; target: string }) =>
      `The override of "${path}" equals what ${target} gets anyway. It can go.`,
  },
} satisfies Codes;
