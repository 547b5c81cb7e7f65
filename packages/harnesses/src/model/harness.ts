import type { Fields } from "@ws/repo";
import type { TargetId } from "../canon/targets.js";
import type { Loading } from "../loads/types.js";
import type { SettingsFile } from "../settings/judge.js";
import type { Schemas } from "../targets/schemas.js";
import type { PluginFacts } from "./plugin-facts.js";
import type { Policy } from "./policy.js";
import type { Reference } from "./references.js";
import type { Target } from "./target.js";
import type { KindChanges, UserFacts } from "./user.js";

/** All that ws knows of one harness. Nothing here loads zod or touches the disk until it is called. */
interface HarnessFacts {
  id: string;
  /** Absent when ws only watches its files, and publishes nothing to it. */
  target?: TargetFacts;
  roots: RootFacts;
  loading?: Loading;
  /** Absent when it has no hook at the start of a session. */
  statusHook?: StatusHookFacts;
  /** The files that it checks, and drops in whole or in part when they have a fault. */
  settingsFiles?: SettingsFile[];
  /** Absent when ws does not read its permission rules as they stand. */
  policy?: Policy;
  /** What people write for it in a place where it reads nothing. */
  misplaced?: Misplacement[];
  starter?: Starter;
  /** Absent when ws knows of no place for a person's own files. */
  user?: UserFacts;
  /** In a project: its files for one person, which stay out of git, in place of those that a team shares. */
  localFiles?: KindChanges;
  plugin?: PluginFacts;
}

export interface TargetFacts extends Omit<Target, "id" | "kinds" | "userOnlyKinds"> {
  kinds: (schemas: Schemas) => Target["kinds"];
  userOnlyKinds?: (schemas: Schemas) => Target["kinds"];
}

/** Which files the harness obeys. Each regular expression stands for the whole last steps of a path, in any case. */
export interface RootFacts {
  /**
   * What it reads or runs from a repository. A pattern matches in any folder, since a harness can be started in any,
   * and in any letter case, since macOS and Windows would open it. A leading `/` ties it to the project's top. Only
   * `*`, a final `/**` and `{a,b}` (within one step) are special.
   */
  patterns: string[];
  /** Read too, but changed so often for other reasons that they count only through `roots.include`. */
  optIn?: string[];
  /** It reads `AGENTS.md`, but is never sent to a rule's text from there. */
  needsNoPointers?: boolean;
  /** Folders in which it keeps copies of the project, or of its files, that no session in this project loads. */
  copyFolders?: string[];
  /** Files whose `@path` imports it loads as instructions. */
  importing?: RegExp[];
  /** Prompts that attach the files that they name with `@`. */
  attaching?: RegExp[];
  /** Files whose Markdown links it follows. */
  linking?: RegExp[];
  /** Settings that hold command lines, besides the names that many harnesses share. */
  running?: RegExp[];
  /** Settings that may hold secrets, besides the names that many harnesses share. */
  secret?: RegExp[];
  /** Settings that name further files. */
  naming?: NamingFile[];
  housekeeping?: Housekeeping[];
  /** A kind of file in the project's top folder that it knows by content, whatever its name. */
  byContent?: { mayBe: (name: string) => boolean; is: (bytes: Buffer) => boolean };
}

export interface NamingFile {
  file: RegExp;
  /** `folder` holds the file; `project` is the folder that the harness starts in. */
  read: (config: Fields, folder: string, project: string) => Reference[];
}

/** A file that the harness rewrites by itself, in ways that change nothing. */
export interface Housekeeping {
  /** In exactly this letter case. */
  file: RegExp;
  /** The content without those changes. Line ends are already LF. */
  strip: (bytes: Buffer) => Buffer;
  /** What `strip` leaves of a file that the harness has made from nothing. */
  empty?: string;
  /** What `strip` takes away must never be kept, not even masked. */
  dropsSecrets?: boolean;
}

export interface StatusHookFacts {
  protocol: HookProtocol;
  /** Who is really asking, where other programs run this harness's hooks too. */
  findCaller?: (input: Fields, env: Readonly<Record<string, string | undefined>>) => string | undefined;
  /** For a harness that skips a hook until the user has approved it. */
  approval?: {
    advice: string;
    isGiven: (hooksFile: string, hook: InstalledHook, readText: (path: string) => string | undefined) => boolean;
  };
}

export interface InstalledHook {
  command: string;
  entry: Record<string, unknown>;
  /** `GROUP:INDEX` in the event's list. */
  position: string;
}

/** How one harness runs a session-start hook and reads its answer. */
export interface HookProtocol {
  /**
   * - `nested`: one object, with `systemMessage` for the person and `hookSpecificOutput` for the model.
   * - `progress`: a progress line for the person, then an object with `additionalContext`.
   * - `context-only`: `additional_context`; nothing reaches the person but through the model.
   * - `none`: the harness reads no answer, so installing the hook is of no use.
   */
  output: "nested" | "progress" | "context-only" | "none";
  /** It takes the `nested` shape but does not show `systemMessage`, so the model is asked to tell the person. */
  hidesMessage?: boolean;
  /** The most that is printed. Claude Code and Codex cut longer output; the others' limits are unknown. */
  maxBytes: number;
  /** Where the project's hooks are, from its root. A closing slash means every file in that folder. */
  projectHooks: string;
  /** The file for a user-level hook: `file` in `folder` under the home folder, unless `variable` moves that folder. */
  userHooks: { folder: string; file: string; variable?: string };
}

export interface Misplacement {
  /** A path template. */
  path: string;
  /** With this, only that key of the file is misplaced. */
  at?: string[];
  /** The files of the template that are in their right place, or are not meant for the harness. */
  except?: RegExp;
  /** Completes "It reads ...". */
  reads: string;
}

/** What `ws init` gives a workspace that has this harness among its targets. */
export interface Starter {
  /** By path. They are committed. */
  teamFiles: Record<string, string>;
  /** A file for one person's own instructions, which git is told to ignore. */
  personalFile: (project: StarterView) => { path: string } & ({ text: string } | { skipped: string; because: string });
}

export interface StarterView {
  has: (path: string) => boolean;
  /** A file of this name in some subfolder. */
  findNested: (name: string) => string | undefined;
}

/** One that ws publishes to has its id in `TargetId`. */
export type Harness = HarnessFacts & ({ id: TargetId } | { target?: undefined });
