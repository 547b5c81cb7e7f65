import { standAsideLine, TOOL_EVENTS, type Target } from "@ws/harnesses";
import { readRunnerCall } from "@ws/hook-runner";
import type { Note } from "@ws/overrides-render";
import {
  adapted,
  alternatives,
  asShellLine,
  isAdaptable,
  isDelivered,
  isGuard,
  isMatchedBy,
  isMeantFor,
  type HookEntry,
  type HookPlace,
  type Rendering,
} from "@ws/overrides-render/internal";
import { CONFIG_FILE, finding, isEmpty, own, pick, sameData, unique } from "@ws/repo";
import { findingsOfAll, leak } from "../findings.js";
import type { RenderedNote, Routing } from "../routing.js";
import { textOfHook } from "./scripts.js";

// Copilot and Cursor also run Claude Code's hooks, and must still run each just once.
/** Overriding one of these changes what runs or when, so the entry no longer serves another harness. */
const DECISIVE_KEYS = ["event", "matcher", "type", "command", "args", "shell", "if"];

/**
 * Makes a shell command stand aside when `reader` runs it. When one harness was started from within the other, both
 * variables are set and the command runs: twice is safer than never, for a guard.
 */
function standAside(hook: HookEntry, reader: Target, owner: Target): HookEntry | undefined {
  const [theirs, ours] = [reader, owner].map(({ kinds }) => kinds.hook?.markerVariable);
  const { command, args, shell } = hook.entry;
  if (!theirs || !ours || typeof command !== "string" || shell === "powershell") return undefined;
  const line = Array.isArray(args) ? asShellLine(command, args) : command;
  return {
    ...hook,
    entry: { ...pick(hook.entry, (key) => key !== "args"), command: standAsideLine(theirs, ours) + line },
  };
}

/** The key of a shared entry that a harness which only reads along passes over, so that it runs something else. */
function findIgnoredKey(shared: readonly HookEntry[]): string | undefined {
  return ["if", "args"].find((key) => shared.some(({ entry }) => entry[key] !== undefined));
}

const namesOf = ({ group, entry }: HookEntry): string[] => alternatives(String((group ?? entry).matcher ?? ""));

function withMatcher(hook: HookEntry, matcher: string): HookEntry {
  return hook.group ? { ...hook, group: { ...hook.group, matcher } } : { ...hook, entry: { ...hook.entry, matcher } };
}

/** The part of a reader's entries that the shared entry does not cover: the tools that it names differently. */
function uncovered(hooks: readonly HookEntry[], shared: readonly HookEntry[]): HookEntry[] {
  const covered = ["", ...shared.flatMap(namesOf)];
  return hooks.flatMap((hook) => {
    const matcher = namesOf(hook)
      .filter((name) => !covered.includes(name))
      .join("|");
    return matcher === "" ? [] : withMatcher(hook, matcher);
  });
}

/** For a harness whose CLI runs the shared entry and whose editor does not: the same hook, for the editor alone. */
function forEditorAlone(hooks: readonly HookEntry[], shared: readonly HookEntry[], reader: Target): HookEntry[] {
  const { editorOnly, markerVariable } = reader.kinds.hook ?? {};
  const covered = shared.flatMap(namesOf);
  return hooks.flatMap((hook) => {
    const { command, matcher } = hook.entry;
    const names = namesOf(hook).filter((name) => covered.includes(name));
    if (!editorOnly || typeof command !== "string" || (matcher !== undefined && names.length === 0)) return [];
    const entry = {
      ...hook.entry,
      ...(matcher !== undefined && names.length < namesOf(hook).length && { matcher: names.join("|") }),
      command: `if [ -n "$${markerVariable}" ]; then exit 0; fi; ${command}`,
      ...editorOnly.keys,
      [editorOnly.commandKey]: hook.entry.powershell ?? command,
    };
    return { ...hook, entry };
  });
}

const commandsOf = (hooks: readonly HookEntry[] = []): unknown[] => unique(hooks.map(({ entry }) => entry.command));

/** It calls the runner for its editor's sake alone, and its CLI could run the note's own command. */
function isPassedOn({ note, hooks = [] }: Rendering): boolean {
  return !isAdaptable(note) && hooks.some(({ entry }) => readRunnerCall(String(entry.command)));
}

/** Whether the owner's entry does in the reader just what the reader's own would. */
function servesBoth(note: Note, owner: Target, shared: readonly HookEntry[], mine: Rendering): boolean {
  return (
    isEmpty(own(note.overrides, mine.target.id) ?? {}) &&
    !DECISIVE_KEYS.some((key) => own(own(note.overrides, owner.id), key) !== undefined) &&
    sameData(commandsOf(shared), isPassedOn(mine) ? [note.fields.command] : commandsOf(mine.hooks)) &&
    !mine.target.kinds.hook?.dropsRepeatedCommands
  );
}

