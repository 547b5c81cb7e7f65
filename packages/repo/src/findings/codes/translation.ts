import type { Codes, Voice } from "../spec.js";

function notDelivered({ reason, fix }: { reason: string; fix: string }, { isPacked }: Voice): string {
  return `Not ${isPacked ? "packed" : "published"}: ${reason}. ${fix}`;
}

export const TRANSLATION = {
  withheld: {
    severities: ["warning"],
    meaning: "The target does not get the note, since it could not enforce a limit or would misread it",
    fix: "Leave the target out, or use `ap-allow-widening`",
    words: {
      "plugin-limit": ({ reason, allowKey }: { reason: string; allowKey: string }) =>
        `Not packed: ${reason}. To pack it there anyway, list the target under "${allowKey}".`,
      "plugin-name": ({ kind, path }: { kind: string; path?: string }) =>
        `Not packed: here it would be a ${kind}, and ${path} has that name. Rename one of the two.`,
      "personal-note": ({ path }: { path: string }) =>
        `Not published: git ignores this note, and here it would go into ${path}, which the team shares. Commit the note, or publish it with "ws publish --user".`,
      "personal-file": ({ path }: { path: string }) => `Not copied: git ignores this file, and ${path} is the team's.`,
      "personal-folder": ({ dirKey, pathsKey }: { dirKey: string; pathsKey: string }) =>
        `Not published: your own rules hold in every project, so "${dirKey}" names no folder. Use "${pathsKey}".`,
      note: notDelivered,
    },
  },
  "weak-rule": {
    severities: ["warning", "info"],
    meaning: "A rule or a guard does not hold in this harness. An approval that is needed once is an `info`",
    fix: "Limit that harness in another way",
    words: {
      "agent-allows": ({ file, lost }: { file: string; lost: readonly string[] }) =>
        `This agent's file allows what your own ${file} holds back: ${lost.join(", ")}. The agent's rules win, so take that "allow" out of it.`,
      "native-input":
        "The script gets this harness's own input, and its answer may not be understood, because ws cannot translate for it.",
      unenforced: ({ rules }: { rules: string }) => `Not enforced in this harness: ${rules}.`,
      caveat: ({ caveat }: { caveat: string }) => caveat,
      "plugin-path": ({ rules }: { rules: readonly string[] }) =>
        `This does not hold for the plugin's copy of that file, which has another path: ${rules.join(", ")}.`,
      "plugin-names": ({ name, harness }: { name?: string; harness: string }) =>
        `This hook looks for tools of "${name}" by name, and in a plugin ${harness} puts a prefix into those names.`,
      approval: ({ harness }: { harness?: string }) =>
        `${harness} gets this rule through a hook, once each person has approved that with /hooks.`,
    },
  },

  "reserved-name": {
    severities: ["warning"],
    meaning: "The target does not get the note, since it keeps that name for itself",
    fix: "Rename the note",
    words: {
      note: notDelivered,
    },
  },
  "broken-link": {
    severities: ["warning", "info"],
    meaning: "A relative link leads nowhere. It is an `info` if it was broken in the note",
    fix: "Put the file beside the note",
    words: {
      "in-plugin": ({ path }: { path?: string }) =>
        `In a plugin, this leads nowhere: ${path} is a folder, a note that is no packed skill, or excluded.`,
      "in-note": "This link leads nowhere in the note itself, so it is copied as it is.",
      "in-output": ({ path }: { path: string }) =>
        `From ${path}, this link leads nowhere: what it names is not published beside that file.`,
    },
  },
  "not-a-target": {
    severities: ["warning"],
    meaning: "A library renderer was asked for a target that the note leaves out",
    fix: "Skip that target",
    words: ({ targetsKey, target }: { targetsKey: string; target: string }) =>
      `"${targetsKey}" leaves ${target} out, so there is nothing to write.`,
  },
  "dropped-field": {
    severities: ["warning", "info"],
    meaning: "The target cannot carry a field, a tool, an event or the whole kind. A descriptive field is an `info`",
    fix: "Override it, or leave the target out",
    words: {
      "unmatched-tools": ({ tools }: { tools: readonly string[] }) =>
        `Left out of the agent's tools, as this harness has no match: ${tools.join(", ")}.`,
      "wider-tools": ({ tools, allowKey }: { tools: readonly string[]; allowKey: string }) =>
        `Left out of the agent's tools, as this harness's match grants more: ${tools.join(", ")}. To grant it anyway, list the target under "${allowKey}".`,
      "denied-too": ({ tools }: { tools: readonly string[] }) =>
        `This harness cannot tell them apart, so these are denied too: ${tools.join(", ")}.`,
      "deny-list":
        "This harness has no deny list, so the agent gets a list of the other common tools, and none besides.",
      "deny-patterns": ({ tools }: { tools: readonly string[] }) =>
        `This harness gets no patterns, so the whole tool is denied: ${tools.join(", ")}.`,
      placeholder: ({ placeholder }: { placeholder: string }) =>
        `This harness does not expand ${placeholder}, so it arrives as plain text.`,
      value: ({ problem }: { problem: string }) => `Left out: for this harness, ${problem}.`,
      "matcher-tools": ({ lost }: { lost: readonly string[] }) =>
        `Left out of the matcher, as this harness has no match: ${lost.join(", ")}.`,
      matcher: ({ reason }: { reason: string }) => `This harness ${reason}, so the hook runs every time.`,
      async: "This harness cannot run a hook in the background, so it waits for this one, and acts on its answer.",
      "allow-rules": ({ whyNoAllow, allows }: { whyNoAllow: string; allows: string }) =>
        `Left out, because ${whyNoAllow}: ${allows}.`,
      key: ({ key, kind }: { key: string; kind: string }) =>
        `"${key}" is left out: this harness has no use for it in a ${kind}.`,
      caveat: ({ caveat }: { caveat: string }) => caveat,
      "plugin-ask": ({ harness, rules }: { harness: string; rules: readonly string[] }) =>
        `In ${harness}, a plugin cannot ask, so these are denied: ${rules.join(", ")}.`,
      "plugin-key": ({ key, harness }: { key: string; harness: string }) =>
        `"${key}" is left out: ${harness} ignores it in a plugin.`,
      "plugin-paths": ({ harness }: { harness: string }) =>
        `In ${harness}, a plugin cannot limit a rule to some files, so this one is always loaded, under a line that names its files.`,
      "plugin-import": ({ harness, mention }: { harness: string; mention: string }) =>
        `${harness} takes ${mention} for an import, and puts an error in its place. Put it in backticks.`,
      "file-mention": ({ mention }: { mention: string }) =>
        `This harness does not expand ${mention}, so its model gets the path and not the file's text.`,
      script: ({ found, where, effect }: { found: string; where: string; effect: string }) =>
        `Here ${found} in ${where} would ${effect}. Overriding "command" ends this warning.`,
      import: ({ harness, mention }: { harness: string; mention: string }) =>
        `${harness} takes ${mention} for an import, and gives its model an error in its place. Put such words in backticks.`,
      note: notDelivered,
    },
  },
  "cross-read": {
    severities: ["warning", "info"],
    meaning: "A harness will read a copy that is not meant for it. It is an `info` when ws has dealt with it",
    fix: "Make the copies agree",
    words: {
      shielded: ({ harness, path, effect, how }: { harness: string; path: string; effect: string; how: string }) =>
        `${harness} also reads ${path}, and there ${effect}. So ${how}.`,
      unshielded: ({
        harness,
        path,
        effect,
        target,
        allowKey,
      }: {
        harness: string;
        path: string;
        effect: string;
        target: string;
        allowKey: string;
      }) =>
        `${harness} also reads ${path}, and there ${effect}. ws cannot keep it from that file. To accept that, list ${target} under "${allowKey}".`,
      "left-out": ({
        harness,
        where,
        kind,
        targetsKey,
      }: {
        harness: string;
        where: string;
        kind: string;
        targetsKey: string;
      }) => `${harness} also reads ${where}, so it gets this ${kind} although "${targetsKey}" leaves it out.`,
      withheld: ({
        harness,
        where,
        reason,
        targetsKey,
        canBeAccepted,
        allowKey,
      }: {
        harness: string;
        where: string;
        reason: string;
        targetsKey: string;
        canBeAccepted: boolean;
        allowKey: string;
      }) =>
        `${harness} loads the copy in ${where} anyway, although ${reason}. Leave that copy out with "${targetsKey}"${canBeAccepted ? `, or accept it with "${allowKey}"` : ""}.`,
      "mirrored-hook": ({ harness, ignored }: { harness: string; ignored: string }, { ws }) =>
        `${harness} runs this mirrored hook itself, and without its "${ignored}". "${ws("import")}" lets ws write an entry that it passes over.`,
      hooks: ({ harness, where }: { harness: string; where: string }) =>
        `${harness} also runs the hooks in ${where}, so it may run this one twice.`,
      "rule-override": ({ harness, paths }: { harness: string; paths: readonly string[] }) =>
        `${harness} reads both ${paths.join(" and ")}, so it gets this rule twice. Without the override it would get one copy.`,
      "server-override": ({ harness, file, key }: { harness: string; file: string; key: string }) =>
        `${harness} shares ${file} with another target, so it also gets the override of "${key}".`,
      "linked-folder": ({ harness, folder, lost }: { harness: string; folder: string; lost: readonly string[] }) =>
        `Through a link, ${harness} shares ${folder} with another target, and does not get its own ${lost.join(" and ")}.`,
      "other-name": ({ harness, where, kind, name }: { harness: string; where: string; kind: string; name: string }) =>
        `${harness} also reads ${where}, where this ${kind} is called "${name}", so it lists it twice. Give both copies that name.`,
      denied: ({ harness, where, file }: { harness: string; where: string; file: string }) =>
        `${harness} also reads ${where}, so ws denies the skill in ${file}.`,
      "listed-twice": ({ harness, where }: { harness: string; where: string }) =>
        `${harness} also reads ${where}, so it lists this skill twice. One of the two targets is enough.`,
      "may-prefer": ({ harness, where }: { harness: string; where: string }) =>
        `${harness} also reads ${where} and may prefer that copy, which differs from its own.`,
    },
  },
  "instruction-budget": {
    severities: ["warning", "error"],
    meaning:
      "Text is over what a harness reads, or every session starts with over 64 KiB of it. That is an error where a rule would be cut",
    fix: "Shorten it, or raise the limit",
    words: {
      cut: ({ harness, reason }: { harness: string; reason: string }) =>
        `${harness} cuts this file: ${reason}. Shorten it, or split it.`,
      large: ({ size, largest }: { size: string; largest: readonly string[] }) =>
        `Every session starts with ${size} of instructions, most of it from ${largest.join(", ")}. Scope rules to the paths that they are about, or move text into skills, which are read on demand.`,
      body: ({ maxBodyLength }: { maxBodyLength: number }) =>
        `The body is over the ${maxBodyLength} characters that this harness documents. Shorten it.`,
      rules: ({ harness, reason, key, file }: { harness: string; reason: string; key: string; file: string }) =>
        `${harness} would lose rules: ${reason}. Raise "${key}" in ${file}, or remove it.`,
    },
  },
  "shadowed-file": {
    severities: ["warning", "info"],
    meaning: "One file stops a harness from reading another. It is an `info` when ws has dealt with it",
    fix: "Run `ws import`",
    words: {
      "kept-loading": ({
        harness,
        sharedInstructions,
        file,
      }: {
        harness: string;
        sharedInstructions: string;
        file: string;
      }) =>
        `${harness} reads ${sharedInstructions} in place of this file, so ws lists it in ${file} to keep it loading.`,
      rules: (
        { harness, name, isAtTop, start }: { harness: string; name: string; isAtTop: boolean; start: string },
        { ws },
      ) =>
        `Because of this file, ${harness} does not read ${name}${isAtTop ? "" : ` when it starts ${start}`}, so it misses the rules there. Move its text elsewhere, or run "${ws("import")}".`,
      servers: ({ harness, file }: { harness: string; file: string }, { ws }) =>
        `${harness} does not read this file while ${file} exists. "${ws("import")}" moves its servers into notes.`,
    },
  },
} satisfies Codes;
