// What a harness's own rules say of a call.
import type { Decision, OwnRule, Policy } from "@ws/harnesses";
import {
  commandsIn,
  covers,
  effectsOf,
  fitsCommand,
  fitsPath,
  fitsPattern,
  parseLine,
  type Call,
  type SimpleCommand,
} from "@ws/hook-runner";
import { nameOf, once, relativePath } from "@ws/repo";

export type CallDecision = Decision | "default" | "unknown";

export interface Ruling {
  decision: CallDecision;
  rule?: OwnRule;
  /** As a sentence, where the rule does not say it all. */
  why?: string;
}

/** Absolute paths. */
export interface Places {
  root: string;
  start: string;
}

const STRICTEST_FIRST: CallDecision[] = ["deny", "unknown", "ask", "default", "allow"];
const PLAIN_WRAPPER = /^(?:\w+=.*|env|timeout|time|nice|nohup|[\d.]+[smhd]?|[!{]|if|then|elif|else|while|until|do)$/;
const PLAIN_WORDS = /^(?:[\w ./:@,+-]|(?<= )[\w-]*=|'[^']*'|"[^"$`\\]*")+$/;
/** The commands whose files Claude Code has been seen to hold against its rules. */
const FILE_COMMAND = /^(?:cat|head|tail|touch|echo)$/;

export function strictest<T extends { decision: CallDecision }>(all: readonly T[]): T | undefined {
  return all.toSorted((a, b) => STRICTEST_FIRST.indexOf(a.decision) - STRICTEST_FIRST.indexOf(b.decision))[0];
}

function settle({ winner }: Policy, matching: readonly OwnRule[]): Ruling {
  const byStrictness = matching.toSorted(
    (a, b) => STRICTEST_FIRST.indexOf(a.decision) - STRICTEST_FIRST.indexOf(b.decision),
  );
  const [rule] =
    winner === "last" ? matching.toReversed() : byStrictness.sort((a, b) => (b.priority ?? 0) - (a.priority ?? 0));
  if (rule?.isNarrower)
    return { decision: "unknown", rule, why: "This rule holds only under a condition that ws cannot judge." };
  return { decision: rule?.decision ?? "default", rule };
}

/** The spellings of one command that a harness holds against a rule. */
function spellingsOf({ shell }: Policy, { words, source }: SimpleCommand, isAllow: boolean): string[] {
  if (shell === "written") return [source.replace(/^(?:(?:[!{]|if|then|elif|else|while|until|do)\s+)+/, "")];
  const [program = "", ...args] =
    shell === "plain" || isAllow ? words : words.slice(words.findIndex((word) => !PLAIN_WRAPPER.test(word)));
  return [program, ...(isAllow && shell !== "plain" ? [] : [nameOf(program)])].map((name) => [name, ...args].join(" "));
}

function judgeLine(policy: Policy, rules: readonly OwnRule[], line: string): Ruling {
  const parts = parseLine(line).filter(({ words }) => words.some((word) => !/^(?:fi|done|esac|\})$/.test(word)));
  const isPlain = parts.every(({ source, scope }) => scope === "" && PLAIN_WORDS.test(source));
  const inner = policy.seesInnerShell
    ? commandsIn(line).filter(({ source }) => !parts.some((part) => part.source === source))
    : [];
  const visible = policy.shell === "plain" && !isPlain ? [] : [...parts, ...inner];
  const matching = (part: SimpleCommand): OwnRule[] =>
    rules.filter(({ pattern = "*", decision }) =>
      spellingsOf(policy, part, decision === "allow").some((text) => fitsPattern(pattern, text)),
    );
  const ruling = strictest(visible.map((part) => settle(policy, matching(part)))) ?? { decision: "default" };
  const isHeld = ruling.decision === "deny" || ruling.decision === "unknown";
  const missed = rules.find(
    (rule) =>
      rule.decision !== "allow" &&
      rule.pattern &&
      rule !== ruling.rule &&
      !visible.some((part) => matching(part).includes(rule)) &&
      commandsIn(line).some((command) => fitsCommand(rule.pattern ?? "", command)),
  );
  // It has been seen to miss a line for another shell. Of rarer wrappers nothing is known.
  if (missed && !isHeld && policy.shell === "unwrapped" && !/\b(?:ba|z)?sh -c/.test(line))
    return {
      decision: "unknown",
      rule: missed,
      why: "ws has not seen whether this rule reaches a command in this form.",
    };
  const isTooInvolved = parts.some(
    ({ scope, writes }) => (scope !== "" || writes.length > 0) && !policy.allowsRedirects,
  );
  const result = ruling.decision === "allow" && isTooInvolved ? { decision: "default" as const } : ruling;
  return missed && !isHeld
    ? { ...result, why: `The rule ${missed.written} does not see the command in this form.` }
    : result;
}

/** Claude Code's rules for files hold in part for its shell too. */
function judgeFilesOfLine(rules: readonly OwnRule[], call: Call, { start }: Places): Ruling | undefined {
  const effects = once(() => effectsOf(call, start));
  const rule = rules.find(
    ({ decision, tool, pattern, written }) =>
      decision === "deny" && /^(?:Read|Edit)$/.test(tool) && pattern && covers(written, call, effects, start),
  );
  const isSeen = parseLine(String(call.tool_input.command)).every(
    ({ words: [program = "echo"], source, scope }) =>
      FILE_COMMAND.test(program) && scope === "" && !/[*?{$]/.test(source),
  );
  return (
    rule &&
    (isSeen
      ? { decision: "deny", rule }
      : { decision: "unknown", rule, why: "This rule holds only for some of the shell's commands." })
  );
}

function isAbout(
  { hasFileRules, winner }: Policy,
  { tool, pattern, decision }: OwnRule,
  { tool_name: name, tool_input: input }: Call,
  { root, start }: Places,
): boolean {
  // Only a policy of priorities names each tool by itself.
  const names = [
    name,
    name.replace(/^mcp__(.+?)__/, "$1_"),
    ...(name === "Write" && winner !== "priority" ? ["Edit"] : []),
  ];
  const isReadDenial =
    hasFileRules && tool === "Read" && decision === "deny" && pattern !== undefined && /^(?:Edit|Write)$/.test(name);
  if (!isReadDenial && !names.some((one) => fitsPattern(tool, one)) && !name.startsWith(`${tool}__`)) return false;
  if (pattern === undefined) return true;
  const { file_path: path, url, argument = "" } = input;
  if (typeof url === "string")
    return fitsPattern(pattern.replace(/^domain:/, ""), pattern.startsWith("domain:") ? new URL(url).hostname : url);
  if (typeof path !== "string") return fitsPattern(pattern, String(argument));
  return hasFileRules
    ? tool !== "Write" && fitsPath(pattern, path, start)
    : fitsPattern(pattern, relativePath(root, path));
}

export function judgeNatively(policy: Policy, rules: readonly OwnRule[], call: Call, places: Places): Ruling {
  if (call.tool_name !== "Bash")
    return settle(
      policy,
      rules.filter((rule) => isAbout(policy, rule, call, places)),
    );
  const ruling = judgeLine(
    policy,
    rules.filter(({ tool }) => fitsPattern(tool, "Bash")),
    String(call.tool_input.command),
  );
  const ofFiles = policy.hasFileRules ? judgeFilesOfLine(rules, call, places) : undefined;
  return ofFiles && ruling.decision !== "deny" ? ofFiles : ruling;
}
