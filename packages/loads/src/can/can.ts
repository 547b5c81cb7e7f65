import { join, resolve } from "node:path";
import {
  CLAUDE_TOOLS,
  findHarness,
  findRejections,
  GUARD_NAME,
  loadOwnRules,
  type Decision,
  type OwnRule,
  type Target,
  type View,
} from "@ws/harnesses";
import { commandsIn, judgeCall, type Call, type HookAnswer } from "@ws/hook-runner";
import { asShellLine } from "@ws/overrides-render/internal";
import {
  didYouMean,
  expandHome,
  finding,
  hideSecretsInLine,
  homeFolder,
  orNothing,
  relativePath,
  RenderError,
  type Result,
} from "@ws/repo";
import { asPlaced, showPath, type Workspace } from "@ws/workspace";
import { guardedNotes } from "../permissions.js";
import { openSessions, type ReportOptions } from "../report.js";
import { stopsHarness, survey, type HarnessLoads } from "../surveys.js";
import { findGatekeepers, runGatekeeper } from "./hooks.js";
import { judgeNatively, strictest, type CallDecision, type Places } from "./native.js";

export interface CanOptions extends ReportOptions {
  /** Runs the repository's own hook scripts, with the call as their input. The call itself is never made. */
  runHooks?: boolean;
}

/** What one harness does with a call. */
export interface CallAnswer {
  target: string;
  /** `default`: no rule applies, so the harness's mode decides. */
  decision: CallDecision;
  /** The rule, in the harness's own spelling, or the hook that decides. */
  rule?: string;
  file?: string;
  why: string;
}

type Verdict = Omit<CallAnswer, "target">;

const VERBS: Record<Decision, string> = { deny: "denies it", ask: "has it ask first", allow: "lets it run unasked" };

/** Throws `malformed-rule` for what is no call. */
function readCall(text: string, start: string, home: string): Call {
  const [, tool = "", argument] = /^([\w.-]+)(?:\((.+)\))?$/s.exec(text.trim()) ?? [];
  const refuse = (fault: string): never => {
    throw new RenderError(finding("malformed-call", { fault }));
  };
  if (!CLAUDE_TOOLS.includes(tool) && !/^mcp__.+__./.test(tool))
    refuse(`it names none of Claude Code's tools.${didYouMean(tool, CLAUDE_TOOLS)}`);
  if (!/^(?:Bash|Read|Edit|Write|WebFetch)$/.test(tool)) return { tool_name: tool, tool_input: { argument } };
  if (argument === undefined) return refuse(`${tool} needs something in parentheses.`);
  if (tool === "Bash")
    return orNothing(() => commandsIn(argument))
      ? { tool_name: tool, tool_input: { command: argument } }
      : refuse("a shell could not read that line.");
  if (tool !== "WebFetch")
    return { tool_name: tool, tool_input: { file_path: expandHome(argument, home) ?? resolve(start, argument) } };
  const url = URL.parse(argument.includes("://") ? argument : `https://${argument.replace(/^domain:/, "")}`);
  return url ? { tool_name: tool, tool_input: { url: url.href } } : refuse("that is no address.");
}

function ofOwnRules(target: Target, rules: readonly OwnRule[], call: Call, places: Places): Verdict {
  const { policy } = findHarness(target.id) ?? {};
  if (!policy || !target.verified)
    return { decision: "unknown", why: "ws has not seen how this harness reads its own rules." };
  const { decision, rule, why } = judgeNatively(policy, rules, call, places);
  const usual =
    rule && decision !== "unknown" ? `Its own rule ${VERBS[rule.decision]}.` : "No rule applies, so its mode decides.";
  return { decision, rule: rule && hideSecretsInLine(rule.written), file: rule?.path, why: why ?? usual };
}

/** A hook's answer, as the harness acts on it. */
function ofHook(
  target: Target,
  { decision }: HookAnswer,
  subject: string,
  source: Pick<Verdict, "rule" | "file">,
): Verdict[] {
  const canAsk = target.kinds.hook?.isCanonical === true || target.kinds.hook?.runner?.dialect.canAsk === true;
  const { hookApproval } = findHarness(target.id)?.policy ?? {};
  if (!decision || (decision === "allow" && !canAsk)) return [];
  const effect =
    decision === "ask" && !canAsk ? "stops it, since this harness cannot ask from a hook" : VERBS[decision];
  return [
    {
      decision: canAsk ? decision : "deny",
      ...source,
      why: `${subject} ${effect}${hookApproval ? `, ${hookApproval}` : ""}.`,
    },
  ];
}

