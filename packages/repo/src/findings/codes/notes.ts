import { CONFIG_FILE } from "../../state/names.js";
import type { Codes } from "../spec.js";

const NAME_A_VARIABLE = "Put a variable in its place, as in ${API_TOKEN}.";

export const NOTES = {
  "invalid-yaml": {
    severities: ["error"],
    meaning: "The YAML does not parse",
    fix: "Correct the line that is named",
    words: {
      "hard-space": "This is a no-break space, which YAML does not take for a space. Retype it.",
      syntax: ({ reason, advice }: { reason: string; advice: string }) => `Not valid YAML: ${reason}. ${advice}`,
      "repeated-key": ({ key }: { key: string }) => `The key "${key}" is given twice. Keep one.`,
      alias: ({ reason }: { reason: string }) => `Not valid YAML: ${reason}. Text that starts with "*" needs quotes.`,
    },
  },
  "invalid-frontmatter": {
    severities: ["error"],
    meaning: "The frontmatter is not closed, or not at the top",
    fix: "Put it first, between two `---` lines",
    words: {
      buried: 'This looks like frontmatter, but the file does not start with a "---" line. Move it to the top.',
      unclosed: 'The frontmatter is never closed. End it with a "---" line.',
    },
  },
  "invalid-encoding": {
    severities: ["error"],
    meaning: "The text is neither UTF-8 nor UTF-16 with a byte-order mark, or the name is not UTF-8",
    fix: "Save it as UTF-8",
    words: {
      text: "This is not UTF-8 text, nor UTF-16 with a byte-order mark. Save it as UTF-8.",
      name: "This name is not UTF-8, so ws cannot open the file. Rename it.",
    },
  },
  "loose-yaml": {
    severities: ["warning"],
    meaning: "A value such as `Use when: x` was read as text, or a `#` cut a description short",
    fix: "Quote the value",
    words: {
      "as-text": ({ key }: { key: string }) =>
        `The value of "${key}" is not valid YAML and was read as text. Put it in quotes.`,
      comment: 'YAML takes the rest of this line for a comment. If "#" is part of the text, put it in quotes.',
    },
  },
  "wrong-shape": {
    severities: ["error"],
    meaning: "A value has the wrong type, or a key is set twice",
    fix: "Write it as the message shows",
    words: {
      holder: ({ holder, isList }: { holder: string; isList: boolean }) =>
        `"${holder}" must be ${isList ? "a list" : "a map"} for ws to add to it.`,
      "top-level": "Expected a JSON object at the top level.",
      protocol: ({ protocolKey, protocol }: { protocolKey: string; protocol: string }) =>
        `"${protocolKey}" must be claude or native, not ${protocol}.`,
      server: ({ key, otherKey }: { key: string; otherKey: string }) =>
        `"${key}" cannot stand beside "${otherKey}". Remove one.`,
      glob: "A glob cannot hold a line break or a control character.",
      folder: ({ dirKey, dir }: { dirKey: string; dir: string }) =>
        `"${dirKey}" must be one folder inside the repository, not ${dir}.`,
      overrides: ({ target, block }: { target: string; block: string }) =>
        `The overrides for ${target} must be a map of keys to values, not ${block}.`,
      "same-key": ({ key, otherKey }: { key: string; otherKey?: string }) =>
        `"${key}" and "${otherKey}" are the same key. Keep one.`,
      value: ({
        key,
        expected,
        isBlank,
        written,
      }: {
        key: string;
        expected: string;
        isBlank: boolean;
        written: string;
      }) => `"${key}" must be ${expected}, not ${isBlank ? "empty" : written}.`,
      "set-twice": ({ key, target }: { key: string; target: string }) =>
        `"${key}" is set twice for ${target}. Keep one.`,
      lines: 'Expected "key: value" lines, with a space after each colon.',
      amend: "A mirrored file's place decides its kind and its folder, so these cannot be amended.",
      setting: ({ key, expected, written }: { key: string; expected: string; written: string }) =>
        `"${key}" must be ${expected}, not ${written}.`,
      "setting-twice": ({ key }: { key: string }) => `"${key}" is given twice. Keep one.`,
    },
  },
  "missing-field": {
    severities: ["error"],
    meaning: "A required key is absent",
    fix: "Add the key",
    words: {
      document: ({ kind, key }: { kind: string; key: string }) => `This ${kind} needs a "${key}" in its frontmatter.`,
      event: ({ key }: { key: string }) => `A hook needs "${key}", such as PreToolUse.`,
      command: ({ commandKey }: { commandKey: string }) => `A hook needs "${commandKey}".`,
      server: ({ command, url }: { command: string; url: string }) => `An MCP server needs "${command}" or "${url}".`,
      rules: ({ denyKey, askKey, allowKey }: { denyKey: string; askKey: string; allowKey: string }) =>
        `A permission note needs "${denyKey}", "${askKey}" or "${allowKey}".`,
      "plugin-name":
        'The plugin has no name yet. Add a line to ws.yaml, such as "plugin: { name: kit, version: 1.0.0, description: Our agent set-up. }".',
      targets: '"targets" is required, for example "targets: [claude, codex]".',
      name: '"plugin" needs a "name", for example "name: kit".',
    },
  },
  "empty-note": {
    severities: ["error"],
    meaning: "The note holds nothing",
    fix: "Write it, or delete it",
    words: "This note is empty. Write it, or delete it.",
  },
  "unknown-key": {
    severities: ["warning"],
    meaning: "ws does not know this `ap-` key or this setting",
    fix: "Correct it, or remove it",
    words: {
      metadata: ({ key }: { key: string }) =>
        `"${key}" belongs at the top level. Under "metadata" it reaches no output.`,
      note: ({ key, hint }: { key: string; hint: string }) =>
        `ws does not know "${key}", so it reaches no output.${hint}`,
      personal: ({ key, advice }: { key: string; advice: string }) =>
        `"${key}" has no effect in your own ${CONFIG_FILE}. ${advice}`,
      setting: ({ key, hint }: { key: string; hint: string }) => `ws does not know the setting "${key}".${hint}`,
    },
  },
  "misplaced-key": {
    severities: ["warning", "error"],
    meaning: "A key does nothing where it stands. That is an error for a limit",
    fix: "Move it",
    words: {
      "no-prefix": ({ key, meant, overrides }: { key: string; meant: string; overrides: string }) =>
        `"${key}" would reach no harness. Write "${meant}", or put it under "${overrides}" for one target.`,
      "other-kind": ({
        key,
        kinds,
        kind,
        overrides,
      }: {
        key: string;
        kinds: readonly string[];
        kind: string;
        overrides: string;
      }) =>
        `"${key}" is for ${kinds.join(" and ")} notes, so it does nothing in this ${kind}. Remove it, or use "${overrides}".`,
      "harness-key": ({ key, overrides }: { key: string; overrides: string }) =>
        `"${key}" reaches no harness from here. Put it under "${overrides}", per target.`,
      amend: ({ stem, key, overrides }: { stem: string; key: string; overrides: string }) =>
        `"amend" takes only keys that start with "${stem}-". Put "${key}" under "${overrides}" for one target, or edit the file.`,
    },
  },
  "unknown-kind": {
    severities: ["error"],
    meaning: "There is no kind of this name",
    fix: "Use one that the message lists",
    words: {
      none: ({ folders, kindKey }: { folders: readonly string[]; kindKey: string }) =>
        `This note has no kind. Move it into ${folders.join("/, ")}/, or give it "${kindKey}".`,
      note: ({ declared, hint, kinds }: { declared: string; hint: string; kinds: readonly string[] }) =>
        `"${declared}" is not a kind.${hint} Kinds: ${kinds.join(", ")}.`,
      setting: ({ word, kinds }: { word: string; kinds: readonly string[] }) =>
        `"${word}" is not a kind. Kinds: ${kinds.join(", ")}.`,
    },
  },
  "unknown-target": {
    severities: ["error"],
    meaning: "There is no target of this name",
    fix: "See `ws matrix`",
    words: {
      name: ({ name, targets, meant }: { name: string; targets: readonly string[]; meant?: string }) =>
        `"${name}" is not a target.${meant ? ` Did you mean "${meant}"?` : ""} Targets: ${targets.join(", ")}.`,
      "not-listed": ({ target }: { target: string }) =>
        `${target} is not among the targets in ${CONFIG_FILE}. Add it there.`,
    },
  },
  "unknown-event": {
    severities: ["error"],
    meaning: "There is no hook event of this name",
    fix: "Use Claude Code's name for it",
    words: ({ typed, canonical, hint }: { typed: string; canonical?: string; hint: string }) =>
      `"${typed}" is not one of Claude Code's hook events.${canonical ? ` Did you mean "${canonical}"?` : hint}`,
  },
  "unknown-tool": {
    severities: ["warning", "error"],
    meaning: "This is not one of Claude Code's tools. That is an error for a misspelt denial",
    fix: "Use Claude Code's name for it",
    words: ({ name, hint }: { name: string; hint: string }) =>
      `"${name}" is not one of Claude Code's tool names.${hint}`,
  },
  "malformed-rule": {
    severities: ["error"],
    meaning: "Claude Code would not act on this permission rule",
    fix: "Write it as the message shows",
    words: ({ text, fault }: { text: string; fault: string }) => `${text} is no permission rule: ${fault}.`,
  },
  "duplicate-name": {
    severities: ["error"],
    meaning: "Two notes of one kind share a name, or two sources do",
    fix: "Rename one",
    words: {
      source: ({ name, from }: { name: string; from: string }) =>
        `The name "${name}" is taken by ${from}. Give this source another with --name.`,
      notes: ({ path, otherPath, kind, name }: { path?: string; otherPath?: string; kind: string; name: string }) =>
        `${path} and ${otherPath} are both the ${kind} "${name}". Rename one.`,
      "in-source": ({
        path,
        otherPath,
        kind,
        name,
        item,
      }: {
        path?: string;
        otherPath?: string;
        kind: string;
        name: string;
        item: string;
      }) =>
        `${path} and ${otherPath} are both the ${kind} "${name}". Leave one out with --exclude ${item}, or rename the source's notes with --prefix.`,
    },
  },
  "not-a-note": {
    severities: ["info", "warning"],
    meaning: "A page in the vault has no kind. That is a warning in a misspelt folder",
    fix: "Move it into a kind's folder",
    words: ({ hint }: { hint: string }) =>
      `This file is not published: it has no kind, by its folder or by a key.${hint}`,
  },
  "missing-config": {
    severities: ["error"],
    meaning: "There is no `ws.yaml`",
    fix: "Run `ws mirror` or `ws init`",
    words: ({ isUser, root }: { isUser: boolean; root: string }, { ws }) =>
      `There is no ${CONFIG_FILE} ${isUser ? `in ${root}` : "here or above"}. Run "${ws("mirror")}" to share the agent files that you have, or "${ws("init")}" to start without any.`,
  },
  "missing-vault": {
    severities: ["error", "warning"],
    meaning:
      "The vault or a source is absent, or git has not checked out its notes. That is a warning while there are no outputs",
    fix: "Restore it, or correct `ws.yaml`",
    words: {
      source: ({ name, folder }: { name: string; folder: string }, { ws }) =>
        `The source "${name}" is not in ${folder}. "${ws("update")} ${name}" brings it, and "${ws("remove")} ${name}" drops it.`,
      folder: ({ vault, hasOutputs }: { vault: string; hasOutputs: boolean }) =>
        `The vault "${vault}" does not exist, so ${hasOutputs ? "publishing would remove every output" : "there are no notes"}. Correct "vault" in ${CONFIG_FILE}, or create the folder.`,
      checkout: ({ fix }: { fix: string }) =>
        `Git has not checked this out, and publishing would remove its outputs. ${fix}`,
    },
  },
  "not-checked-out": {
    severities: ["warning"],
    meaning: "Git has not checked out a mirrored file, so its outputs stay as they are",
    fix: "Check it out",
    words: ({ fix }: { fix: string }) => `Git has not checked this out, so its outputs stay as they are. ${fix}`,
  },
  "dangling-link": {
    severities: ["error", "warning"],
    meaning: "A link leads to nothing. Among mirrored files that is a warning",
    fix: "Mend the link, or remove it",
    words: ({ path }: { path: string }) =>
      `This link leads to ${path}, which is not there. If that lies in a submodule, run "git submodule update --init".`,
  },
  "literal-secret": {
    severities: ["error", "warning"],
    meaning: "A secret is written out. That is an error in a note",
    fix: "Put a variable in its place",
    words: {
      edit: ({ reason }: { reason: string }) => `The edit is not taken: ${reason}. ${NAME_A_VARIABLE}`,
      note: ({
        reason,
        asset,
        isUser,
        allowSecretKey,
      }: {
        reason: string;
        asset?: string;
        isUser: boolean;
        allowSecretKey: string;
      }) => {
        const keepPrivate = isUser ? "Make that file readable by you alone." : "Have git ignore that file.";
        return `Not published: ${reason}, and ws would copy it to every harness. ${asset ? keepPrivate : NAME_A_VARIABLE} If it is none, give the note "${allowSecretKey}: true".`;
      },
      item: ({ what, reason }: { what: string; reason?: string }) =>
        `The ${what} is left as it is: ${reason}, and ws would copy it to every harness. ${NAME_A_VARIABLE}`,
      source: ({ item, reason }: { item: string; reason: string }) =>
        `${item} is left out: ${reason}, and ws would copy it into your repository.`,
      "held-back": ({ isNote, reason, path }: { isNote: boolean; reason: string; path: string }) =>
        `${isNote ? "This note" : "A file"} is not packed: ${reason}. If it may be handed out, list ${path} under "include" of "plugin".`,
    },
  },
  "git-failed": {
    severities: ["error"],
    meaning: "Git fails or is missing, so ws cannot tell what it ignores",
    fix: "Mend what git reports",
    words: {
      object:
        'This clone lacks some files of that commit, as a partial one does. Run "git fetch --refetch", or clone it without a filter.',
      failing: ({ said }: { said: string }) =>
        `Git fails here, so ws cannot tell which files must stay out of it, and has stopped. Git says: ${said}`,
      absent: ({ pattern, file }: { pattern: string; file: string }) =>
        `"${pattern}" in ${file} covers this file, and without git ws cannot keep what it makes from it out of a commit. Put git on PATH.`,
    },
  },
  "unused-acknowledgement": {
    severities: ["warning"],
    meaning: "An entry under `acknowledge` matches no warning",
    fix: "Remove the entry",
    words: ({ isOfError, entry }: { isOfError: boolean; entry: string }) =>
      `${isOfError ? "Errors, prompt-root changes and hidden text cannot be acknowledged" : "No warning matches it any more"}, so remove this entry: ${entry}.`,
  },
  "home-folder": {
    severities: ["error"],
    meaning: "ws was run in your home folder, which is not a project",
    fix: "Go to a project, or add `--user`",
    words: `This is your home folder, whose harness files apply to all your projects. Run ws in a project's folder. If this folder really is one, write a ${CONFIG_FILE} here first.`,
  },
  "limit-exceeded": {
    severities: ["error"],
    meaning: "A file, a vault or a source is past a size limit",
    fix: "Split it",
    words: {
      aliases: ({ aliases }: { aliases: number }) => `YAML aliases expand more than the limit of ${aliases} times.`,
      size: ({ what, bytes }: { what: string; bytes: number }) =>
        `${what} is over the limit of ${bytes >= 2 ** 20 ? `${bytes / 2 ** 20} MiB` : `${bytes / 2 ** 10} KiB`}.`,
      nesting: ({ nesting }: { nesting: number }) => `Values are nested deeper than the limit of ${nesting} levels.`,
      source: ({ limit }: { limit: string }) => `The source is over the limit of ${limit}. Name a folder in it.`,
      notes: ({ limit }: { limit: string }) => `The vault holds more than the limit of ${limit} notes.`,
    },
  },
} satisfies Codes;
