import { CLAUDE_TOOLS, CLAUDE_TOOL_ALIASES } from "../targets/claude.js";
import { allTargets } from "../targets/registry.js";
import type { Target } from "../targets/types.js";
import { didYouMean, splitList } from "../text.js";
import { own, pick, unique } from "../values.js";
import { keyOf, type Kind, type NoteFields } from "./fields.js";
import { hasStem, type Report } from "./read-keys.js";

interface Subject {
  kind: Kind;
  fields: NoteFields;
  stem: string;
  targets: readonly Target[] | undefined;
  report: Report;
}

export function splitTools(tools: string | readonly string[]): string[] {
  return [tools].flat().flatMap((text) => splitList(text, /[,\s]/));
}

function settleTools({ fields, stem, targets, report }: Subject, field: "tools" | "deny-tools"): void {
  const known = [...CLAUDE_TOOLS, ...Object.keys(CLAUDE_TOOL_ALIASES)];
  const settle = (tool: string): string => {
    const [name = ""] = tool.split("(");
    const spelling = known.find((candidate) => candidate.toLowerCase() === name.toLowerCase());
    if (spelling) return spelling + tool.slice(name.length);
    if (tool === "*" || tool.startsWith("mcp__")) return tool;
    const [translation] = allTargets(targets).flatMap(
      (target) => own({ ...target.tools?.grants, ...target.tools?.aliases }, name) ?? [],
    );
    const hint = translation ? ` Did you mean "${translation}"?` : didYouMean(name, known);
    // A misspelt denial would deny nothing.
    const severity = field === "deny-tools" && hint && name !== "MultiEdit" ? "error" : "warning";
    report(severity, "unknown-tool", `"${name}" is not one of Claude Code's tool names.${hint}`, [keyOf(field, stem)]);
    return tool;
  };
  if (fields[field]) fields[field] = unique(splitTools(fields[field]).map(settle));
}

function settleHook({ fields, stem, targets, report }: Subject): void {
  const key = keyOf("event", stem);
  if (fields.event === undefined)
    return report("error", "missing-field", `A hook needs "${key}", such as PreToolUse.`, []);
  const hooks = allTargets(targets).flatMap(({ kinds }) => kinds.hook ?? []);
  const events = [
    ...hooks.flatMap((hook) => Object.keys(hook.events)),
    ...hooks.flatMap((hook) => Object.entries(hook.otherEvents ?? {}).flatMap(([name, same]) => (same ? [] : name))),
  ];
  const typed = fields.event;
  const event =
    events.find((name) => name === typed) ?? events.find((name) => name.toLowerCase() === typed.toLowerCase());
  const canonical = hooks.flatMap((hook) => Object.entries(hook.events)).find(([, native]) => native === typed)?.[0];
  const hint = canonical ? ` Did you mean "${canonical}"?` : didYouMean(typed, events);
  if (event) fields.event = event;
  else report("error", "unknown-event", `"${typed}" is not one of Claude Code's hook events.${hint}`, [key]);
}

function checkServer({ fields, stem, report }: Subject): void {
  const [command, url] = [keyOf("command", stem), keyOf("url", stem)];
  if (fields.command === undefined && fields.url === undefined) {
    return report("error", "missing-field", `An MCP server needs "${command}" or "${url}".`, []);
  }
  const strays = fields.url === undefined ? (["headers"] as const) : (["command", "args", "env"] as const);
  for (const stray of strays.filter((name) => fields[name] !== undefined)) {
    const key = keyOf(stray, stem);
    report(
      "error",
      "wrong-shape",
      `"${key}" cannot stand beside "${fields.url === undefined ? command : url}". Remove one.`,
      [key],
    );
  }
}

/** Checks what the types alone do not, and settles the spelling of tool and event names in `fields`. */
export function checkFields(subject: Subject): void {
  const { kind, fields, stem, report } = subject;
  if (kind === "agent") for (const field of ["tools", "deny-tools"] as const) settleTools(subject, field);
  if (kind === "hook") settleHook(subject);
  if (kind === "mcp") checkServer(subject);
  if (fields.paths?.length === 0) delete fields.paths;
  if (fields.paths?.some((glob) => /[\0-\x1f\x85\u2028\u2029]/.test(glob))) {
    report("error", "wrong-shape", "A glob cannot hold a line break or a control character.", [keyOf("paths", stem)]);
  }
  for (const key of Object.keys(fields.metadata ?? {}).filter((name) => hasStem(name, stem))) {
    report("warning", "unknown-key", `"${key}" belongs at the top level. Under "metadata" it reaches no output.`, [
      "metadata",
      key,
    ]);
  }
  fields.metadata &&= pick(fields.metadata, (key) => !hasStem(key, stem));
}
