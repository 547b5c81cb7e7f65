// Entries that call the hook runner: the guard, and hooks whose scripts speak Claude Code's protocol.
import { isStatusHookCommand, type HookSpec, type Target } from "@ws/harnesses";
import { readRunnerCall, RUNNER_FOLDER, runnerText, type HookData } from "@ws/hook-runner";
import { finding, formatJson, getAt, groupBy, sha256, slugify, unique, type Diagnostic, type Fields } from "@ws/repo";
import { flatName } from "../../note/identity.js";
import type { Note } from "../../note/types.js";
import { withhold } from "../../render/draft.js";
import { keyForField } from "../../render/overrides.js";
import { amended, isDelivered, type HookEntry, type RenderedFile, type Rendering } from "../../render/rendering.js";
import { alternatives } from "./matcher.js";
import { conditionOf, protocolOf } from "./protocol.js";
import { PROJECT_DIR } from "./render.js";
import { runnerLines, runnerPathOf, type HookPlace } from "./runner-lines.js";

/** On other events a script's answer changes nothing, so it is called directly. */
const ADAPTED_EVENTS = ["PreToolUse", "PostToolUse", "UserPromptSubmit", "SessionStart", "Stop"];
const CLAUDE_TIMEOUT = 600;
/** The harness waits this much longer than the runner, which can then still say what happened. */
const SPARE_SECONDS = 5;

/** The name of a note's data file, which also stands in a command line. */
export function dataName({ id, path, text }: Note): string {
  const name = flatName(id);
  if (/^\w[\w.-]*$/.test(name) && name === id && path !== undefined) return name;
  // Notes that a program gives without a path all have one id.
  return `${slugify(name) || "note"}-${sha256(path === undefined ? text : id).slice(0, 8)}`;
}

/** The one entry that enforces every permission note. It has no matcher, so that it never changes with the rules. */
export function guardEntry(place: HookPlace, target: Target): HookEntry {
  const { events, defaults, groupKeys, runner } = target.kinds.hook as HookSpec;
  const entry = { ...defaults, ...runnerLines(place, target, "PreToolUse"), ...runner?.failClosed };
  return { event: events.PreToolUse ?? "", group: groupKeys && {}, entry };
}

/** Whether the harness runs the note's own command, and has another protocol than that was written for. */
function isForeignTo(rendering: Rendering): boolean {
  const { note, target } = rendering;
  const isOwnAction = ["command", "event", "type", "bash"].some(
    (key) => getAt(note.overrides, [target.id, key]) !== undefined,
  );
  return (
    note.kind === "hook" &&
    protocolOf(note) === "claude" &&
    note.fields.command !== undefined &&
    !isOwnAction &&
    !target.kinds.hook?.isCanonical &&
    isDelivered(rendering)
  );
}

function throughRunner(place: HookPlace, { note, target }: Rendering, spec: HookSpec, hook: HookEntry): HookEntry {
  const { event = "", matcher, timeout = CLAUDE_TIMEOUT } = note.fields;
  // A plugin translates by itself, and leaves only a condition to the runner.
  const inPlugin = spec.format === "plugin" && { protocol: "claude", ...(matcher && { claudeMatcher: matcher }) };
  if (inPlugin && conditionOf(note) === undefined) return { ...hook, entry: { ...hook.entry, ...inPlugin } };
  const seconds = Math.min(Math.ceil(timeout) + SPARE_SECONDS, spec.runner?.maxSeconds ?? Infinity);
  const { patchTool } = spec.runner?.dialect ?? {};
  const names = typeof hook.entry.matcher === "string" ? alternatives(hook.entry.matcher) : [];
  const entry = {
    ...hook.entry,
    ...inPlugin,
    // A patch that adds a file arrives under this name.
    ...(patchTool &&
      isAdaptable(note) &&
      names.includes("Write") && { matcher: unique([...names, patchTool]).join("|") }),
    ...runnerLines(place, target, event, dataName(note)),
    [keyForField(spec, "timeout") ?? "timeout"]: spec.timeoutUnit === "milliseconds" ? seconds * 1000 : seconds,
  };
  return { ...hook, entry };
}

