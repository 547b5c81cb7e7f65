import {
  CLAUDE_TOOLS,
  GUARD_EVENTS,
  hookOf,
  loadingOf,
  TOOL_EVENTS,
  type FoundHook,
  type Load,
  type Target,
} from "@ws/harnesses";
import { lineOfSetting } from "@ws/outputs";
import { childPath, finding, own, placed, positionAt, statusBehind, type Diagnostic, type Place } from "@ws/repo";
import { scriptsOfHook } from "../scripts.js";
import { textAt, type HarnessLoads } from "../surveys.js";
import type { Inspection } from "./inspection.js";

/** A command that tests for its script, or has another to fall back on, expects that it may be absent. */
const EXPECTS_ABSENCE = /(?:\[|\btest) +!? *-[efxr] |\|\|/;

function checkScripts(
  { session, view, mayComeLater }: Inspection,
  target: Target,
  load: Load,
  hook: FoundHook & { action: string },
  place: Place,
): Diagnostic[] {
  const { runsIn, lacksProjectVariable } = loadingOf(target).hook ?? {};
  const top = lacksProjectVariable ? '"$(git rev-parse --show-toplevel)"' : '"$CLAUDE_PROJECT_DIR"';
  // What ws has put around a command sets the variable, and the folder.
  const isAsWritten = hook.action === hook.entry.command;
  if (
    lacksProjectVariable &&
    isAsWritten &&
    /\$(?:CLAUDE_PROJECT_DIR\b|\{CLAUDE_PROJECT_DIR\})"?\//.test(hook.action) &&
    !hook.action.includes("CLAUDE_PROJECT_DIR=")
  )
    return [finding("dead-guard.variable", { harness: target.label, top }, place)];
  return scriptsOfHook(view, load, hook).flatMap(({ path, isProgram, isRelative }) => {
    const script = isRelative && view.start !== "." && !view.tree.kindOf(path) ? childPath(view.start, path) : path;
    const real = view.tree.real(script);
    if (real === undefined) return [];
    if (!view.tree.kindOf(real))
      return mayComeLater(real) || EXPECTS_ABSENCE.test(hook.action)
        ? []
        : finding("dead-guard.missing", { script: path }, place);
    const mode = statusBehind(session.disk, real)?.mode ?? 0o111;
    if (isProgram && process.platform !== "win32" && (mode & 0o111) === 0)
      return finding("dead-guard.not-executable", { script }, place);
    if (!isRelative || !runsIn || !isAsWritten || !load.name.startsWith("PreToolUse:")) return [];
    const when = runsIn === "current" ? 'once the agent has run "cd"' : `when ${target.label} starts in a subfolder`;
    return finding("dead-guard.relative", { script, when, top }, { ...place, severity: "warning" });
  });
}

/** What to write for one alternative of a matcher that no tool's name fits. */
function mendMatcher({ kinds: { hook } }: Target, written: string): string | undefined {
  if (hook?.matcherTools)
    return hook.isCanonical
      ? undefined
      : own(hook.matcherTools, written)
          ?.map((name) => `"${name}"`)
          .join(" or ");
  if (/^mcp__(?:[\w-](?!__))*[\w-]$/.test(written)) return `"${written}__.*"`;
  const [, tool] = /^([A-Z]\w+)\(.*\)$/.exec(written) ?? [];
  if (tool && /[ :/]|\*\./.test(written)) return `"${tool}", and the rule as the hook's "if"`;
  const meant = CLAUDE_TOOLS.find((name) => name !== written && name.toLowerCase() === written);
  return meant && `"${meant}"`;
}

function checkMatcher(target: Target, load: Load, { group }: FoundHook, place: Place): Diagnostic[] {
  const matcher = group?.matcher;
  if (
    typeof matcher !== "string" ||
    !loadingOf(target).hook?.knowsMatchers ||
    !TOOL_EVENTS.some((event) => load.name.startsWith(`${event}:`))
  )
    return [];
  const mended = matcher.split("|").map((one) => mendMatcher(target, one));
  // A regular expression is searched for in a tool's name, so that a part of the name will do.
  const isSearched = !/^[\w|-]+$/.test(matcher) && matcher.includes("mcp__");
  return mended.every(Boolean) && !isSearched
    ? [finding("dead-guard.matcher", { matcher, instead: mended.join(", or ") }, place)]
    : [];
}

export function findDeadHooks(inspection: Inspection, { target, loads }: HarnessLoads): Diagnostic[] {
  const { view } = inspection;
  return loads.flatMap((load) => {
    const hook = load.kind === "hook" && hookOf(target, view, load);
    if (!hook) return [];
    const text = textAt(view, load.path);
    const offset = text.indexOf(JSON.stringify(hook.entry.command ?? hook.action).slice(1, -1));
    const line = offset === -1 ? lineOfSetting(load.path, text, load.entry?.at ?? []) : positionAt(text, offset).line;
    const place = { file: load.path, line, target: target.id };
    const found = [...checkMatcher(target, load, hook, place), ...checkScripts(inspection, target, load, hook, place)];
    const isGuard = GUARD_EVENTS.some((event) => load.name.startsWith(`${event}:`));
    // What ws has written is mended in its note.
    const note = inspection.session.records.parts.find(
      ({ file, hash }) => file === load.path && hash === load.entry?.hash,
    )?.note;
    const isOwn = note !== undefined || inspection.isOutput(load.path);
    return found.flatMap((one) => {
      const told = isGuard ? one : { ...one, severity: "warning" as const };
      if (!isOwn) return told;
      return note && !note.includes("#") ? placed(told, { file: note, target: target.id }) : [];
    });
  });
}
