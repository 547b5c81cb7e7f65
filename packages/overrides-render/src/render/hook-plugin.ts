import { escapeChar } from "../text.js";
import type { HookEntry } from "./hook.js";

const TABLE_LINE = /^const HOOKS = (\[\n[^]*?\n\]|\[\]);$/m;

// Every export of a plugin must be a function, and it may import nothing that would need installing.
const RUNTIME = String.raw`
const TOOLS = { bash: "Bash", read: "Read", edit: "Edit", apply_patch: "Edit", write: "Write", glob: "Glob", grep: "Grep",
  webfetch: "WebFetch", websearch: "WebSearch", task: "Agent", skill: "Skill", todowrite: "TodoWrite" };

function run(hook, input, cwd) {
  return new Promise((resolve) => {
    const detached = process.platform !== "win32";
    const child = spawn(hook.command, { cwd, shell: true, detached, env: { ...process.env, CLAUDE_PROJECT_DIR: cwd } });
    const result = { code: null, stdout: "", stderr: "" };
    const finish = (code) => (clearTimeout(timer), resolve({ ...result, code }));
    const timer = setTimeout(() => {
      try { process.kill(detached ? -child.pid : child.pid, "SIGKILL"); } catch {}
      finish(null);
    }, (hook.timeout ?? 60) * 1000);
    for (const name of ["stdout", "stderr"]) child[name].setEncoding("utf8").on("data", (text) => (result[name] += text));
    child.on("error", () => finish(null)).on("close", finish);
    child.stdin.on("error", () => {}).end(JSON.stringify(input));
  });
}

function readAnswer({ code, stdout, stderr }) {
  if (code === 2) return { blocked: stderr.trim() || "Blocked by a hook." };
  if (code !== 0) return {};
  let answer;
  try { answer = JSON.parse(stdout); } catch {}
  if (typeof answer !== "object" || answer === null) return { text: stdout.trim() };
  const specific = answer.hookSpecificOutput ?? {};
  // A plugin cannot ask the person, so "ask" blocks too.
  const refused = answer.decision === "block" || ["deny", "ask"].includes(specific.permissionDecision);
  const blocked = refused && (specific.permissionDecisionReason || answer.reason || "Blocked by a hook.");
  return { blocked, context: specific.additionalContext, message: answer.systemMessage };
}

export const WsHooks = async ({ client, worktree, directory }) => {
  const cwd = worktree && worktree !== "/" ? worktree : directory;
  const fire = async (event, sessionID, input = {}, tool = undefined) => {
    const matches = (hook) => hook.event === event && (!hook.matcher || !tool || new RegExp("^(?:" + hook.matcher + ")$").test(tool));
    const payload = { session_id: sessionID, cwd, hook_event_name: event, ...input };
    const answers = (await Promise.all(HOOKS.filter(matches).map((hook) => run(hook, payload, cwd)))).map(readAnswer);
    for (const { message } of answers) {
      if (message) Promise.resolve(client?.tui?.showToast({ body: { message, variant: "warning" } })).catch(() => {});
    }
    return answers;
  };
  const forModel = (answers) => answers.map(({ context, text }) => context || text).filter(Boolean);
  const stopIfBlocked = (answers) => {
    const reason = answers.find(({ blocked }) => blocked)?.blocked;
    if (reason) throw new Error(reason);
    return answers;
  };
  const toolInput = (tool, args = {}) => ({ tool_name: TOOLS[tool] ?? tool, tool_input: { file_path: args.filePath, ...args } });
  const started = new Map();
  const prompted = new Map();
  const subagents = new Set();
  return {
    "experimental.chat.system.transform": async ({ sessionID }, output) => {
      if (!sessionID || subagents.has(sessionID)) return;
      if (!started.has(sessionID)) started.set(sessionID, fire("SessionStart", sessionID, { source: "startup" }));
      output.system.push(...forModel(await started.get(sessionID)), ...(prompted.get(sessionID) ?? []));
    },
    "chat.message": async ({ sessionID }, { parts }) => {
      if (subagents.has(sessionID)) return;
      const prompt = parts.map((part) => part.text ?? "").join("\n");
      prompted.set(sessionID, forModel(stopIfBlocked(await fire("UserPromptSubmit", sessionID, { prompt }))));
    },
    "tool.execute.before": async ({ tool, sessionID }, { args }) => {
      stopIfBlocked(await fire("PreToolUse", sessionID, toolInput(tool, args), tool));
    },
    "tool.execute.after": async ({ tool, sessionID, args }, output) => {
      const answers = await fire("PostToolUse", sessionID, { ...toolInput(tool, args), tool_response: output?.output }, tool);
      const notes = answers.map(({ blocked, context }) => blocked || context).filter(Boolean);
      if (notes.length > 0 && typeof output?.output === "string") output.output += "\n\n" + notes.join("\n");
    },
    event: async ({ event: { type, properties } }) => {
      if (type === "session.created" && properties.info?.parentID) subagents.add(properties.info.id);
      if (type === "session.idle" && !subagents.has(properties.sessionID)) await fire("Stop", properties.sessionID);
    },
  };
};
`;

/** A plugin that runs hooks with Claude Code's input and output. Note text enters it only as JSON data. */
export function emitHookPlugin(hooks: readonly HookEntry[]): string {
  const rows = hooks.map(({ event, entry }) => `  ${JSON.stringify({ event, ...entry })}`);
  const table = rows.join(",\n").replace(/[\u2028\u2029]/g, escapeChar);
  const head =
    '// Generated by ws from hook notes. Edit those, not this file.\nimport { spawn } from "node:child_process";';
  return `${head}\n\nconst HOOKS = ${rows.length > 0 ? `[\n${table}\n]` : "[]"};\n${RUNTIME}`;
}

/** The hooks in a plugin that ws generated; undefined for any other file. */
export function readHookPlugin(text: string): HookEntry[] | undefined {
  const table = TABLE_LINE.exec(text)?.[1];
  if (table === undefined) return undefined;
  const rows = JSON.parse(table) as { event: string }[];
  return rows.map(({ event, ...entry }) => ({ event, group: undefined, entry }));
}