/** The keys of an entry that calls the runner, with the timeout of its script in place of its own. */
export function withoutSpareTime({ kinds: { hook: spec } }: Target, keys: Fields): Fields {
  const key = (spec && keyForField(spec, "timeout")) ?? "timeout";
  const left = Number(keys[key]) - SPARE_SECONDS * (spec?.timeoutUnit === "milliseconds" ? 1000 : 1);
  return left > 0 ? { ...keys, [key]: left } : keys;
}

/** An editor keeps no matcher and sets no project folder, so the runner does both for a script that needs no translation. */
function needsRunnerInEditor({ note, target, hooks = [] }: Rendering): boolean {
  const { event = "", command, matcher } = note.fields;
  const isAsNoted = ({ event: name, entry }: HookEntry): boolean =>
    name === event && entry.command === command && entry.bash === undefined;
  const hasMatcher =
    event.endsWith("ToolUse") && hooks.some(({ entry }) => entry.matcher !== undefined) && matcher !== undefined;
  const isNeeded = hasMatcher || (command?.search(PROJECT_DIR) ?? -1) !== -1;
  return (
    target.kinds.hook?.runner?.dialect.hasEditor === true &&
    isNeeded &&
    hooks.length > 0 &&
    hooks.every(isAsNoted) &&
    !isStatusHookCommand(command ?? "")
  );
}

export const isAdaptable = (note: Note): boolean =>
  protocolOf(note) === "claude" && ADAPTED_EVENTS.includes(note.fields.event ?? "");

/** Undefined for a hook that the harness calls directly. */
export function adapted(place: HookPlace, rendering: Rendering): Rendering | undefined {
  const { note, target, hooks } = rendering;
  const spec = target.kinds.hook;
  const isPassedOn = !isAdaptable(note) && conditionOf(note) === undefined && needsRunnerInEditor(rendering);
  if (!isForeignTo(rendering) && !isPassedOn) return undefined;
  if (spec?.runner && (isPassedOn || isAdaptable(note)))
    return { ...rendering, hooks: hooks?.map((hook) => throughRunner(place, rendering, spec, hook)) };
  if (conditionOf(note) === undefined) return undefined;
  return amended({ ...rendering, hooks: undefined }, (draft) =>
    withhold(draft, 'this harness would run it without its "if"', 'Override "command" for it.'),
  );
}

/** Whether a hook before a tool gets the harness's own input although it is written for Claude Code's. */
export function isUnadaptedGuard(rendering: Rendering): boolean {
  return isForeignTo(rendering) && rendering.note.fields.event === "PreToolUse" && !rendering.target.kinds.hook?.runner;
}

export function warnOfOwnProtocol(rendering: Rendering): Diagnostic[] {
  const { note, target } = rendering;
  return isUnadaptedGuard(rendering)
    ? [finding("weak-rule.native-input", {}, { file: note.path, target: target.id })]
    : [];
}

/** One entry that is to be written, and whose it is. */
export interface PlacedHook {
  target: Target;
  note: Note;
  hook: HookEntry;
}

/** The script and the hooks' data, where some entry calls it, each with those entries. */
export function runnerFiles<T extends PlacedHook>(
  place: HookPlace,
  placed: readonly T[],
  served?: readonly Target[],
): (RenderedFile & { calledBy: T[] })[] {
  const callOf = ({ hook }: T): ReturnType<typeof readRunnerCall> => readRunnerCall(String(hook.entry.command));
  const calling = placed.filter(callOf);
  if (calling.length === 0) return [];
  const dialects = (served ?? calling.map(({ target }) => target)).flatMap(({ id, kinds: { hook } }) =>
    hook?.runner ? [[id, hook.runner.dialect] as const] : [],
  );
  const ofHooks = calling.filter((one) => callOf(one)?.hook);
  const data = [...groupBy(ofHooks, ({ note }) => note.path ?? note.text).values()].map((calledBy) => {
    const [{ note }] = calledBy;
    const { event = "", matcher, command = "", timeout } = note.fields;
    const fields = {
      event,
      matcher,
      condition: conditionOf(note),
      command,
      timeout,
      isNative: !isAdaptable(note) || undefined,
    } satisfies HookData;
    return { path: `${RUNNER_FOLDER}/hooks/${dataName(note)}.json`, text: formatJson(fields), fields, calledBy };
  });
  const text = runnerText(Object.fromEntries(dialects), place.fromHome !== undefined);
  return [{ path: runnerPathOf(place), text, fields: {}, calledBy: calling }, ...data];
}
