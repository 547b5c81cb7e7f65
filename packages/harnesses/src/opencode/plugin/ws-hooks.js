/* global HOOKS, DIALECT */
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { inOwnKeys, isMatched, joinVerdicts, runScript, toCalls } from "@ws/hook-runner";

/** A project's plugin lies in its workspace. One in the home folder serves whichever project is open. */
function findProject({ worktree, directory }) {
  if (/\/\.opencode\/plugins\/[^/]+$/.test(import.meta.url)) return resolve(fileURLToPath(import.meta.url), "../../..");
  return worktree && worktree !== "/" ? worktree : directory;
}

// A plugin cannot ask the person, so "ask" blocks too.
const objectionOf = ({ decision, reason }) => (decision === "deny" || decision === "ask" ? reason : "");

const forModel = ({ context, text }) => [context, text].filter(Boolean);

function stopIfBlocked(verdict) {
  if (objectionOf(verdict)) throw new Error(objectionOf(verdict));
  return verdict;
}

export const WsHooks = async ({ client, worktree, directory }) => {
  const project = findProject({ worktree, directory });
  const [started, prompted, subagents, continued] = [new Map(), new Map(), new Set(), new Set()];
  let servers = [];

  async function fire(event, session_id, input, { tool, args, only = () => true } = {}) {
    const calls = tool ? toCalls(DIALECT, { tool_name: tool, tool_input: args }, directory, () => servers) : [{}];
    const fires = (hook) =>
      hook.event === event && only(hook) && (!hook.matcher || !tool || new RegExp(`^(?:${hook.matcher})$`).test(tool));
    const runs = HOOKS.filter(fires).flatMap((hook) =>
      calls
        .filter((call) => isMatched(hook.claudeMatcher, call))
        .map((call) =>
          runScript(
            hook.command,
            hook.timeout ?? 60,
            { session_id, cwd: directory, hook_event_name: event, ...input, ...call },
            project,
          ),
        ),
    );
    const verdict = joinVerdicts(await Promise.all(runs));
    if (verdict.message)
      Promise.resolve(client?.tui?.showToast({ body: { message: verdict.message, variant: "warning" } })).catch(
        () => {},
      );
    return verdict;
  }

  /** Only a hook that speaks Claude Code's protocol can make the session go on. */
  async function stop(id) {
    const input = { stop_hook_active: continued.delete(id) };
    await fire("Stop", id, input, { only: (hook) => !hook.protocol });
    const text = objectionOf(await fire("Stop", id, input, { only: (hook) => hook.protocol }));
    if (!text) return;
    continued.add(id);
    await client.session.prompt({ path: { id }, body: { parts: [{ type: "text", text }] } });
  }

  return {
    config: async ({ mcp }) => void (servers = Object.keys(mcp ?? {})),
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
    "tool.execute.before": async ({ tool, sessionID }, { args = {} }) => {
      const { updatedInput } = stopIfBlocked(await fire("PreToolUse", sessionID, {}, { tool, args }));
      if (updatedInput && tool === "apply_patch")
        throw new Error("A hook wants to change this patch, which cannot be done here.");
      if (updatedInput) Object.assign(args, inOwnKeys(DIALECT, args, updatedInput));
    },
    "tool.execute.after": async ({ tool, sessionID, args }, output) => {
      const verdict = await fire(
        "PostToolUse",
        sessionID,
        { tool_response: output?.output ?? output?.content },
        { tool, args },
      );
      const text = [objectionOf(verdict), verdict.context].filter(Boolean).join("\n");
      if (text && typeof output?.output === "string") output.output += `\n\n${text}`;
      else if (text) output?.content?.push({ type: "text", text });
    },
    event: async ({ event: { type, properties } }) => {
      if (type === "session.created" && properties.info?.parentID) subagents.add(properties.info.id);
      if (type === "session.idle" && !subagents.has(properties.sessionID)) await stop(properties.sessionID);
    },
  };
};
