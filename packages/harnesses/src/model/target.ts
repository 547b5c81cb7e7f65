import type { Dialect } from "@ws/hook-runner";
import type { Fields } from "@ws/repo";
import type { $ZodType } from "zod/v4/core";
import type { FieldName } from "../canon/fields.js";
import type { Kind } from "../canon/kinds.js";
import type { PermissionRule } from "../canon/rules.js";

/** One key of a harness's file. A bare schema is short for `{ schema }`. */
export interface KeySpec {
  /** Any zod 4 schema, classic or mini. */
  schema: $ZodType;
  /** Why the harness accepts this key without acting on it. Using the key warns. */
  inert?: string;
  /** Import keeps this inert key as an override, because other versions or surfaces of the harness act on it. */
  keepOnImport?: boolean;
  /** The key restricts, and no canonical field can say the same. Import keeps such a note to this harness. */
  restricts?: boolean;
  /** The item would not work without it, and no canonical field says the same. Import keeps it to this harness. */
  isNeeded?: boolean;
  /** The same for the values whose JSON this matches. */
  restrains?: RegExp;
  /** The only tools that a value of this key leaves free, by value. Import turns them into `tools`. */
  leaves?: Record<string, string[]>;
  /** Tools that a value of this key is meant to take away, by value. Import turns them into `deny-tools`. */
  denies?: Record<string, string[]>;
  /** The key goes to this YAML file beside the main one. */
  sidecar?: string;
}

/** Text that a harness would expand or run, and for which it has no escape. */
export interface Hazard {
  pattern: RegExp;
  /** Completes "It would ...". */
  effect: string;
  /** Names the text, where what the pattern matches would be hard to read. */
  subject?: string;
  /** How to write it so that it does no harm. */
  advice?: string;
  /** It runs once a person types the skill's name, unless a command has that name. */
  runsWhenTyped?: boolean;
}

/** Names that a harness has its own use for, or cannot take. */
export interface NameRule {
  /** Matches the whole of each such name. */
  pattern: RegExp;
  /** What happens to a note that has one, as a clause. */
  effect: string;
  /** No note can want that, as one can want to change a built-in agent. */
  isRejection?: boolean;
}

interface BaseSpec {
  /** In a file per note, `{name}` is the note's file name, and `{path}` the same with its subfolders. */
  path: string;
  keys: Record<string, KeySpec | $ZodType>;
  required?: string[];
  /** The harness's key (dots nest) for a canonical field. Default: a key of the field's own name. */
  fields?: Partial<Record<FieldName, string>>;
  /** Canonical fields that this harness declines. An override of the same key still applies. */
  omitFields?: FieldName[];
  /** Keys written for every note. */
  defaults?: Fields;
  /** Other places where the harness finds this kind. Import reads them too. */
  alsoAt?: string[];
  /** Targets whose files of this kind the harness loads as well. */
  alsoReads?: string[];
  /** Its own copy reliably hides the ones in `alsoReads`. */
  ownCopyWins?: boolean;
  reservedNames?: NameRule;
  /** `verified`: the conformance suite runs this cell in the real program. */
  evidence?: "verified" | "docs";
}

/** How a body's placeholders, written as for Claude Code, are spelt in this harness. */
export interface BodySyntax {
  /** Stands for `$ARGUMENTS`. */
  arguments?: string;
  /** Keys that must be present once `arguments` is used. */
  argumentKeys?: Fields;
  /** The number of the first positional argument. Absent: there are none. */
  firstPosition?: 0 | 1;
  /** What encloses a command whose output is inserted. Absent: there is no such thing. */
  shell?: [open: string, close: string];
  /** What encloses the path of a file whose content is inserted. Absent: there is no such thing. */
  attachment?: [open: string, close: string];
  /** `${CLAUDE_PROJECT_DIR}` and its like are filled in. */
  claudeVariables?: boolean;
}

/** A plugin that gives an agent the tools under `key` of its permissions, where an `allow` would overrule the person. */
export interface GrantsPlugin {
  key: string;
  path: string;
  text: string;
}

