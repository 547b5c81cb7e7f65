import { asData, inOwnKeys } from "./calls.js";
import type { Data, Dialect, HookAnswer } from "./types.js";

function withContext(dialect: Dialect, input: Data, context: string): Data {
  if (context === "") return {};
  const added = { additionalContext: context };
  return {
    ...(dialect.hasContextOnTop && added),
    hookSpecificOutput: { hookEventName: input.hook_event_name, ...added },
  };
}

function beforeTool(
  dialect: Dialect,
  input: Data,
  { decision, reason, context, updatedInput, halt }: HookAnswer,
): Data {
  const specific = (keys: Data): Data => ({ hookSpecificOutput: { hookEventName: input.hook_event_name, ...keys } });
  const refuse = (why = "Blocked by a hook."): Data =>
    dialect.blocksByDecision
      ? { decision: "block", reason: why }
      : specific({ permissionDecision: "deny", permissionDecisionReason: why });
  if (decision === "deny" || halt) return refuse(decision === "deny" ? reason : halt);
  if (decision === "ask" && !dialect.canAsk)
    return refuse(`${reason} This harness cannot ask from here, so the person must do it.`);
  const { update } = dialect;
  const isPatch = input.tool_name === "apply_patch" || typeof input.tool_input === "string";
  if (updatedInput && (!update || isPatch))
    return refuse("A hook wants to change this call, which cannot be done in this harness.");
  const keys = {
    ...(context && { additionalContext: context }),
    ...(updatedInput &&
      update && { ...update.beside, [update.key]: inOwnKeys(dialect, asData(input.tool_input), updatedInput) }),
    ...(decision &&
      dialect.canAsk && {
        permissionDecision: decision,
        ...(decision === "ask" && { permissionDecisionReason: reason }),
      }),
  };
  return Object.keys(keys).length > 0 ? specific(keys) : {};
}

/** A verdict in the least that this harness needs to act on it. Some ignore an answer that holds more. */
export function toAnswer(dialect: Dialect, event: string, input: Data, verdict: HookAnswer): Data {
  const { decision, reason = "", context = "", text = "", halt } = verdict;
  const lines = (...all: string[]): string => all.filter(Boolean).join("\n");
  const objection = decision === "deny" ? reason : "";
  if (event === "PreToolUse") return beforeTool(dialect, input, verdict);
  if (event === "PostToolUse") return withContext(dialect, input, lines(objection, halt ?? "", context));
  if (event === "Stop") {
    const goOn = { decision: "block", reason: lines(objection, context) };
    const inEditor = dialect.hasEditor && { hookSpecificOutput: { hookEventName: event, ...goOn } };
    return goOn.reason && !halt ? { ...goOn, ...inEditor } : {};
  }
  if (event === "UserPromptSubmit" && (objection || halt)) return { decision: "block", reason: objection || halt };
  return withContext(dialect, input, lines(context, text));
}