function ofGuard({ target, loads }: HarnessLoads, view: View, call: Call, { root, start }: Places): Verdict[] {
  if (!loads.some(({ name }) => name === GUARD_NAME)) return [];
  const notes = guardedNotes(view);
  const answer = judgeCall(notes, target.id, call, start, root);
  const file = notes.find(({ deny = [], ask = [] }) => [...deny, ...ask].includes(answer.rule ?? ""))?.path;
  return ofHook(target, answer, "ws's guard hook", { rule: answer.rule, file });
}

async function answerFor(
  loaded: HarnessLoads,
  view: View,
  rules: readonly OwnRule[],
  given: Call,
  places: Places,
  runsHooks: boolean,
): Promise<Verdict> {
  const { target } = loaded;
  if (stopsHarness(target, view))
    return { decision: "unknown", why: 'It does not start with these settings. "ws check" says why.' };
  if (target.kinds.permission?.lacks?.includes(given.tool_name))
    return { decision: "unknown", why: "It has no such tool." };
  // Without a tool for it, a harness reads through its shell.
  const readsByShell = given.tool_name === "Read" && findHarness(target.id)?.policy?.shell === "plain";
  const call = readsByShell
    ? {
        tool_name: "Bash",
        tool_input: { command: asShellLine("cat", [relativePath(places.start, String(given.tool_input.file_path))]) },
      }
    : given;
  const gatekeepers = findGatekeepers(loaded, view, call);
  const ofScripts: Verdict[] = [];
  for (const one of runsHooks ? gatekeepers : [])
    ofScripts.push(
      ...ofHook(target, await runGatekeeper(target, one, call, places), "This hook", {
        rule: one.load.name,
        file: one.load.path,
      }),
    );
  const native = ofOwnRules(target, rules, call, places);
  const ofHooks = [...ofGuard(loaded, view, call, places), ...ofScripts];
  const verdict =
    strictest(native.decision === "default" && ofHooks.length > 0 ? ofHooks : [native, ...ofHooks]) ?? native;
  const dropped = findRejections(target, view, view.start).find(({ cost }) => cost === "file");
  const [unrun] = gatekeepers.filter(({ hook }) => !runsHooks || (hook.entry.type ?? "command") !== "command");
  const notes = [
    dropped && `It ignores all of ${dropped.path}; "ws check" says why.`,
    unrun && `A hook in ${unrun.load.path} may still decide${runsHooks ? "" : "; --run-hooks runs it"}.`,
  ];
  return verdict.decision === "deny" ? verdict : { ...verdict, why: [verdict.why, ...notes].filter(Boolean).join(" ") };
}

/** What each harness does with a call such as `Bash(git push -f)`, by the settings that it really loads. It needs no `ws.yaml`. */
export async function answerCall(
  workspace: Workspace,
  text: string,
  { user, runHooks = false, ...options }: CanOptions = {},
): Promise<Result<{ answers: CallAnswer[] }>> {
  const opened = openSessions(workspace, user, options);
  if (!opened.ok) return opened;
  const { session, own: personal, view, shown, diagnostics } = opened;
  const places = { root: session.disk.root, start: join(session.disk.root, view.start) };
  const call = readCall(text, places.start, user?.home ?? homeFolder());
  const answers: CallAnswer[] = [];
  for (const loaded of survey(shown, view)) {
    const usersRules = (
      personal
        ? asPlaced(personal, [loaded.target]).flatMap((target) => loadOwnRules(target, personal.project.view(".")))
        : []
    )
      // There, a path with one slash does not count from the project.
      .filter(({ tool, pattern = "" }) => tool === "Bash" || !/^\/(?!\/)/.test(pattern))
      .map((rule) => ({ ...rule, path: showPath(user ?? workspace, rule.path) }));
    const rules = [...usersRules, ...loadOwnRules(loaded.target, view)];
    answers.push({ target: loaded.target.id, ...(await answerFor(loaded, view, rules, call, places, runHooks)) });
  }
  return { ok: true, answers, diagnostics };
}
