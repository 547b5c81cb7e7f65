import { CLAUDE_TOOL_ALIASES, type ToolNames } from "@ws/harnesses";
import { escapeRegExp, own, splitList } from "@ws/repo";

export function splitTools(tools: string | readonly string[]): string[] {
  return [tools].flat().flatMap((text) => splitList(text, /[,\s]/));
}

/** `Bash(git *)` is `Bash`, and `Task` is `Agent`. */
export function toolOf(entry: string): string {
  const [name = ""] = entry.split("(");
  return own(CLAUDE_TOOL_ALIASES, name) ?? name;
}

/** `mcp__server__tool` in a harness's spelling. A server alone means all of its tools. */
export function spellMcpTool(name: string, template: string | undefined, anyTool = "*"): string | undefined {
  const [, server, tool] = /^mcp__(.+?)(?:__(.+))?$/.exec(name) ?? [];
  if (server === undefined || template === undefined) return undefined;
  return template.replace("{server}", () => server).replace("{tool}", () => tool ?? anyTool);
}

/** A harness's name for an MCP tool, in Claude Code's spelling. */
export function readMcpTool(name: string, template: string | undefined): string | undefined {
  const pattern = escapeRegExp(template ?? "")
    .replace("\\{server\\}", "([\\w.-]+?)")
    .replace("\\{tool\\}", "(.+)");
  const [, server, tool] = (template && new RegExp(`^${pattern}$`).exec(name)) || [];
  if (server === undefined) return undefined;
  return tool === "*" ? `mcp__${server}` : `mcp__${server}__${tool}`;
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
