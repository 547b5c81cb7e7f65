import type { CommandSpec, Flag } from "./command.js";

export const GLOBAL_FLAGS: Flag[] = [
  { flags: "--cwd <dir>", help: "run as if started in this folder" },
  { flags: "--json", help: "print the result as one JSON object, for scripts" },
  { flags: "--verbose", help: "list every finding and file, and shorten nothing" },
];

export const GROUPS: Record<string, string> = {
  override: "give a note a setting that holds for one harness only",
  roots: "review changes to the files that agents obey",
  template: "update from the template that you started with, and manage saved templates",
};

const DRY_RUN: Flag = { flags: "--dry-run", help: "show what would change, and write nothing" };

const USER: Flag = { flags: "--user", help: "work on your personal set-up, which applies to every project" };
const ALLOW_RUN: Flag = {
  flags: "--allow-run",
  help: "also take what can run code: hooks, MCP servers, pre-approved tools and shell commands",
};

const ALLOW_WIDEN: Flag = {
  flags: "--allow-widen",
  help: "also take a change that lifts a limit, such as a deny rule, a guard hook or a list of tools",
};

/** The commands of ws. Each loads its code only when it runs. */
export const COMMANDS: CommandSpec[] = [
  {
    name: "loads",
    args: "[target]",
    argsHelp: ["show only this harness, such as claude"],
    help: "show which files each harness loads, misses or gets twice",
    details: "It works in any repository, with or without ws.yaml, and writes nothing.",
    flags: [
      { flags: "--at <dir>", help: "the folder that the harness starts in (default: the current one)" },
      { flags: "--user", help: "also show what each harness loads from your home folder" },
    ],
    load: async () => (await import("./commands/loads.js")).loads,
  },
  {
    name: "can",
    args: "<call>",
    argsHelp: ['a use of a tool, such as "Bash(git push -f)" or "Read(.env)"'],
    help: "say what each harness does with a call, and which rule decides",
    details: "It works in any repository, with or without ws.yaml. It writes nothing, and never makes the call.",
    flags: [
      { flags: "--target <target>", help: "ask about this harness only", repeatable: true },
      { flags: "--at <dir>", help: "the folder that the harness starts in (default: the current one)" },
      { flags: "--user", help: "also read the rules in your home folder" },
      { flags: "--run-hooks", help: "run the repository's own hook scripts, to see what they answer" },
      {
        flags: "--expect <decision>",
        help: "fail unless every harness gives this answer",
        choices: ["deny", "ask", "allow", "default", "unknown"],
      },
    ],
    load: async () => (await import("./commands/can.js")).can,
  },
  {
    name: "mirror",
    help: "share the agent files that you have with other harnesses",
    details:
      "It lists those files in ws.yaml, and adds a schema so that your editor can complete that file. Your files stay where they are, and you go on editing them there. Then `ws publish` gives each harness what it lacks.",
    flags: [
      {
        flags: "--target <target>",
        help: "a harness to share them with (default: the usual five, and the others that have files here)",
        repeatable: true,
      },
      {
        flags: "--share <kinds>",
        help: "also share rules, agents, commands, hooks, mcp or all (a new ws.yaml shares instructions, skills and permissions)",
        repeatable: true,
      },
      { flags: "--links", help: "use symbolic links in place of identical copies, as a new ws.yaml does" },
      { flags: "--no-links", help: "write copies, for a team whose checkouts cannot hold links" },
      DRY_RUN,
      USER,
    ],
    load: async () => (await import("./commands/mirror.js")).mirror,
  },
  {
    name: "init",
    args: "[dir]",
    argsHelp: ["the folder to set up (default: the repository that you are in)"],
    help: "set up ws with starter notes, or from a template",
    details:
      "It writes ws.yaml and a vault. If the repository has agent files already, start with `ws mirror` instead.",
    flags: [
      { flags: "--template <source>", help: "start from this folder, git URL, zip or saved template" },
      { flags: "--ref <ref>", help: "the template's branch, tag or commit" },
      {
        flags: "--force",
        help: "restore missing starter files; with --template, also replace files that differ, after a backup",
      },
      USER,
    ],
    load: async () => (await import("./commands/init.js")).init,
  },

  {
    name: "import",
    args: "[paths...]",
    argsHelp: ["import only these files or folders"],
    help: "turn the agent files that you have into notes",
    details:
      "From then on you edit the notes, and `ws publish` writes the agent files. Copies of the originals go to .ws/backups/. To go on editing the files where they are, use `ws mirror` instead.",
    flags: [
      {
        flags: "--from <target>",
        help: "import only this harness's files (default: all that are here)",
        repeatable: true,
      },
      DRY_RUN,
      USER,
    ],
    load: async () => (await import("./commands/import.js")).importFiles,
  },
  {
    name: "add",
    args: "<source>",
    argsHelp: ["owner/repo[/path][@ref], a git URL, a zip or a folder"],
    help: "copy notes from another repository into your vault",
    details: "ws records the repository as a source, so that `ws update` can fetch its later changes.",
    flags: [
      {
        flags: "--name <name>",
        help: "the name of the source's folder in vault/sources (default: taken from its address)",
      },
      { flags: "--ref <ref>", help: "the branch, tag or commit to take" },
      {
        flags: "--only <glob>",
        help: "take only the notes that match, such as skills/python-*, or only the plugin of this name",
        repeatable: true,
      },
      {
        flags: "--exclude <glob>",
        help: "leave out the notes that match, such as agents/reviewer or kit/agents/reviewer, or the plugin of this name",
        repeatable: true,
      },
      { flags: "--prefix <prefix>", help: "put this before the name of each note, so that none clashes with yours" },
      {
        flags: "--target <target>",
        help: "a harness for a new ws.yaml (default: each one that you use)",
        repeatable: true,
      },
      ALLOW_RUN,
      ALLOW_WIDEN,
      { flags: "--list", help: "show what the source offers, and write nothing" },
      DRY_RUN,
      USER,
    ],
    load: async () => (await import("./commands/sources.js")).add,
  },
  {
    name: "update",
    args: "[names...]",
    argsHelp: ["update only these sources"],
    help: "fetch the newest notes of each source, and keep your edits",
    flags: [DRY_RUN, ALLOW_RUN, ALLOW_WIDEN, USER],
    load: async () => (await import("./commands/sources.js")).update,
  },
  {
    name: "outdated",
    help: "fail if a source or the template has a newer version",
    details: "It writes nothing.",
    flags: [USER],
    load: async () => (await import("./commands/sources.js")).outdated,
  },
  {
    name: "remove",
    args: "<name>",
    argsHelp: ["the source's name in ws.yaml"],
    help: "remove a source and its notes",
    details: "ws keeps a backup of the files that you edited.",
    flags: [USER],
    load: async () => (await import("./commands/sources.js")).remove,
  },
  {
    name: "publish",
    help: "write the files that each harness needs, in its own format",
    details:
      "It reads your notes and the files under `mirror` in ws.yaml, and writes outputs for each target. It changes only files on this machine, and uploads nothing.",
    flags: [
      { flags: "--target <target>", help: "write for this harness only, and leave the others alone", repeatable: true },
      DRY_RUN,
      {
        flags: "--force",
        help: "also replace files that were edited by hand or that ws did not write, after a backup",
      },
      { flags: "--watch", help: "publish again whenever a note is saved" },
      USER,
    ],
    load: async () => (await import("./commands/publish.js")).publish,
  },
  {
    name: "check",
    help: "find what a harness rejects or cannot reach, and outputs that are out of date",
    details:
      "It works in any repository, with or without ws.yaml, and writes nothing there. It fails on an error, such as settings that a harness drops, a guard that cannot run, or an output that is missing or was edited by hand.",
    flags: [
      { flags: "--since <ref>", help: "report only what is new since the branch left this one, such as origin/main" },
      { flags: "--strict", help: "also fail on a warning that ws.yaml does not acknowledge" },
      {
        flags: "--strict-prompt-roots",
        help: "also fail if a prompt root differs from the baseline, or without one from the last commit",
      },
      { flags: "--format <format>", help: "how to print the findings", choices: ["text", "sarif", "github"] },
      USER,
    ],
    load: async () => (await import("./commands/check.js")).check,
  },
  {
    name: "diff",
    args: "[ref]",
    argsHelp: ["the commit to compare the working tree with (default: HEAD)"],
    help: "say what a change lets each harness load and do",
    details: "It works in any git repository, with or without ws.yaml, and writes nothing. What widens comes first.",
    flags: [{ flags: "--format <format>", help: "how to print the changes", choices: ["text", "markdown"] }],
    load: async () => (await import("./commands/diff.js")).diff,
  },
  {
    name: "pack",
    help: "build the notes into plugins that each harness can install",
    details: "The plugin's name and version come from `plugin` in ws.yaml.",
    flags: [
      { flags: "--out <dir>", help: "the folder to build (default: plugin, beside ws.yaml)" },
      { flags: "--check", help: "fail if the built folder is out of date, and write nothing" },
      {
        flags: "--force",
        help: "also replace files that were edited by hand or that ws did not write, after a backup",
      },
    ],
    load: async () => (await import("./commands/pack.js")).pack,
  },
  {
    name: "absorb",
    args: "[paths...]",
    argsHelp: ["take the edits of these outputs only"],
    help: "copy hand edits from outputs back into their notes",
    flags: [DRY_RUN, ALLOW_WIDEN, USER],
    load: async () => (await import("./commands/absorb.js")).absorb,
  },
  {
    name: "eject",
    help: "stop using ws, and keep the files that the harnesses load",
    details: "It removes ws.yaml, the .ws folder, ws's marks in other files and its start-up hook. The vault stays.",
    flags: [
      { flags: "--remove-outputs", help: "also remove every file and entry that ws wrote for a harness" },
      DRY_RUN,
      USER,
    ],
    load: async () => (await import("./commands/eject.js")).eject,
  },
  {
    name: "preview",
    args: "<note>",
    argsHelp: ["the note's path, or a name such as reviewer or agents/reviewer"],
    help: "show what each harness would get for one note",
    details: "It writes nothing.",
    flags: [{ flags: "--target <target>", help: "show this harness only", repeatable: true }, USER],
    load: async () => (await import("./commands/preview.js")).preview,
  },
  {
    name: "override set",
    args: "<note> <target> <key> <value>",
    argsHelp: [
      "the note's path, or a name such as reviewer or agents/reviewer",
      "the harness, such as codex",
      "the harness's own key; write a.b for a nested one",
      "the value, in YAML",
    ],
    help: "set a key in a note for one harness only",
    details: "The rest of the note stays exactly as it is. `ws matrix TARGET` lists the keys that a harness takes.",
    flags: [USER],
    load: async () => (await import("./commands/override.js")).override,
  },
  {
    name: "override unset",
    args: "<note> <target> <key>",
    argsHelp: [
      "the note's path, or a name such as reviewer or agents/reviewer",
      "the harness, such as codex",
      "the key to remove; write a.b for a nested one",
    ],
    help: "remove a key that a note sets for one harness",
    flags: [USER],
    load: async () => (await import("./commands/override.js")).override,
  },
  {
    name: "matrix",
    args: "[target]",
    argsHelp: ["show this harness's paths, and the keys that a note can set for it"],
    help: "list the harnesses, and which kinds of note each supports",
    load: async () => (await import("./commands/matrix.js")).matrix,
  },

  {
    name: "roots list",
    help: "list each prompt root, and the harnesses that read it",
    flags: [USER],
    load: async () => (await import("./commands/roots.js")).list,
  },
  {
    name: "roots diff",
    args: "[paths...]",
    argsHelp: ["show only these files or folders"],
    help: "show how the prompt roots differ from the baseline",
    flags: [USER],
    load: async () => (await import("./commands/roots.js")).diff,
  },
  {
    name: "roots review",
    help: "go through the changed prompt roots, and decide on each one",
    details: "It asks questions, so it needs a terminal.",
    flags: [USER],
    load: async () => (await import("./commands/roots-review.js")).review,
  },
  {
    name: "roots accept",
    args: "[paths...]",
    argsHelp: ["accept only these files or folders"],
    help: "accept the prompt roots as they are now, as the new baseline",
    flags: [{ flags: "--team", help: "also start a baseline that is committed, .ws/prompt-roots.json" }, USER],
    load: async () => (await import("./commands/roots.js")).accept,
  },
  {
    name: "roots restore",
    args: "<path>",
    argsHelp: ["the prompt root to restore"],
    help: "put back the content that was last accepted",
    details: "The changed copy goes to .ws/backups/.",
    flags: [USER],
    load: async () => (await import("./commands/roots.js")).restore,
  },
  {
    name: "roots record",
    help: "record the files of a generated team of agents in its build log",
    details:
      "You need this only if a generator such as agentteams writes your agents. Its build log holds their hashes, so that later changes are reported.",
    flags: [
      { flags: "--team <dir>", help: "the folder of the generated agents, such as .claude/agents", required: true },
    ],
    load: async () => (await import("./commands/roots.js")).record,
  },

  {
    name: "status",
    help: "run the checks that warn you when a harness starts",
    details: "To have a harness run them, set `status.hook: true` in ws.yaml and publish, or run `ws status install`.",
    flags: [
      {
        flags: "--hook <target>",
        help: "answer in the format of this harness's start-up hook, and always exit with 0",
        needsHook: true,
      },
    ],
    load: async () => (await import("./commands/status.js")).status,
  },
  {
    name: "status snooze",
    args: "<id>",
    argsHelp: ["the check's id, as ws status shows it"],
    help: "hide a check's warning for the rest of today",
    load: async () => (await import("./commands/status.js")).statusSnooze,
  },
  {
    name: "status suppress",
    args: "<id>",
    argsHelp: ["the check's id, as ws status shows it"],
    help: "hide a check's warning until you unsuppress it",
    load: async () => (await import("./commands/status.js")).statusSuppress,
  },
  {
    name: "status unsuppress",
    args: "<id>",
    argsHelp: ["the check's id, as ws status shows it"],
    help: "show a suppressed or snoozed warning again",
    load: async () => (await import("./commands/status.js")).statusUnsuppress,
  },
  {
    name: "status install",
    help: "run the checks whenever a harness starts, in every project",
    details: "It adds a hook to the harness's settings in your home folder.",
    flags: [
      {
        flags: "--target <target>",
        help: "the harness to add it to (default: each one that you use)",
        repeatable: true,
        needsHook: true,
      },
    ],
    load: async () => (await import("./commands/status-install.js")).install,
  },
  {
    name: "status uninstall",
    help: "remove the hook that `ws status install` added",
    flags: [
      {
        flags: "--target <target>",
        help: "the harness to remove it from (default: all)",
        repeatable: true,
        needsHook: true,
      },
    ],
    load: async () => (await import("./commands/status-install.js")).uninstall,
  },

  {
    name: "template update",
    help: "bring in the template's newest changes, and keep your edits",
    flags: [
      DRY_RUN,
      { flags: "--template <source>", help: "follow this folder, git URL, zip or saved template from now on" },
      { flags: "--ref <ref>", help: "follow this branch, tag or commit from now on" },
    ],
    load: async () => (await import("./commands/template.js")).update,
  },
  {
    name: "template list",
    help: "list the templates that you saved or used, and where you recently ran `ws init`",
    load: async () => (await import("./commands/template.js")).list,
  },
  {
    name: "template add",
    args: "<name> <source>",
    argsHelp: ["the name to save it under", "a folder, git URL or zip"],
    help: "save a template under a name, for `ws init --template NAME`",
    flags: [{ flags: "--ref <ref>", help: "the template's branch, tag or commit" }],
    load: async () => (await import("./commands/template.js")).add,
  },
  {
    name: "template pin",
    args: "<name>",
    argsHelp: ["the template's saved name"],
    help: "keep a template at the top of the list",
    load: async () => (await import("./commands/template.js")).pin,
  },
  {
    name: "template rename",
    args: "<name> <new-name>",
    argsHelp: ["its saved name, or the address that you used", "the name to give it"],
    help: "rename a saved template, or name one that you used",
    load: async () => (await import("./commands/template.js")).rename,
  },
  {
    name: "template remove",
    args: "<name>",
    argsHelp: ["the template's saved name"],
    help: "take a template off the list",
    details: "The template's own files stay.",
    load: async () => (await import("./commands/template.js")).remove,
  },

  {
    name: "completion",
    args: "<shell>",
    argsHelp: ["bash, zsh or fish"],
    help: "print a script that makes your shell complete ws commands",
    details:
      'For bash, add `eval "$(ws completion bash)"` to ~/.bashrc.\nFor zsh, add `eval "$(ws completion zsh)"` to ~/.zshrc, after compinit.\nFor fish, run `ws completion fish > ~/.config/fish/completions/ws.fish`.',
    load: async () =>
      (await import("./commands/completion.js")).completionFor({
        commands: COMMANDS,
        globalFlags: GLOBAL_FLAGS,
        groups: GROUPS,
      }),
  },
];
