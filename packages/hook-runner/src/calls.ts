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

/** The editor writes `mcp_`, a short form of some name of the server, and the tool. If no server is called so, it may be any. */
function namesInEditor(rest: string, servers: readonly string[]): string[] {
  const short = (server: string): string =>
    server
      .toLowerCase()
      .replace(/[^a-z0-9-]+/g, "_")
      .slice(0, 13);
  const exact = servers.filter((server) => rest.startsWith(`${short(server)}_`));
  if (exact.length > 0) return exact.map((server) => `mcp__${server}__${rest.slice(short(server).length + 1)}`);
  const alike = servers.filter((server) => rest.slice(0, 13).includes(short(server)));
  const tools = Array.from(rest.matchAll(/_/g), ({ index }) => rest.slice(index + 1));
  return (alike.length > 0 ? alike : servers).flatMap((server) => tools.map((tool) => `mcp__${server}__${tool}`));
}

/** Claude Code's name for a tool. There are several where it cannot be told which server's it is. */
function toolNames({ tools = {}, mcp, hasEditor }: Dialect, input: Data, servers: () => string[]): string[] {
  const name = String(input.tool_name);
  const { server_name, tool_name } = asData(input.mcp_context);
  if (typeof server_name === "string") return [`mcp__${server_name}__${String(tool_name)}`];
  if (Object.hasOwn(tools, name)) return [tools[name] as string];
  const inEditor =
    hasEditor && /^mcp_[^_]/.test(name) ? namesInEditor(name.slice("mcp_".length), [...new Set(servers())]) : [];
  if (inEditor.length > 0) return inEditor;
  if (!mcp || !name.includes(mcp.joint) || name.startsWith("mcp__")) return [name];
  const spelt = (server: string): string => server.replace(/[^\w-]/g, mcp.joint) + mcp.joint;
  const [server] = servers()
    .filter((one) => name.startsWith(spelt(one)))
    .sort((a, b) => b.length - a.length);
  return [server === undefined ? name : `mcp__${server}__${name.slice(spelt(server).length)}`];
}

/** A tool that makes several edits, or runs a task, has its input one step further in. */
function innerInputs({ replacements, task, workspaceFolder, ...rest }: Data): Data[] | undefined {
  if (Array.isArray(replacements)) return replacements.map((one) => ({ ...rest, ...asData(one) }));
  const { command, args = [] } = asData(task);
  return typeof command === "string"
    ? [{ command: [command, args].flat().join(" "), cwd: workspaceFolder }]
    : undefined;
}

/** A harness's use of a tool as Claude Code would put it, with absolute paths. The harness's own keys stay beside those. */
export function toCalls(dialect: Dialect, input: Data, cwd: string, servers: () => string[]): Call[] {
  const given = asData(input.tool_input);
  const patch =
    typeof input.tool_input === "string" ? input.tool_input : (given.patchText ?? given.command ?? given.input);
  const isPatch = input.tool_name === "apply_patch" || input.tool_name === dialect.patchTool;
  const patched = isPatch && typeof patch === "string" ? callsInPatch(patch, cwd) : [];
  if (patched.length > 0) return patched;
  const names = toolNames(dialect, input, servers);
  const [tool_name = ""] = names;
  if (tool_name.startsWith("mcp__")) return names.map((name) => ({ tool_name: name, tool_input: given }));
  if (dialect.harmless?.includes(String(input.tool_name))) return [{ tool_name, tool_input: given, isHarmless: true }];
  const inner = tool_name === input.tool_name ? undefined : innerInputs(given);
  if (inner) return inner.flatMap((one) => toCalls(dialect, { ...input, tool_input: one }, cwd, servers));
  const shell = /^powershell$/i.test(String(input.tool_name)) && { shell: "powershell" as const };
  const isSearch = tool_name === "Grep" || tool_name === "Glob";
  const tool_input = { ...given };
  for (const [theirs, ours] of Object.entries(dialect.fields ?? {})) {
    if (theirs in given && !(isSearch && ours === "file_path")) tool_input[ours] ??= given[theirs];
  }
  const key = isSearch ? "path" : "file_path";
  const paths = [tool_input[key]].flat().filter((path) => typeof path === "string");
  const inputs = paths.map((path) => ({ ...tool_input, [key]: resolve(cwd, path) }));
  return (inputs.length > 0 ? inputs : [tool_input]).map((one) => ({ tool_name, tool_input: one, ...shell }));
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
export function isMatched(matcher: string | undefined, { tool_name }: Call, isUnfiltered = false): boolean {
  // The harness has matched any other tool already. A patch holds calls of both of these.
  const isOpen = isUnfiltered || tool_name === "Edit" || tool_name === "Write";
  return !isOpen || !matcher || matcher === "*" || new RegExp(`^(?:${matcher})$`).test(tool_name);
}
