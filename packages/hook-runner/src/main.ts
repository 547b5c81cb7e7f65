import { readdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { toAnswer } from "./answer.js";
import { asData, isMatched, toCalls } from "./calls.js";
import { judgeCall, meetsCondition } from "./guard.js";
import { joinVerdicts, runScript } from "./script.js";
import type { Call, Data, Dialect, HookAnswer, HookData, RuleData } from "./types.js";

/** What one run works from. */
interface Job {
  harness: string;
  dialect: Dialect;
  /** The folder of this script and its data. */
  home: string;
  project: string;
  input: Data;
}

const readJson = (path: string | number): unknown => JSON.parse(readFileSync(path, "utf8").replace(/^\ufeff/, ""));

const cwdOf = ({ input, project }: Job): string => (typeof input.cwd === "string" ? input.cwd : project);

/** `named` is text in which the project's own rules or matcher name servers. */
function callsOf(job: Job, named: string): Call[] {
  const listed = (path: string): string[] => {
    try {
      const { mcpServers, servers = mcpServers } = asData(readJson(join(job.project, path)));
      return Object.keys(asData(servers));
    } catch {
      return [];
    }
  };
  const servers = (): string[] => [
    ...Array.from(named.matchAll(/mcp__([\w.-]+?)(?=__|[^\w.-]|$)/g), ([, name = ""]) => name),
    ...(job.dialect.mcp?.listedIn ?? []).flatMap(listed),
  ];
  return toCalls(job.dialect, job.input, cwdOf(job), servers);
}

function guard(job: Job): HookAnswer {
  const folder = join(job.home, "permissions");
  const notes = readdirSync(folder).flatMap((name) =>
    name.endsWith(".json") ? (readJson(join(folder, name)) as RuleData) : [],
  );
  if (notes.length === 0) throw new Error("the rules are missing");
  if (typeof job.input.tool_name !== "string") throw new Error("the harness named no tool");
  return joinVerdicts(
    callsOf(job, JSON.stringify(notes)).map((call) => judgeCall(notes, job.harness, call, cwdOf(job), job.project)),
  );
}

/** The keys that are not about the tool, as Claude Code has them. */
function commonInput({ input }: Job, event: string): Data {
  const result =
    asData(input.tool_result).text_result_for_llm ?? asData(input.tool_response).llmContent ?? input.tool_response;
  const response = typeof result === "string" ? { stdout: result, stderr: "", output: result } : result;
  return {
    ...input,
    hook_event_name: event,
    ...(event === "PostToolUse" && { tool_response: response }),
    ...(event === "SessionStart" && input.source === "new" && { source: "startup" }),
    ...(event === "Stop" && { last_assistant_message: input.last_assistant_message ?? input.prompt_response }),
  };
}

/** Hands a script's own answer on to the harness. */
function passOn(event: string, code: number | null, stdout: string, stderr: string): HookAnswer {
  // Before a tool, any end but 0 of this script means that it could not run.
  if (event === "PreToolUse" && code !== 0) return { decision: "deny", reason: stderr.trim() || "Blocked by a hook." };
  process.stdout.write(stdout);
  process.stderr.write(stderr);
  process.exitCode = code ?? 1;
  return {};
}

async function adapt(
  job: Job,
  { event, matcher, condition, command, isNative, timeout = 600 }: HookData,
): Promise<HookAnswer> {
  const isInEditor = job.dialect.hasEditor === true && "transcript_path" in job.input;
  const isMeant = (call: Call): boolean =>
    ((isNative && !isInEditor) ||
      [call.tool_name, ...(isNative ? [String(job.input.tool_name)] : [])].some((tool_name) =>
        isMatched(matcher, { ...call, tool_name }, isInEditor),
      )) &&
    (condition === undefined || meetsCondition(condition, call, cwdOf(job), job.project));
  const meant = event.endsWith("ToolUse") ? callsOf(job, `${matcher} ${condition}`).filter(isMeant) : undefined;
  if (isNative)
    return meant?.length === 0 ? {} : runScript(command, timeout, job.input, job.project, passOn.bind(null, event));
  // Several names for one call of a server are still one call.
  const calls = meant
    ?.slice(0, meant[0]?.tool_name.startsWith("mcp__") ? 1 : undefined)
    .map(({ tool_name, tool_input }) => ({ tool_name, tool_input })) ?? [{}];
  const deadline = Date.now() + timeout * 1000;
  const verdicts: HookAnswer[] = [];
  for (const call of calls) {
    verdicts.push(
      await runScript(command, (deadline - Date.now()) / 1000, { ...commonInput(job, event), ...call }, job.project),
    );
  }
  return joinVerdicts(verdicts);
}

/** `hook-runner HARNESS` enforces the permission rules, and `hook-runner HARNESS EVENT NAME` runs one hook. */
export async function main(
  dialects: Record<string, Dialect>,
  home: string,
  [harness = "", event = "PreToolUse", name]: string[],
): Promise<void> {
  const job: Job = { harness, dialect: dialects[harness] ?? {}, home, project: resolve(home, "../.."), input: {} };
  let verdict: HookAnswer;
  try {
    job.input = asData(readJson(0));
    if (!Object.hasOwn(dialects, harness)) throw new Error("the script was made for other harnesses");
    verdict =
      name === undefined ? guard(job) : await adapt(job, readJson(join(home, "hooks", `${name}.json`)) as HookData);
  } catch (error) {
    const reason = `This project's hooks cannot check this call, because ${(error as Error).message}.`;
    verdict = event === "PreToolUse" ? { decision: "deny", reason } : { message: reason };
  }
  const answer = toAnswer(job.dialect, event, job.input, verdict);
  const isEmpty = Object.keys(answer).length === 0;
  if (verdict.message) process.stderr.write(`${verdict.message}\n`);
  if (verdict.message || !isEmpty)
    process.stdout.write(JSON.stringify({ ...answer, systemMessage: verdict.message || undefined }));
}
