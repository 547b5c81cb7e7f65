import {
  canonicalEvent,
  hookListAt,
  hooksByEvent,
  isStatusHookCommand,
  keySpec,
  placesOf,
  TOOL_EVENTS,
  withoutPreamble,
  type HookSpec,
  type NoteFields,
  type Target,
} from "@ws/harnesses";
import { readRunnerCall } from "@ws/hook-runner";
import {
  commandOf,
  findRemovable,
  formatOf,
  hashPart,
  openEditor,
  parseSettings,
  readSettingsText,
  type FoundPart,
  type GroupedEntry,
  type Part,
  type PartRecord,
} from "@ws/outputs";
import type { Note } from "@ws/overrides-render";
import {
  alternatives,
  asShellLine,
  GROUP_KEY,
  isServerAlone,
  nameHook,
  namesMatchedBy,
  readMcpTool,
  readTool,
} from "@ws/overrides-render/internal";
import { attempt, isEmpty, isMap, pick, readText, sameData, sha256, stableJson, unique, type Fields } from "@ws/repo";
import { findHooks, hookPart } from "@ws/workspace";
import { findByTemplate, newItem, notImported, type Item, type Scan } from "../../items/item.js";
import { findScript } from "./scripts.js";

/** With one of these keys, the command alone would do something else in another harness. */
const CONTEXT_KEYS = ["args", "if", "once", "cwd", "env", "exec", "shell", "asyncRewake", "disabled", "enabled"];
const OWN_VARIABLE = /\$\{?(?:GEMINI|COPILOT|CURSOR|PLUGIN|CLAUDE_(?!PROJECT_DIR))/;

/** A program with plain arguments is the same call in bash as in any POSIX shell. */
const isIdleShell = (key: string, native: Fields, command = ""): boolean =>
  key === "shell" && native.shell === "bash" && /^(?!source )(?:[\w "'/.=-]|\$\w|\$\{\w+\})+$/.test(command);

/** A tool matcher in Claude Code's names, or undefined if one of its names has no match. */
function readMatcher(target: Target, spec: HookSpec, matcher: string, isNativeSpelling: boolean): string | undefined {
  const { matcherTools } = spec;
  if (spec.isCanonical && /^[\w|-]+$/.test(matcher))
    return (
      alternatives(matcher)
        .filter((name) => !isServerAlone(name))
        .join("|") || undefined
    );
  if (!matcherTools && !(isNativeSpelling && target.tools)) return matcher;
  const names = alternatives(matcher).map((name) => {
    if (!matcherTools) return target.tools ? readTool(name, target.tools) : [];
    const tools = Object.keys(matcherTools).filter((tool) =>
      matcherTools[tool]?.flatMap(namesMatchedBy).includes(name),
    );
    return tools.length > 0 ? tools : [readMcpTool(name, spec.matcherMcp) ?? []].flat();
  });
  return names.every((tools) => tools.length > 0) ? unique(names.flat()).join("|") : undefined;
}

function toItem(target: Target, spec: HookSpec, path: string, part: FoundPart, event: string, scan?: Scan): Item {
  const { group, entry } = part.value as GroupedEntry;
  const nativeEvent = (spec.layout === "flat" ? String(entry.event) : part.at.at(-1)) ?? "";
  const native: Fields = { event: nativeEvent, ...group, ...entry };
  const unknownInGroup = pick(group ?? {}, (key) => !spec.groupKeys?.includes(key) && !Object.hasOwn(entry, key));
  for (const key of Object.keys(unknownInGroup)) Reflect.deleteProperty(native, key);
  if (!isEmpty(unknownInGroup)) native[GROUP_KEY] = unknownInGroup;
  const written =
    typeof native.matcher === "string" && !/^(?:\.?\*)?$/.test(native.matcher) ? native.matcher : undefined;
  if (written === undefined) delete native.matcher;
  const matcher =
    written && TOOL_EVENTS.includes(event)
      ? readMatcher(target, spec, written, spec.events[event] !== nativeEvent)
      : written;
  const timeoutKey = [spec.fields?.timeout ?? "timeout", "timeout"].find((key) => Number(native[key]) > 0);
  const timeout = timeoutKey && Number(native[timeoutKey]) / (spec.timeoutUnit === "milliseconds" ? 1000 : 1);
  const program = commandOf(part);
  const command =
    spec.isCanonical && program !== undefined && Array.isArray(native.args)
      ? asShellLine(program, native.args)
      : program;
  // The runner gives these their meaning in every harness.
  const portableKeys = spec.isCanonical ? ["if", "args"] : [];
  const isAsync = native.async === true && keySpec(spec, "async") !== undefined;
  const fields = {
    event,
    matcher: matcher ?? written,
    command,
    timeout: timeout || undefined,
    async: isAsync || undefined,
  };
  const isPortable =
    command !== undefined &&
    !OWN_VARIABLE.test(command) &&
    Object.hasOwn(spec.events, event) &&
    (matcher !== undefined || !written) &&
    !CONTEXT_KEYS.some(
      (key) =>
        (key in native && !portableKeys.includes(key) && !isIdleShell(key, native, fields.command)) ||
        key in unknownInGroup,
    );
  const pinned = isPortable ? undefined : { targets: [target.id], reason: "it relies on what only that harness does" };
  return newItem({
    target,
    kind: "hook",
    id: nameHook(fields, scan && command !== undefined ? findScript(scan, command) : undefined),
    path,
    fields: command === undefined ? fields : { ...fields, protocol: spec.isCanonical ? "claude" : "native" },
    native,
    carried: timeoutKey ? { [timeoutKey]: "timeout" } : {},
    part,
    comments: part.comments ?? [],
    pinned,
  });
}

/** `ws status install` keeps a record of its own, and a call of the runner means nothing in another harness. */
function isOfWs({ scope }: Target, part: Part): boolean {
  const command = commandOf(part) ?? "";
  return (scope === "user" && isStatusHookCommand(command)) || readRunnerCall(command) !== undefined;
}

function readHookFile(scan: Scan, target: Target, spec: HookSpec, path: string): Item[] {
  const text = scan.moves ? (readText(scan.disk, path) ?? "") : readSettingsText(scan.disk, path);
  const hooks = hooksByEvent(spec, parseSettings(path, text));
  if (isEmpty(hooks)) return [];
  const skip = (reason: string): [] => {
    scan.diagnostics.push(notImported(path, reason, target));
    return [];
  };
  const editor = openEditor(path, text, {});
  const owned = scan.records.parts.filter(({ file }) => file === path);
  const isPresent = ({ at, hash }: PartRecord): boolean =>
    editor.find("hook", at).some((part) => hashPart(part) === hash);
  // One with the command of a record that matches nothing is ws's own, edited by hand.
  const isOwned = (part: Part): boolean =>
    owned.some(
      (record) =>
        sameData(record.at, part.at) &&
        (record.hash === hashPart(part) || (record.command === sha256(commandOf(part) ?? "") && !isPresent(record))),
    );
  return Object.keys(hooks).flatMap((name) => {
    const parts = findHooks(spec, editor, name).filter(
      (part) => isMap((part.value as GroupedEntry).entry) && !isOwned(part) && !isOfWs(target, part),
    );
    const event = canonicalEvent(spec, name);
    if (event === undefined) return parts.length > 0 ? skip(`${target.label} has no event "${name}".`) : [];
    const isInline =
      parts.length > 0 && findRemovable(path, text, { type: "hook", at: hookListAt(spec, name) }).length === 0;
    if (isInline)
      return skip(`its ${name} hooks are written inline. Give each a [[hooks.${name}]] table, and import again.`);
    return parts.map((part) => ({
      ...toItem(target, spec, path, part, event, scan),
      isInSettings: formatOf(path) === "toml",
    }));
  });
}

export function readHooks(scan: Scan, target: Target): Item[] {
  const spec = target.kinds.hook;
  if (spec?.format !== "json") return [];
  const paths = unique(placesOf(spec).flatMap((template) => findByTemplate(scan, template).map(({ path }) => path)));
  return paths.flatMap((path) => attempt(scan.diagnostics, path, () => readHookFile(scan, target, spec, path)) ?? []);
}

/** A hook has no name, so it is known by what it runs and when. */
export function identifyHook({ fields }: Pick<Note, "fields">, keys: Fields): string {
  const action = pick(keys, (key) => [...CONTEXT_KEYS, "prompt", "url", "server", "tool", "input"].includes(key));
  return stableJson([fields.event, fields.matcher?.split("|").sort(), fields.command, fields.async, action]);
}

export function hookFields(target: Target, { event, ...keys }: Fields): NoteFields {
  const spec = target.kinds.hook;
  if (!spec) return {};
  const part: FoundPart = hookPart(spec, { event: String(event), group: undefined, entry: keys });
  const { fields } = toItem(target, spec, "", part, canonicalEvent(spec, String(event)) ?? String(event));
  const command = fields.command && withoutPreamble(fields.command);
  return {
    ...fields,
    command: spec.projectDir ? command?.replaceAll(spec.projectDir, () => "$CLAUDE_PROJECT_DIR") : command,
  };
}
