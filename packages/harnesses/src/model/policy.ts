// A harness's own permission rules, whoever wrote them and in whatever form.
import { getAt, own, type Fields } from "@ws/repo";
import { DECISIONS, type Decision } from "../canon/rules.js";
import { stringsIn } from "./references.js";

export interface OwnRule {
  decision: Decision;
  /** In the harness's own spelling. */
  written: string;
  /** Claude Code's name for the tool, in which `*` stands for any text. */
  tool: string;
  /** The command, path or address that it is about, in which `*` stands for any text. Absent: every use of the tool. */
  pattern?: string;
  /** It is about less than `pattern` says, in a way that ws does not follow. */
  isNarrower?: boolean;
  priority?: number;
  path: string;
}

/** The files of one folder that a harness reads, or those of the home folder. */
export interface PolicySource {
  isUsers: boolean;
  files: (template: string) => string[];
  /** Less all that the harness drops. */
  settings: (path: string) => Fields;
  text: (path: string) => string;
}

export interface Policy {
  /** In the order in which it reads them. */
  rules: (source: PolicySource) => OwnRule[];
  /** Which of several rules that match decides. Default: the strictest. */
  winner?: "last" | "priority";
  /**
   * What a shell rule is held against. `unwrapped`: each command's words, also behind assignments and plain wrappers.
   * `written`: each command as it is spelt. `plain`: the words of each command, in a line that holds nothing else.
   */
  shell?: "unwrapped" | "written" | "plain";
  /** It also looks into `bash -c`. */
  seesInnerShell?: boolean;
  /** An allow holds for a command whose output goes to a file. */
  allowsRedirects?: boolean;
  /** A path rule is read like a line of `.gitignore`, and holds for the shell's simplest commands too. Default: plain wildcards. */
  hasFileRules?: boolean;
  /** A refusal by a hook of its own that it passes over. */
  unheard?: "decision" | "permissionDecision";
  /** What each person must do before a project's hooks run, as a clause. */
  hookApproval?: string;
  /** The keys of its settings that hold those rules. */
  ruleKeys?: RegExp;
  /** Each matches a line `key.key=value` of its other settings: those that let it do more, and those that hold it back. */
  loosening?: RegExp;
  tightening?: RegExp;
}

/** The rules in lists that are named for their decision, as Claude Code and Cursor have them. */
export function listedRules(path: string, permissions: unknown, names: Record<string, string> = {}): OwnRule[] {
  return DECISIONS.flatMap((decision) =>
    stringsIn(getAt(permissions, [decision])).map((written) => {
      const [, tool = written, pattern] = /^([^(]+)\((.*)\)$/s.exec(written) ?? [];
      return { decision, written, tool: own(names, tool) ?? tool, pattern: pattern?.replace(/:\*$/, " *"), path };
    }),
  );
}

/** Matches a line that starts as one of these does. */
export function anyPattern(patterns: readonly RegExp[]): RegExp {
  return new RegExp(`^(?:${patterns.map(({ source }) => source).join("|")})`);
}
