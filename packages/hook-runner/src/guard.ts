import { resolve } from "node:path";
import { callsInPatch } from "./calls.js";
import { commandsIn, fitsCommand, fitsPattern } from "./commands.js";
import { filesIn, fitsPath } from "./paths.js";
import type { SimpleCommand } from "./shell.js";
import type { Call, RuleData, HookAnswer } from "./types.js";

/** What a call would do. */
interface Effects {
  commands: SimpleCommand[];
  opened: string[];
  changed: string[];
  hosts: string[];
}

const textsIn = (value: unknown): string[] => [value].flat().filter((item) => typeof item === "string");

function hostsIn(text: string): string[] {
  return (text.match(/\bhttps?:[^\s"'<>]+/gi) ?? []).flatMap((url) => {
    try {
      return new URL(url).hostname.replace(/\.+$/, "");
    } catch {
      return [];
    }
  });
}

function effectsOf({ tool_name: tool, tool_input: input }: Call, cwd: string): Effects {
  const none = { commands: [], opened: [], changed: [], hosts: [] };
  if (tool === "WebFetch")
    return { ...none, hosts: textsIn([input.url, input.prompt, input.urls].flat()).flatMap(hostsIn) };
  if (tool === "Read" || tool === "Grep") return { ...none, opened: textsIn([input.file_path, input.path]) };
  if (/^(?:Write|(?:Notebook|Multi)?Edit)$/.test(tool))
    return { ...none, opened: textsIn(input.file_path), changed: textsIn(input.file_path) };
  if (tool !== "Bash") return none;
  if (typeof input.command !== "string") throw new SyntaxError("it is not text");
  const commands = commandsIn(input.command);
  const { opened, changed } = filesIn(commands, resolve(cwd, textsIn(input.cwd)[0] ?? "."));
  const patched = commands.flatMap(({ words, input: patch = words[1] ?? "" }) =>
    words[0] === "apply_patch" ? callsInPatch(patch, cwd).flatMap((call) => textsIn(call.tool_input.file_path)) : [],
  );
  return { commands, opened: [...opened, ...patched], changed: [...changed, ...patched], hosts: [] };
}

const RULE = /^([^(]+)(?:\((.*)\))?$/s;

function covers(rule: string, call: Call, effects: () => Effects, project: string): boolean {
  const [, tool = "", pattern] = RULE.exec(rule) ?? [];
  const name = call.tool_name;
  if (tool.startsWith("mcp__")) return fitsPattern(tool, name) || name.startsWith(`${tool}__`);
  if (pattern === undefined) return tool === name || (tool === "Edit" && name === "Write");
  if (tool === "Read") return effects().opened.some((path) => fitsPath(pattern, path, project));
  if (tool === "Edit") return effects().changed.some((path) => fitsPath(pattern, path, project));
  if (tool !== name) return false;
  if (tool === "WebFetch")
    return effects().hosts.some((host) => fitsPattern(pattern.replace("domain:", "").toLowerCase(), host));
  const line = String(call.tool_input.command).trim();
  return (
    tool === "Bash" &&
    (effects().commands.some((command) => fitsCommand(pattern, command)) || fitsPattern(pattern, line))
  );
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
  if (denied) return { decision: "deny", reason: `This project's rule ${denied} denies this.` };
  const isLeftToHarness = (rule: string): boolean =>
    mine.some(({ askedBy }) => askedBy?.[harness]?.includes(rule)) && isPlain(rule, call);
  const asked = mine.flatMap(({ ask = [] }) => ask).find((rule) => isCovered(rule) && !isLeftToHarness(rule));
  return asked ? { decision: "ask", reason: `This project's rule ${asked} needs a person's approval for this.` } : {};
}