/** A kind that takes one file per note. */
export interface DocumentSpec extends BaseSpec {
  format: "markdown" | "toml" | "yaml";
  /** The key that holds the body, in formats other than Markdown. */
  bodyKey?: string;
  /** Absent: the body is passed on as it is. */
  syntax?: BodySyntax;
  hazards?: Hazard[];
  /** The hazards apply to the keys' values too. */
  hazardsInKeys?: boolean;
  /** The most characters that the harness documents for a body. */
  maxBodyLength?: number;
  /** The keys that keep a skill from the model. Absent: the harness cannot do that. */
  manual?: Fields;
  /** Keys for a command that goes out as a skill, where `manual` is absent since nobody has seen them hold. */
  commandKeys?: Fields;
  /** The model can run a command of this format by itself, so it is no place for what only a person may invoke. */
  isOpenToModel?: boolean;
  /** What stands for a subfolder's slash in the name that a person types. Default: the slash. */
  folderMark?: string;
  /** Keys for a file that only hides another target's copy, so that nobody can invoke it. */
  blockingKeys?: Fields;
  /** A setting that hides a skill by name, for those that the harness finds in another target's folder. */
  hideSkill?: { paths: string[]; at: string[]; value: string };
  /** That setting is a list of names, and its `value` is not used. */
  hidesSkillsByList?: boolean;
  /** It lists a skill once for every folder that holds it. */
  listsEveryCopy?: boolean;
  /** Where older surfaces of the harness keep commands. Import reads them, and they go back out as skills. */
  commandsAt?: string[];
  /** A map in these settings files can define the kind too. Import reads its entries. */
  inSettings?: { paths: string[]; at: string[] };
  /** In such an entry: the key that holds the body, and the one that names a file with the other keys. */
  settingsKeys?: { body: string; file?: string };
  /** How tool limits are written: `list` names what is allowed; `permission` is a map of allow and deny. */
  toolLimit?:
    | { style: "allow-and-deny"; key: string; denyKey: string }
    | { style: "list"; key: string }
    | { style: "permission"; key: string; switchesKey?: string };
  /** It takes an empty list of tools for no limit at all. */
  emptyListMeansAll?: boolean;
  /** Claude Code's tools that an agent keeps whatever its list says. */
  keepsTools?: string[];
  grantsPlugin?: GrantsPlugin;
  /** What the harness assumes for a missing key, where that is not ws's default. Import writes it down. */
  whenAbsent?: Fields;
  /** Canonical lists that this harness wants as one string, with the separator. */
  joinLists?: Partial<Record<FieldName, string>>;
  /** Keys whose text must stand without quotes, because the harness does not read real YAML. */
  unquotedKeys?: string[];
}

export interface HookSpec extends BaseSpec {
  /** `plugin`: the harness has no hooks file, so ws generates a module that runs the commands. */
  format: "json" | "plugin";
  /** For a `plugin`: its source, with an empty `const HOOKS = [];` line to take the entries. Default: OpenCode's. */
  plugin?: string;
  /** For a `plugin` that the harness does not load by itself: the file beside it that calls it, with `{event}` and `{plugin}`. */
  launcher?: { name: string; text: string };
  /** Where the entries are. Default: a list for each event under `hooks`. `top`: the same without `hooks`. `flat`: one list. */
  layout?: "top" | "flat";
  /** Keys that sit on a group around the entry. Absent: entries stand directly in the event's list. */
  groupKeys?: string[];
  /** Claude Code's event names, to this harness's. */
  events: Record<string, string>;
  /** Further events that it accepts, with the Claude Code event that each amounts to, if any. */
  otherEvents?: Record<string, string | null>;
  /** What a hook's `timeout` is counted in. */
  timeoutUnit: "seconds" | "milliseconds";
  /** Claude Code's tool names, to the names that a matcher tests. Absent: the same names. */
  matcherTools?: Record<string, string[]>;
  /** Without `matcherTools`: the few of Claude Code's names that a matcher must spell differently. */
  matcherRenames?: Record<string, string>;
  /** Text in the command or script of a hook on a tool, which shows that it would not work here. */
  hazards?: Hazard[];
  /** When it runs the entries in `alsoReads`: the tools whose input has other keys, and the answer that it passes over. */
  ownInput?: { tools: string[]; unheardRefusal: RegExp };
  /** How MCP tools are named in a matcher, with `{server}` and `{tool}`. Absent: like `matcherTools`' other names. */
  matcherMcp?: string;
  /** What a matcher does on events that are not about a tool. */
  otherMatchers: "regex" | "exact" | "ignored";
  /** Stands for `$CLAUDE_PROJECT_DIR`, where the harness does not set that, or pastes it in with quotes of its own. */
  projectDir?: string;
  /** It sets `CLAUDE_PROJECT_DIR` to the repository's top, also where the workspace lies below that. */
  setsRepositoryAsProject?: boolean;
  /** Of the entries in `alsoReads`, it passes over those whose command one of its own has. */
  dropsRepeatedCommands?: boolean;
  /** Its editor runs this file alone. These keys make an entry do nothing in the CLI on Windows, where `markerVariable` cannot. */
  editorOnly?: { commandKey: string; keys: Fields };
  /** It takes `//` and its like for the start of a comment even inside a string, so slashes are written with an escape. */
  escapesSlashes?: boolean;
  /** Its input and answers are Claude Code's. */
  isCanonical?: boolean;
  /** How it calls the hook runner. Absent: ws does not know its protocol well enough. */
  runner?: {
    dialect: Dialect;
    /** The workspace's folder in a command line, or with `isRepository` the repository's top. */
    root: string;
    isRepository?: boolean;
    /** A hook may start below a repository that lies inside this one, so the script is searched for upwards. */
    searchesUp?: boolean;
    /** It loses the reason that comes with exit code 2. */
    needsJson?: boolean;
    /** The longest timeout that it takes. */
    maxSeconds?: number;
    /** Its shell on Windows, if that is no POSIX one. With `key`, an entry has a line of its own for Windows. */
    onWindows?: { shell: "powershell" | "cmd" | "either"; key?: string };
    /** Keys that make it stop the tool when the hook fails. */
    failClosed?: Fields;
  };
  /** A variable that only this harness sets for a hook, so that another target's copy can stand aside. */
  markerVariable?: string;
  /** What a new file starts with. */
  base?: Fields;
  /** Fixed JSON files without which the hooks file is not read. */
  companions?: Record<string, Fields>;
}

