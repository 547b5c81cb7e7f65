import type { Fields, Tree } from "@ws/repo";
import type { Kind } from "../canon/kinds.js";
import type { Target } from "../model/target.js";
import type { SettingsFile } from "../settings/judge.js";

/** One copy of something that a harness takes. */
export interface Load {
  target: string;
  kind: Kind;
  /** What the harness calls it. For a rule it is the path at which the harness finds the file. */
  name: string;
  /** The file that holds the text, from the workspace's root, with links followed. */
  path: string;
  /** `on-demand`: once the work reaches its folder, or a file that it is scoped to. */
  when: "start" | "on-demand";
  /** The size of the file or entry, up to where the harness cuts it. */
  bytes: number;
  /** How much of it the model is given at every start: all of a rule, and the name and description of a skill. */
  startBytes: number;
  /** Why the harness takes it, as a phrase. */
  reason: string;
  /** For a rule: the file whose `@path` line brings it in. */
  importedBy?: string;
  /** It comes from the person's home folder, and `path` is absolute or starts with `~`. */
  scope?: "user";
  /** The plugin that it is a part of. */
  plugin?: string;
  /** Only a person can invoke it. */
  manual?: boolean;
  /** For a skill or a command: the model is given its name, and not its description. */
  isNameOnly?: boolean;
  /** For a hook, a server or text in a setting: its place in the file, and a hash of what stands there. */
  entry?: { at: string[]; hash: string };
}

/** Something in a place where a harness looks, of which it takes less than all. */
export interface Miss {
  target: string;
  kind: Kind;
  name: string;
  path: string;
  /** `hidden`: by another file, or by a setting. `outside`: an import from above the start folder. `below`: in a subfolder. */
  cause: "rejected" | "hidden" | "cut" | "outside" | "below";
  /** As a phrase. */
  reason: string;
  /** The file that hides it, or imports it. */
  by?: string;
}

export interface Loaded {
  loads: Load[];
  misses: Miss[];
}

/** A file with keys, as far as it can be read. */
export interface ParsedFile {
  /** Undefined when its YAML, TOML or JSON is broken. */
  fields: Fields | undefined;
  /** It parses only when a value such as `Use when: x` is taken for text. */
  isLoose?: boolean;
  /** Below the frontmatter. */
  body: string;
}

/** A project as a harness meets it. */
export interface View {
  tree: Tree;
  /** The folder that the harness starts in. `.` is the top. */
  start: string;
  /** The subfolders that hold harness files of their own. */
  packages: readonly string[];
  /** Every target, since one may read another's folders. */
  targets: readonly Target[];
  /** A harness by its id. Its own ways of loading ask through this, since they cannot import the list that holds them. */
  factsOf: (id: string) => { settingsFiles?: readonly SettingsFile[]; loading?: Loading } | undefined;
  parse: (path: string, bytes: Buffer) => ParsedFile;
  /** In the home folder: the path for one that is absolute, or starts with `~`. */
  pathOf?: (written: string) => string | undefined;
  textOf: (bytes: Buffer | undefined) => InstructionText;
  /** Whether one of these globs matches the file's absolute path. */
  isNamedBy: (globs: readonly string[], path: string) => boolean;
  /** What lies around the project on one machine. What ws writes never depends on it. */
  around?: Around;
}

/** A folder outside the project. `way` leads there from the project's top. */
export interface OuterFolder {
  way: string;
  view: View;
}

export interface Around {
  /** The folders above the project that hold instructions, the outermost first. */
  above: OuterFolder[];
  /** Where the project is a worktree inside its main checkout. */
  mainCheckout?: OuterFolder;
  /** The person's own settings, by their path from the home folder. */
  userSettings?: (target: Target, path: string) => Fields | undefined;
}

/** Something that a setting may switch off. */
export interface Switchable extends Pick<Load, "kind" | "name" | "path"> {
  /** A hook's entry. */
  keys?: Fields;
}

/** How a harness finds its files, beyond the paths in its formats. Whatever is left out is the plainest way. */
export interface Loading {
  instructions?: (reader: InstructionReader) => void;
  /** No instruction file above its start folder reaches it, so nothing can make up for that. */
  readsStartFolderAlone?: boolean;
  skill?: Search;
  agent?: Search;
  command?: Search;
  /** The settings in the start folder that keep it from loading what is there. */
  switches?: {
    paths: string[];
    /** The person's own file, whose switches hold in a project too. With `isUserOnly`, those in `paths` do nothing. */
    userPath?: string;
    isUserOnly?: boolean;
    turnsOff: (settings: Fields, item: Switchable, view: View) => boolean;
  };
  /** Which descriptions its model is shown. Default: all. */
  listing?: (entries: readonly ListEntry[], settings: Fields) => Fit;
  /** It reads these kinds from the main checkout, in a worktree inside that which has no folder for them. */
  readsMainCheckout?: Kind[];
  /** It reads the instructions in the folders above the project too. */
  readsAbove?: string[];
  /** The plugins that a person has installed, as far as `settings` switch them on. Paths count from the home folder. */
  installedPlugins?: (home: View, settings: Fields) => { name: string; folder: string }[];
  /** It takes the hooks and servers of a skill's folder that holds a plugin's manifest. */
  takesSkillsAsPlugins?: boolean;
  /** The editor in which it also runs, and there reads some files in another way. */
  editor?: string;
  /** The folders whose scripts it runs by itself, as plugins or tools. */
  runsFolders?: string[];
  /** Further files in the home folder that hold servers, and that ws does not write. */
  userServersAt?: string[];
  hook?: SettingsSearch;
  mcp?: SettingsSearch;
}

