import { resolve } from "node:path";
import type { Call, Data, Dialect } from "./types.js";

export function asData(value: unknown): Data {
  return typeof value === "object" && value !== null ? (value as Data) : {};
}

/** One call for each file that a patch adds, changes, moves or deletes. */
export function callsInPatch(patch: string, cwd: string): Call[] {
  const sections = patch.split(/^[ \t]*\*\*\* (Add File|Update File|Delete File|Move to): *(.*?)\s*$/m);
  const calls: Call[] = [];
  for (let at = 1; at < sections.length; at += 3) {
    const [action, path = "", body = ""] = sections.slice(at, at + 3);
    const side = (sign: string): string =>
      body
        .split("\n")
        .filter((line) => line[0] === sign || line[0] === " ")
        .map((line) => line.slice(1))
        .join("\n");
    const file_path = resolve(cwd, path);
    const isNew = action === "Add File" || action === "Move to";
    const change = isNew ? { content: `${side("+")}\n` } : { old_string: side("-"), new_string: side("+") };
    calls.push({ tool_name: isNew ? "Write" : "Edit", tool_input: { file_path, ...change } });
  }
  return calls;
}

function toolName({ tools = {}, mcp }: Dialect, input: Data, servers: () => string[]): string {
  const name = String(input.tool_name);
  const { server_name, tool_name } = asData(input.mcp_context);
  if (typeof server_name === "string") return `mcp__${server_name}__${String(tool_name)}`;
  if (Object.hasOwn(tools, name)) return tools[name] as string;
  if (!mcp || !name.includes(mcp.joint) || name.startsWith("mcp__")) return name;
  const spelt = (server: string): string => server.replace(/[^\w-]/g, mcp.joint) + mcp.joint;
  const [server] = servers()
    .filter((one) => name.startsWith(spelt(one)))
    .sort((a, b) => b.length - a.length);
  return server === undefined ? name : `mcp__${server}__${name.slice(spelt(server).length)}`;
}

/** A harness's use of a tool as Claude Code would put it, with absolute paths. The harness's own keys stay beside those. */
export function toCalls(dialect: Dialect, input: Data, cwd: string, servers: () => string[]): Call[] {
  const given = asData(input.tool_input);
  const patch =
    typeof input.tool_input === "string" ? input.tool_input : (given.patchText ?? given.command ?? given.input);
  const isPatch = input.tool_name === "apply_patch" || input.tool_name === dialect.patchTool;
  const patched = isPatch && typeof patch === "string" ? callsInPatch(patch, cwd) : [];
  if (patched.length > 0) return patched;
  const tool_name = toolName(dialect, input, servers);
  if (tool_name.startsWith("mcp__")) return [{ tool_name, tool_input: given }];
  const isSearch = tool_name === "Grep" || tool_name === "Glob";
  const tool_input = { ...given };
  for (const [theirs, ours] of Object.entries(dialect.fields ?? {})) {
    if (theirs in given && !(isSearch && ours === "file_path")) tool_input[ours] ??= given[theirs];
  }
  const key = isSearch ? "path" : "file_path";
  const paths = [tool_input[key]].flat().filter((path) => typeof path === "string");
  const inputs = paths.map((path) => ({ ...tool_input, [key]: resolve(cwd, path) }));
  return (inputs.length > 0 ? inputs : [tool_input]).map((one) => ({ tool_name, tool_input: one }));
}

/** A changed input in the harness's own keys again. */
export function inOwnKeys({ fields = {} }: Dialect, given: Data, updated: Data): Data {
  const own = { ...updated };
  for (const [theirs, ours] of Object.entries(fields)) {
    if (theirs in given && ours in own && !(ours in given)) {
      own[theirs] = own[ours];
      Reflect.deleteProperty(own, ours);
    }
  }
  return own;
}

/** Whether a hook's matcher, in Claude Code's names, covers a call. */
export function isMatched(matcher: string | undefined, { tool_name }: Call): boolean {
  // The harness has matched any other tool already. A patch holds calls of both of these.
  const isChange = tool_name === "Edit" || tool_name === "Write";
  return !isChange || !matcher || matcher === "*" || new RegExp(`^(?:${matcher})$`).test(tool_name);
}
