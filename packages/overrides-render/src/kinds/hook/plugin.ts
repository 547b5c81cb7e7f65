import { OPENCODE_PLUGIN, fillPluginTable, readPluginTable, type HookSpec } from "@ws/harnesses";
import type { HookEntry } from "../../render/rendering.js";

/** A plugin that runs hooks with Claude Code's input and output. */
export function emitHookPlugin(
  { plugin = OPENCODE_PLUGIN }: HookSpec,
  hooks: readonly HookEntry[],
  notes?: readonly string[],
): string {
  return fillPluginTable(
    plugin,
    hooks.map(({ event, entry }) => ({ event, ...entry })),
    notes,
  );
}

/** The hooks in a plugin that ws generated; undefined for any other file. */
export function readHookPlugin(text: string): HookEntry[] | undefined {
  return readPluginTable(text)?.map(({ event, ...entry }) => ({ event: String(event), group: undefined, entry }));
}
