import { splitTools } from "../note/check-fields.js";
import type { NoteFields } from "../note/fields.js";
import { keySpec } from "../targets/define.js";
import type { DocumentSpec, Target, ToolNames } from "../targets/types.js";
import { escapeRegExp, splitList } from "../text.js";
import { isMap, own, unique, type Fields } from "../values.js";

type Limit = Pick<NoteFields, "tools" | "deny-tools">;

/** A harness's name for an MCP tool, in Claude Code's spelling. */
export function readMcpTool(name: string, template: string | undefined): string | undefined {
  const pattern = escapeRegExp(template ?? "")
    .replace("\\{server\\}", "([\\w.-]+?)")
    .replace("\\{tool\\}", "(.+)");
  const [, server, tool] = (template && new RegExp(`^${pattern}$`).exec(name)) || [];
  return server === undefined ? undefined : tool === "*" ? `mcp__${server}` : `mcp__${server}__${tool}`;
}

/** The Claude Code tools that a harness's name grants. An unknown name grants none, which errs on the narrow side. */
export function readTool(name: string, names: ToolNames): string[] {
  const known = Object.entries({ ...names.grants, ...names.aliases });
  const find = (word: string): string[] | undefined =>
    known.find(([native]) => native.toLowerCase() === word.toLowerCase())?.[1];
  // `read/problems` is one of a built-in set of tools, not a server's.
  const isBuiltIn = name.includes("/") && find(name.split("/")[0] ?? "") !== undefined;
  const mcp = isBuiltIn ? undefined : readMcpTool(name, names.mcp);
  return find(name) ?? (mcp ? [mcp] : []);
}

export function asList(value: unknown): string[] {
  return typeof value === "string" ? splitList(value) : Array.isArray(value) ? value.map(String) : [];
}

function readPermission(native: Fields, key: string, switchesKey: string | undefined, names: ToolNames): Limit {
  const [given, switches] = [native[key], switchesKey === undefined ? undefined : native[switchesKey]];
  const rules = [
    ...Object.entries(isMap(switches) ? switches : {}).map(([name, on]): [string, unknown] => [
      name,
      on ? "allow" : "deny",
    ]),
    ...Object.entries(isMap(given) ? given : given === undefined ? {} : { "*": given }),
  ];
  // A tool that is denied for some patterns counts as denied: other harnesses cannot say "some".
  const denies = (action: unknown): boolean =>
    action === "deny" || (isMap(action) && Object.values(action).includes("deny"));
  const named = unique([...Object.values(names.grants).flat(), ...rules.flatMap(([name]) => readTool(name, names))]);
  const isDenied = (tool: string): boolean =>
    denies(rules.findLast(([name]) => name === "*" || readTool(name, names).includes(tool))?.[1]);
  if (isDenied("")) return { tools: named.filter((tool) => !isDenied(tool)) };
  return named.some(isDenied) ? { "deny-tools": named.filter(isDenied) } : {};
}

/** An agent's limits in canonical terms, so that it stays restricted in every other harness. */
export function readToolLimit(target: Target, spec: DocumentSpec, native: Fields): Limit {
  const limit = spec.toolLimit;
  const names = target.tools;
  if (!limit) {
    const denied = Object.entries(native).flatMap(
      ([key, value]) => own(keySpec(spec, key)?.denies, String(value)) ?? [],
    );
    return denied.length > 0 ? { "deny-tools": denied } : {};
  }
  if (limit.style === "permission" && names) return readPermission(native, limit.key, limit.switchesKey, names);
  const listed = Object.hasOwn(native, limit.key) ? asList(native[limit.key]) : ["*"];
  const tools = listed.includes("*")
    ? undefined
    : names
      ? unique(listed.flatMap((name) => readTool(name, names)))
      : splitTools(listed);
  const denied = limit.style === "allow-and-deny" ? splitTools(asList(native[limit.denyKey])) : [];
  return { ...(tools && { tools }), ...(denied.length > 0 && { "deny-tools": denied }) };
}