export interface McpSpec extends BaseSpec {
  format: "json" | "toml";
  /** The map that holds the servers. */
  at: string[];
  /** Keys written for a server that is a program, and for one that is a URL. */
  transports?: { stdio?: Fields; remote?: Fields };
  /** An older key for a remote server's URL, which only import reads. */
  otherUrlKey?: string;
  /** The command and its arguments are one list. */
  commandIsList?: boolean;
  variables:
    | { style: "inline"; open: string; defaults?: boolean; bareNames?: boolean }
    | { style: "by-name"; envKey: string; headersKey: string; bearerKey: string };
  /** It fills in no variable, whatever `variables` says. `inherited`: a program gets the harness's own environment all the same. */
  lacksVariables?: "inherited" | "none";
  /** It starts programs, and reaches no remote server from this file. */
  lacksRemote?: boolean;
  /** Fixed JSON files without which this one is not read. */
  companions?: Record<string, Fields>;
  /** Matches the placeholders that it fills in by itself, and that are no environment variables. */
  ownPlaceholders?: RegExp;
  /** What a working folder starts with, to count from the project's top. */
  cwdPrefix?: string;
  /** A list in its settings that names the servers which are switched off. */
  disabledIn?: { path: string; at: string[] };
  /** The file that its editor reads in place of this one. ws writes there only if the project has that file. */
  editorFile?: McpSpec;
  hazards?: Hazard[];
  /** Values that mean the same as leaving the key to ws. Import skips them. */
  implied?: Fields;
  /** Of `path` and `alsoAt`, only the first that exists is read. */
  firstFileOnly?: boolean;
  base?: Fields;
}

/** Rule files that the harness does not read by itself, and the hooks that print them. */
export interface RulesHook {
  path: string;
  /** By event: the keys of the group around the entry. */
  groups: Record<string, Fields>;
  keys: Fields;
}

export interface RuleSpec {
  /** Instruction files that the harness always loads. */
  reads: string[];
  /** Instruction files that belong to one person. Where a rule goes never depends on them. */
  personalFiles?: string[];
  /** Of `reads`, it loads only the first that exists. */
  firstFileOnly?: boolean;
  /** Its own instruction file, for text meant for it alone. */
  ownFile?: string;
  /** The line in `ownFile` that pulls in `AGENTS.md`, for a harness that does not read that by itself. */
  importLine?: string;
  /** Without that line it may still load `AGENTS.md`, when it finds none of its own files. */
  fallsBackToShared?: boolean;
  /** It puts the text of an `@path` import in its place. */
  expandsImports?: boolean;
  /** Outside code it takes any `@word` for an import, and puts an error in its place when there is no such file. */
  replacesFailedImports?: boolean;
  /** A file per rule. It is scoped if the harness has a key for `paths`. */
  file?: DocumentSpec;
  /** Keys that make such a file apply always. */
  always?: Fields;
  /** Targets whose rule files it loads as well. */
  alsoReads?: string[];
  /** Those of its surfaces that do not, as a phrase. */
  surfacesWithOwnFilesOnly?: string;
  /** It passes over a rule file that has these keys, also in another target's folder. */
  skipsFilesWith?: Record<string, string>;
  /** A list in its settings that names more instruction files. */
  listedIn?: { paths: string[]; at: string[] };
  /** For rules that find no room in an instruction file. */
  byHook?: RulesHook;
  /** A key in its settings that lists other names to look for where a folder has none of `reads`. */
  otherNamesIn?: { path: string; key: string };
  /** Instruction text past this many bytes is cut. */
  budgetBytes?: number;
  /** The key in its settings that raises that. */
  budgetIn?: { path: string; key: string };
  evidence?: "verified" | "docs";
}