/** The tools on which a mirrored script cannot do its work when this harness calls it with its own input. */
function misreadTools(routing: Routing, { note, target, hooks = [] }: Rendering): string[] {
  const { hazards = [], ownInput } = target.kinds.hook ?? {};
  const says = (pattern: RegExp): boolean => textOfHook(routing, note).some(({ text }) => pattern.test(text));
  const isGuard = note.fields.event === "PreToolUse";
  if (!ownInput || !TOOL_EVENTS.includes(note.fields.event ?? "")) return [];
  const names = hooks.flatMap(namesOf);
  if (isGuard && says(ownInput.unheardRefusal)) return names;
  const isMatched = (tool: string): boolean => names.some((name) => name === "" || isMatchedBy(name, tool));
  return isGuard || hazards.some(({ pattern }) => says(pattern)) ? ownInput.tools.filter(isMatched) : [];
}

/** What a harness needs of its own although it reads another's mirrored entry, since it does not always run that rightly. */
function besideOriginal(routing: Routing, site: HookPlace, mine: Rendering, served: readonly Rendering[]): HookEntry[] {
  const { note, target: reader, hooks = [] } = mine;
  const shared = served.find(({ target }) => reader.kinds.hook?.alsoReads?.includes(target.id))?.hooks;
  if (!shared) return [];
  const translated = (some: HookEntry[]): HookEntry[] => adapted(site, { ...mine, hooks: some })?.hooks ?? [];
  const ignored = findIgnoredKey(shared);
  if (ignored) {
    routing.diagnostics.push(
      finding("cross-read.mirrored-hook", { harness: reader.label, ignored }, { file: note.path, target: reader.id }),
    );
    return ignored === "args" ? translated(hooks) : [];
  }
  if (reader.kinds.hook?.dropsRepeatedCommands) return [...hooks];
  // Twice is safer than never, for a guard.
  const misread = misreadTools(routing, mine);
  if (misread.includes("")) return translated(hooks);
  const names = unique([...misread, ...uncovered(hooks, shared).flatMap(namesOf)]);
  const own = hooks.slice(0, names.length).map((hook) => withMatcher(hook, names.join("|")));
  const rest = hooks.flatMap((hook) => (namesOf(hook).includes("") ? hook : uncovered([hook], own)));
  // In the editor, one entry that calls the runner stands for all of the matcher.
  const [first, inEditor] = [translated(own), translated(rest)];
  return first.length > 0 ? first : [...own, ...forEditorAlone(inEditor.length > 0 ? inEditor : rest, shared, reader)];
}

/** The entries that each target's file gets for one note, and the targets that each file serves. */
export function shareEntries(
  routing: Routing,
  site: HookPlace,
  { note, renderings, served, originals }: RenderedNote,
): Map<Target, { hooks: HookEntry[]; serves: Target[] }> {
  const written = new Map(
    renderings.filter(isDelivered).map(({ target, hooks = [] }) => [target, { hooks, serves: [target] }]),
  );
  const leakedTo: Target[] = [];
  for (const reader of routing.targets) {
    const [owner, copy] = [...written].find(([{ id }]) => reader.kinds.hook?.alsoReads?.includes(id)) ?? [];
    if (!owner || !copy) continue;
    const mine: Rendering | undefined = renderings.find(({ target }) => target === reader);
    const where = owner.kinds.hook?.path ?? "";
    const hasOriginal = served.some(({ target }) => target === reader);
    const hasEvent = own(reader.kinds.hook?.events, note.fields.event ?? "") !== undefined;
    const wouldRunWrongly = hasEvent && (findIgnoredKey(copy.hooks) ?? (mine?.withheld && !isGuard(note)));
    if (!hasOriginal && (!mine || !isDelivered(mine)) && !wouldRunWrongly) {
      // An event or a tool that the reader lacks never fires there, whichever file lists it.
      if (!mine && hasEvent) {
        routing.diagnostics.push(leak(note, reader, where, mine));
        leakedTo.push(reader);
      }
    } else if (mine && servesBoth(note, owner, copy.hooks, mine)) {
      // The status hook's answer has not been seen to reach anyone in an editor.
      const inEditor = note.path === CONFIG_FILE ? [] : forEditorAlone(mine.hooks ?? [], copy.hooks, reader);
      const missed = uncovered(mine.hooks ?? [], copy.hooks);
      // In the editor, one entry that calls the runner stands for all of the matcher.
      const hooks = missed.length > 0 && isPassedOn(mine) ? missed : [...missed, ...inEditor];
      if (hooks.length > 0) written.set(reader, { hooks, serves: [reader] });
      else written.delete(reader);
      copy.serves.push(reader);
    } else if (
      !reader.kinds.hook?.dropsRepeatedCommands ||
      !sameData(commandsOf(copy.hooks), commandsOf(mine?.hooks))
    ) {
      const guarded = copy.hooks.flatMap((hook) => standAside(hook, reader, owner) ?? []);
      if (guarded.length === copy.hooks.length) copy.hooks = guarded;
      else
        routing.diagnostics.push(
          finding("cross-read.hooks", { harness: reader.label, where }, { file: note.path, target: reader.id }),
        );
    }
  }
  for (const mine of served.filter(isDelivered)) {
    const { target } = mine;
    const isOwn = originals.some((original) => original.target === target.id);
    const extra = isOwn ? [] : besideOriginal(routing, site, mine, served);
    if (extra.length > 0 && isMeantFor(note, target)) written.set(target, { hooks: extra, serves: [target] });
  }
  routing.diagnostics.push(...findingsOfAll(renderings, leakedTo));
  return written;
}
