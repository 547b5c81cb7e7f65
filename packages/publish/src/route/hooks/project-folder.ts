import { readRunnerCall } from "@ws/hook-runner";
import { PROJECT_DIR, isDelivered, type HookEntry, type Rendering } from "@ws/overrides-render/internal";
import { readScripts } from "@ws/readers";
import { folderInRepository, own } from "@ws/repo";
import type { RouteContext } from "@ws/workspace";

// A hook's command and its scripts find the workspace's folder in CLAUDE_PROJECT_DIR, in every harness.

const TOP = '"$(git rev-parse --show-toplevel 2>/dev/null || pwd)"';

function withVariable({ note, target, hooks = [] }: Rendering, below: string): HookEntry[] {
  const folder = below === "" ? TOP : `${TOP}'/${below.replaceAll("'", "'\\''")}'`;
  const isOverridden = own(note.overrides, target.id)?.command !== undefined;
  return hooks.map((hook) => {
    const command = isOverridden ? hook.entry.command : note.fields.command;
    return typeof command === "string"
      ? { ...hook, entry: { ...hook.entry, command: `export CLAUDE_PROJECT_DIR=${folder}; ${command}` } }
      : hook;
  });
}

/** Sets the variable where the harness does not, or sets it to another folder, and the hook has a use for it. */
export function withProjectFolder({ disk, home }: RouteContext, rendering: Rendering): Rendering {
  const spec = rendering.target.kinds.hook;
  const isUnset = spec?.projectDir !== undefined && !spec.projectDir.includes("CLAUDE_PROJECT_DIR");
  const { command } = rendering.note.fields;
  // The runner sets it itself.
  const isAdapted = rendering.hooks?.some(({ entry }) => readRunnerCall(String(entry.command)));
  if (command === undefined || isAdapted || !isDelivered(rendering) || !(isUnset || spec?.setsRepositoryAsProject))
    return rendering;
  const below = home === undefined ? folderInRepository(disk.root) : "";
  const uses = (text: string): boolean => text.includes("CLAUDE_PROJECT_DIR");
  // The plain forms in the command itself have been replaced, which will do at the repository's top.
  const rest = below === "" ? command.replace(PROJECT_DIR, "") : command;
  const isNeeded =
    (isUnset || below !== "") && (uses(rest) || readScripts(disk, command, home).some(({ text }) => uses(text)));
  return isNeeded ? { ...rendering, hooks: withVariable(rendering, below) } : rendering;
}