/** A skill or a command, as the model is told of it. */
export interface ListEntry {
  name: string;
  fields: Fields;
}

export interface Fit {
  /** For each entry, whether its description arrives. */
  isDescribed: boolean[];
  /** It leaves descriptions out by design, and not for lack of room. */
  isByChoice?: boolean;
  /** How many a model with a smaller context is shown, where the settings leave the model open. */
  onSmallerModel?: { model: string; count: number };
  /** The setting with which all arrive, as a phrase. */
  remedy?: string;
}

export interface SettingsSearch {
  /** For a hook: where it runs. `current` follows the agent's `cd`. Default: at the project's top. */
  runsIn?: "current" | "start";
  /** For a hook: ws has seen which matchers fit none of its tools. */
  knowsMatchers?: boolean;
  /** For a hook: it does not set `CLAUDE_PROJECT_DIR`. */
  lacksProjectVariable?: boolean;
  /** It reads the folders above the start folder too. */
  looksUp?: boolean;
  /** It reads those at the project's top, wherever it starts. */
  readsTop?: boolean;
  /** It passes over another harness's file that holds such text. */
  refuses?: RegExp;
  /** Further files, which ws neither writes nor imports. */
  alsoAt?: string[];
}

export interface Search {
  /** It reads the folders above the start folder too. */
  looksUp?: boolean;
  /** It reads those at the project's top, wherever it starts, and no others. */
  readsTop?: boolean;
  /** It looks above the start folder only in the folders of these targets. */
  looksUpIn?: string[];
  /** It reads a subfolder's once the work goes there. */
  looksDown?: boolean;
  /** It finds files at any depth of its folder. */
  isDeep?: boolean;
  /** The targets whose folders it reads, the winner of a shared name first. Default: its own, then `alsoReads`. */
  order?: string[];
  /** A list in its settings that names further folders. */
  listedIn?: { paths: string[]; at: string[] };
  /** It does not look for skills inside a skill. */
  stopsAtSkill?: boolean;
  /** It looks into folders whose names start with a dot. */
  seesHidden?: boolean;
  /** Of two with one name, the one in the outer folder wins. Default: the one nearest to the start folder. */
  outerWins?: boolean;
  /** Two items clash when their paths in their folders do, whatever their `name` keys say. */
  clashesByPath?: boolean;
  /** A manual skill leaves its name free for one that the model may invoke. */
  manualHidesNothing?: boolean;
  /** Of two copies with one name, either may win. */
  isRace?: boolean;
  /** It goes by the `name` key where there is one. Default: by the file's or folder's name. */
  usesName?: boolean;
  /** What joins the steps of a name such as `git/commit`. Default: `/`. */
  separator?: string;
  /** Keys without which it skips the file. Default: the format's required ones. */
  needs?: string[];
  /** What it does with keys that do not parse. Default: it recovers loose values, and skips a broken file. */
  parsing?: "strict" | "forgiving";
  /** Keys whose value it holds to the format's schema. With `all`, an unknown key is a fault too. */
  checks?: string[] | "all";
  /** A linked folder is followed, but not a linked file. */
  skipsLinkedFiles?: boolean;
  /** The keys of each item that its model is shown at the start. Default: name and description. */
  shows?: string[];
  /** The key that holds an item back until a matching file is touched. */
  scopedBy?: string;
}

export type When = Load["when"];

/** How a harness follows the `@path` lines of a file. */
export interface Imports {
  hops: number;
  /** It loads a file again for each import of it. */
  repeats?: boolean;
  /** In a linked file, paths count from where the file really is. */
  startsAtRealFile?: boolean;
  /** It follows none inside an HTML comment. */
  skipsComments?: boolean;
  /** It does not follow one that leads above the start folder. */
  staysBelowStart?: boolean;
  /** What it imports here does not count as read when another kind of file imports it too. */
  countsApart?: boolean;
}

export interface Taking {
  when: When;
  reason: string;
  imports?: Imports;
  /** What makes it the same as a file that was taken before. Default: its real path. */
  identity?: string;
  /** The text is cut after so many bytes. */
  budget?: number;
}

/** Collects the instruction files that one harness takes, each real file once. */
export interface InstructionReader {
  target: Target;
  view: View;
  /** The start folder and those above it, the top first, and then the subfolders that it would read on demand. */
  folders: { folder: string; when: When }[];
  has: (path: string) => boolean;
  text: (path: string) => InstructionText;
  isTaken: (path: string) => boolean;
  /** It is noted as a miss if so. */
  isSwitchedOff: (path: string) => boolean;
  /** Gives the number of bytes taken from the file itself. */
  take: (path: string, how: Taking) => number;
  /** Takes the files with these names in the folders above the project. Gives the first. */
  takeAbove: (names: readonly string[]) => string | undefined;
  /** Takes the text of one key in a settings file. */
  takeSetting: (path: string, key: string) => void;
  miss: (path: string, cause: Miss["cause"], reason: string, by?: string) => void;
}

/** An instruction file, as far as loading depends on what is in it. */
export interface InstructionText {
  text: string;
  /** It holds nothing but comments. */
  isBlank: boolean;
  imports: string[];
  importsOutsideComments: string[];
}
