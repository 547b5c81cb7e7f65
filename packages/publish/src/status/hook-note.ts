import { TARGETS, canonicalTargets, parseNote, writeNote, type Note } from "@ws/overrides-render";
import { hookCommand, isHookHarness, type HookHarness } from "@ws/status-checks";
import type { Workspace } from "@ws/workspace";

const TIMEOUT_SECONDS = 30;

/** The status hook as an ordinary hook note, so that publishing installs, refreshes and removes it like any other. */
export function statusHookNotes({ config: { status, targets }, isUser }: Workspace): Note[] {
  const ids = status.hook && !isUser ? canonicalTargets(targets).filter(isHookHarness) : [];
  // A harness that also runs another target's hooks is served by that entry: the hook tells who is calling.
  const lenderOf = (id: string): HookHarness | undefined =>
    ids.find((other) => TARGETS.some((target) => target.id === id && target.kinds.hook?.alsoReads?.includes(other)));
  const first = ids.map(lenderOf).find(Boolean) ?? ids[0];
  if (!first) return [];
  const overrides = ids
    .filter((id) => id !== first && !lenderOf(id))
    .map((id) => [id, { command: hookCommand(id) }] as const);
  return [statusHookNote(ids, hookCommand(first), overrides.length > 0 ? Object.fromEntries(overrides) : undefined)];
}

export function statusHookNote(ids: readonly string[], command: string, overrides?: object): Note {
  const text = writeNote("", {
    "ap-targets": ids,
    "ap-event": "SessionStart",
    "ap-protocol": "native",
    "ap-command": command,
    "ap-timeout": TIMEOUT_SECONDS,
    "ap-overrides": overrides,
  });
  const parsed = parseNote(text, { kind: "hook" });
  if (!parsed.ok) throw new Error(`The status hook is not a valid note: ${parsed.diagnostics[0]?.message}`);
  return { ...parsed.note, path: "ws.yaml" };
}