/** A permission rule in a harness's own mechanism. */
export interface NativeRule {
  /** Lines for the note's rule file. */
  lines?: string;
  /** List items or values in its settings. */
  entries?: { type: "item" | "key"; at: string[]; value: string }[];
  /** It stops all that Claude Code stops, so no hook is needed. */
  isComplete?: boolean;
  /** A person's own allow cancels it, so it counts for nothing beside the hook. */
  givesWay?: boolean;
}

export interface PermissionSpec {
  /** The settings that take entries. The first that exists is used. */
  settings?: string[];
  /** What a new settings file starts with. */
  base?: Fields;
  /** A file of rules for each note, with `{name}`. */
  file?: string;
  /** A list in its settings that must name each such file, and what that must hold besides. */
  listsFiles?: { at: string[]; besides: string[] };
  /** Undefined where it has no form with the rule's meaning, or none that is safe. */
  express: (rule: PermissionRule) => NativeRule | undefined;
  /** The deny and ask rules in one of its own files whose meaning is exact, each with its entry if ws can own that. */
  read?: { paths: string[]; rules: (text: string, data: Fields) => { rule: PermissionRule; at?: string[] }[] };
  /** Why a deny or ask rule that it loads stops nothing, unless another of `all` does that job. `has` asks for a file of the project. */
  findIdle?: (
    rule: PermissionRule,
    all: readonly PermissionRule[],
    has: (path: string) => boolean,
  ) => { why: string; instead: string } | undefined;
  /** Why it gets no allow rule that `express` declines, as a clause. */
  whyNoAllow?: string;
  /** Claude Code's tools that it has no match for, so that a rule about one has nothing to stop. */
  lacks?: string[];
  /** The guard cannot tell its MCP tools by their names. */
  cannotGuardServers?: boolean;
  /** When its rules do not hold, as a sentence. */
  caveat?: string;
  evidence?: "verified" | "docs";
}

export interface ToolNames {
  /** Each of the harness's names with all the Claude Code tools that it grants. Earlier ones are preferred. */
  grants: Record<string, string[]>;
  /** Further names that only import reads. */
  aliases?: Record<string, string[]>;
  /** With `{server}` and `{tool}`. */
  mcp?: string;
  /** Grants every MCP tool. */
  allMcp?: string;
}

/** All that ws knows about one harness. */
export interface Target {
  id: string;
  label: string;
  /** The harness version that the facts come from. */
  version: string;
  /** False when the facts come from documentation alone. */
  verified: boolean;
  /** A new workspace has it only where its files are found, although it is verified. */
  isOptIn?: boolean;
  /** Kinds that it takes from a person's home folder alone. */
  userOnlyKinds?: Target["kinds"];
  /** Other spellings. Case, spaces and punctuation never matter. */
  aliases: string[];
  /** Files or folders that show that a repository uses this harness. */
  markers: string[];
  /** Set where its paths are those of a person's home folder. */
  scope?: "user";
  /** Absent: the harness uses Claude Code's tool names. */
  tools?: ToolNames;
  kinds: {
    skill?: DocumentSpec;
    agent?: DocumentSpec;
    /** `skill`: a command becomes a skill that only a person may invoke. */
    command?: DocumentSpec | "skill";
    hook?: HookSpec;
    rule?: RuleSpec;
    mcp?: McpSpec;
    permission?: PermissionSpec;
  };
}

export type KeyedSpec = DocumentSpec | HookSpec | McpSpec;

/** Key names to accept besides those in the matrix: by target, then by kind. */
export type ExtraKeys = Record<string, Partial<Record<Kind, readonly string[]>>>;
