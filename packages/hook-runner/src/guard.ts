import { commandsIn, fitsCommand, fitsPattern } from "./commands.js";
import { effectsOf, type Effects } from "./effects.js";
import { fitsPath, pathTest } from "./paths.js";
import type { Call, HookAnswer, RuleData } from "./types.js";

const RULE = /^([^(]+)(?:\((.*)\))?$/s;

export function covers(rule: string, call: Call, effects: () => Effects, project: string): boolean {
  const [, tool = "", pattern] = RULE.exec(rule) ?? [];
  const name = call.tool_name;
  if (tool.startsWith("mcp__")) return fitsPattern(tool, name) || name.startsWith(`${tool}__`);
  if (pattern === undefined) return tool === name || (tool === "Edit" && /^(?:Write|\w+Edit)$/.test(name));
  if (tool === "Read")
    return (
      effects().opened.some((path) => fitsPath(pattern, path, project)) ||
      effects().shows?.(pathTest(pattern, project)) === true
    );
  if (tool === "Edit") return effects().changed.some((path) => fitsPath(pattern, path, project));
  if (tool === "WebFetch")
    return (
      name !== "Bash" && effects().hosts.some((host) => fitsPattern(pattern.replace("domain:", "").toLowerCase(), host))
    );
  if (tool !== "Bash") return false;
  const isOfWholeLine =
    name === "Bash" && /[;&|]/.test(pattern) && fitsPattern(pattern, String(call.tool_input.command).trim());
  return isOfWholeLine || effects().commands.some((command) => fitsCommand(pattern, command));
}

/** Whether a hook's `if` lets it run. Where that cannot be told, it runs, as in Claude Code. */
export function meetsCondition(rule: string, call: Call, cwd: string, project: string): boolean {
  const [, tool = "", pattern] = RULE.exec(rule) ?? [];
  const { tool_name: name, tool_input: input } = call;
  if (pattern === undefined) return covers(rule, call, () => effectsOf(call, cwd), project);
  if (tool !== name && !(tool === "Edit" && name === "Write")) return false;
  if (typeof input.file_path === "string") return fitsPath(pattern, input.file_path, project);
  try {
    return (tool !== "Bash" && tool !== "WebFetch") || covers(rule, call, () => effectsOf(call, cwd), project);
  } catch {
    return true;
  }
}

/** Whether a harness's own rule is sure to see what this one covers. */
function isPlain(rule: string, { tool_name, tool_input }: Call): boolean {
  if (tool_name !== "Bash") return true;
  const parts = String(tool_input.command).split(/ *(?:&&|\|\||[;|]) */);
  const pattern = rule.slice("Bash(".length, -1);
  const isSeen = (part: string): boolean =>
    fitsPattern(pattern, part) || !commandsIn(part).some((command) => fitsCommand(pattern, command));
  return parts.every((part) => /^[\w ./:@,+=-]+$/.test(part) && !/^\w+=/.test(part)) && parts.every(isSeen);
}

/** What the rules say of one call. They never allow: that is left to the harness. */
export function judgeCall(
  notes: readonly RuleData[],
  harness: string,
  call: Call,
  cwd: string,
  project: string,
): HookAnswer {
  let known: Effects | undefined;
  const isCovered = (rule: string): boolean => covers(rule, call, () => (known ??= effectsOf(call, cwd)), project);
  const mine = notes.filter(({ targets }) => targets.includes(harness));
  const denied = mine.flatMap(({ deny = [] }) => deny).find(isCovered);
  const hint = call.tool_name === "Grep" ? " Search in a narrower folder." : "";
  if (denied) return { decision: "deny", rule: denied, reason: `This project's rule ${denied} denies this.${hint}` };
  const isLeftToHarness = (rule: string): boolean =>
    mine.some(({ askedBy }) => askedBy?.[harness]?.includes(rule)) && isPlain(rule, call);
  const asked = mine.flatMap(({ ask = [] }) => ask).find((rule) => isCovered(rule) && !isLeftToHarness(rule));
  return asked
    ? { decision: "ask", rule: asked, reason: `This project's rule ${asked} needs a person's approval for this.` }
    : {};
}
