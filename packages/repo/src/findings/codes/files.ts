import type { Codes } from "../spec.js";

export const FILES = {
  "invalid-json": {
    severities: ["error"],
    meaning: "A JSON file does not parse",
    fix: "Correct the line that is named",
    words: ({ reason }: { reason: string }) => `Not valid JSON: ${reason}. Correct it, and run ws again.`,
  },
  "invalid-toml": {
    severities: ["error"],
    meaning: "A TOML file does not parse",
    fix: "Correct the line that is named",
    words: ({ reason }: { reason: string }) => `Not valid TOML: ${reason}. Correct it, and run ws again.`,
  },
  "broken-fence": {
    severities: ["error"],
    meaning: "A file's fence markers do not pair up, or a rule holds one",
    fix: "Correct those lines",
    words: {
      unpaired: ({ reason }: { reason: string }) =>
        `The BEGIN and END comments in this file do not pair up: ${reason}. Correct those lines.`,
      "in-rule": ({ file }: { file: string }) =>
        `A rule cannot hold a BEGIN or END comment, because such lines mark ws's text in ${file}. Reword this line.`,
    },
  },
  "cannot-edit": {
    severities: ["error"],
    meaning: "The edit would change other content too",
    fix: "Make it by hand",
    words: {
      "inline-toml": ({ key }: { key: string }) =>
        `ws cannot edit "${key}" while it, or its parent, is written inline. Give each server a [${key}] table.`,
      frontmatter: ({ reason }: { reason?: string }) => `This frontmatter cannot be edited safely. ${reason}`,
      "other-keys": ({ key }: { key: string }) => `Changing "${key}" would change other keys too. Edit it by hand.`,
      "in-list": ({ key }: { key: string }) => `"${key}" is inside a list or a YAML alias. Edit it by hand.`,
      config: "This file cannot be edited safely. Make the change by hand.",
      "other-settings": ({ key }: { key: string }) =>
        `Changing "${key}" would change other settings too. Edit it by hand.`,
    },
  },
  "unsafe-path": {
    severities: ["error", "warning"],
    meaning: "A link or a name leads where ws does not write. In `.ws/published.json` that is a warning",
    fix: "Remove the link, or rename the note",
    words: {
      start: ({ at }: { at: string }) => `${at} is not a folder inside the workspace.`,
      init: ({ folder }: { folder: string }) =>
        `${folder} must be a folder inside the workspace, not a file or a link to elsewhere. Move it away.`,
      record: ({ path }: { path: string }) =>
        `ws never writes to ${path}, so its record is ignored, and dropped at the next publish.`,
      name: "ws does not write a file of this name. Rename its note.",
      "plugin-link": ({ real }: { real: string }) =>
        `A link leads from here to ${real}, and a plugin holds only files of its own. Remove the link.`,
      "plugin-place": ({ path, isInVault }: { path: string; isInVault: boolean }) =>
        `The plugin would be written to ${path}, ${isInVault ? "among your notes" : "among the files of git or ws"}. Choose another folder with --out.`,
      "plugin-home": "The plugin cannot be the home folder. Choose another with --out.",
      "leads-out": ({ path }: { path: string }) =>
        `A link leads ${path} out of the project, so it was not written. Remove the link.`,
      "is-link": ({ path }: { path: string }) => `${path} is a symbolic link, so it was not written. Remove the link.`,
      vault: ({ place }: { place: string }) =>
        `This output would land in the vault (${place}) and overwrite notes. Remove the link, or move the vault.`,
      "circle-at": ({ link }: { link: string }) => `The link ${link} leads in a circle. Remove it.`,
      outside: ({ link }: { link: string }) =>
        `The link ${link} leads outside the repository's files, where ws does not go. Remove or replace it.`,
      circle: "This link leads in a circle. Remove it.",
      "record-link": "This is a link, and ws keeps no record behind one. Remove the link.",
      "source-file": ({ path, problem }: { path: string; problem: string }) =>
        `The source is refused: ${path} ${problem}.`,
      source: ({ problems }: { problems: string }) => `The source is refused: ${problems}.`,
      template: ({ linked }: { linked: string }) => `${linked} is a link, and ws does not write through it.`,
    },
  },
  "not-a-file": {
    severities: ["error"],
    meaning: "Something other than a file stands at that path",
    fix: "Move it away",
    words: {
      "folder-in-the-way": ({ note }: { note: string }) =>
        `This folder holds files that ws did not write, and ${note} needs a link here. Move it out of the way.`,
      other: "Expected a regular file here. Move this out of the way.",
    },
  },
  "not-a-folder": {
    severities: ["error"],
    meaning: "Something other than a folder stands at that path",
    fix: "Move it away",
    words: {
      output: "ws needs a folder here. Move this out of the way.",
      plugin: ({ path }: { path: string }) =>
        `The plugin needs a folder at ${path}. Move that out of the way, or choose another with --out.`,
    },
  },
  "file-in-use": {
    severities: ["error"],
    meaning: "Another program holds an output open",
    fix: "Close it, and run ws again",
    words: "Another program has this open, or it is read-only. Close that program, and run ws again.",
  },
  "cannot-link": {
    severities: ["error"],
    meaning: "An output is a symbolic link, and none can be made here",
    fix: "Allow links, or set `links: false`",
    words:
      'This output is a symbolic link, and none can be made here, so nothing was written. On Windows, turn on Developer Mode and run "git config core.symlinks true". Or let a teammate publish this change, or set "links: false" in ws.yaml.',
  },
  "link-as-file": {
    severities: ["warning"],
    meaning: "Git has checked a symbolic link out as a plain file",
    fix: "Allow links, and check out again",
    words: ({ count }: { count: number }) =>
      `Git has checked out ${count > 0 ? `this symbolic link and ${count} more as plain files` : "this symbolic link as a plain file"}, which no harness follows. ws plans as if git had made links. To have real ones on Windows, turn on Developer Mode, run "git config core.symlinks true", and check the project out again.`,
  },
  "unportable-name": {
    severities: ["warning"],
    meaning: "Git could not check out a note or its output on Windows under this name",
    fix: "Rename it",
    words: ({ name, path }: { name?: string; path: string }) =>
      `Windows allows no file or folder called "${name}", so git could not check out ${path} there. Rename it.`,
  },
  "changed-meanwhile": {
    severities: ["error"],
    meaning: "A file was saved while ws was working",
    fix: "Run ws again",
    words: "This file changed while ws was working, so ws has left it as it is. Run it again.",
  },
  "io-error": {
    severities: ["error"],
    meaning: "The system refused a read or a write",
    fix: "Mend what the system reports",
    words: ({ reason }: { reason: string }) => reason,
  },
} satisfies Codes;
