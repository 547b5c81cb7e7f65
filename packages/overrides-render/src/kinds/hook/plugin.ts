import { OPENCODE_PLUGIN, type HookSpec } from "@ws/harnesses";
import { escapeChar } from "@ws/repo";
import type { HookEntry } from "../../render/rendering.js";

const TABLE_LINE = /^const HOOKS = (\[\n[^]*?\n\]|\[\]);$/m;

/** A plugin that runs hooks with Claude Code's input and output. Note text enters it only as JSON data. */
export function emitHookPlugin({ plugin = OPENCODE_PLUGIN }: HookSpec, hooks: readonly HookEntry[]): string {
  const rows = hooks.map(({ event, entry }) => `  ${JSON.stringify({ event, ...entry })}`);
  const table = rows.join(",\n").replace(/[\u2028\u2029]/g, escapeChar);
  return rows.length > 0 ? plugin.replace(TABLE_LINE, () => `const HOOKS = [\n${table}\n];`) : plugin;
}

/** The hooks in a plugin that ws generated; undefined for any other file. */
export function readHookPlugin(text: string): HookEntry[] | undefined {
  const table = TABLE_LINE.exec(text)?.[1];
  if (table === undefined) return undefined;
  const rows = JSON.parse(table) as { event: string }[];
  return rows.map(({ event, ...entry }) => ({ event, group: undefined, entry }));
}
