import { hasErrors, refusal, type Diagnostic, type Result } from "../diagnostics.js";
import { emitToml, emitTomlKey } from "../formats/toml.js";
import type { Kind } from "../note/fields.js";
import { parseNote } from "../note/parse.js";
import type { Note } from "../note/types.js";
import { findTarget, resolveTarget, unknownTarget } from "../targets/registry.js";
import type { HookSpec, Target } from "../targets/types.js";
import { groupBy, nest, type Fields } from "../values.js";
import type { RenderedFile } from "./document.js";
import { listItem, type HookEntry } from "./hook.js";
import { emitHookPlugin } from "./hook-plugin.js";
import { findings, type RenderOptions } from "./job.js";
import { isMeantFor, render, type Rendering } from "./render.js";

export interface OutputFile extends RenderedFile {
  /** The file also holds other notes' or people's content; `text` shows this note's share alone. */
  shared?: boolean;
}

const formatJson = (value: unknown): string => `${JSON.stringify(value, undefined, 2)}\n`;

function start(
  source: Note | string,
  name: Target | string,
  options: RenderOptions,
  kind?: Kind,
): Result<{ rendering: Rendering }> {
  const resolved = resolveTarget(name, options.targets);
  if (!resolved.ok) return resolved;
  const { target, targets } = resolved;
  const parsed: Result<{ note: Note }> =
    typeof source === "string"
      ? parseNote(source, { kind, ...options, targets })
      : { ok: true, note: source, diagnostics: [] };
  if (!parsed.ok) return parsed;
  const rendering = render(parsed.note, target, { ...options, targets });
  const diagnostics = [...parsed.diagnostics, ...findings(rendering)];
  return hasErrors(diagnostics) ? { ok: false, diagnostics } : { ok: true, rendering, diagnostics };
}

function hooksFile(spec: HookSpec, hooks: readonly HookEntry[]): RenderedFile {
  const byEvent = [...groupBy(hooks, ({ event }) => event)].map(([event, entries]) => [event, entries.map(listItem)]);
  const fields = { ...spec.base, hooks: Object.fromEntries(byEvent) as Fields };
  return { path: spec.path, fields, text: spec.format === "plugin" ? emitHookPlugin(hooks) : formatJson(fields) };
}

/**
 * The file that `target` gets for a skill, agent, command or rule: `text` is all of it, body included, and `fields`
 * its keys. The caller names the target, so the note's own list of targets is not consulted. A note that the target
 * must not get gives `ok: false` with `withheld: true`.
 */
export function renderFrontmatter(
  note: Note | string,
  target: Target | string,
  options: RenderOptions = {},
): Result<RenderedFile & { body: string; sidecars: RenderedFile[] }> {
  const started = start(note, target, options);
  if (!started.ok) return started;
  const { rendering, diagnostics } = started;
  if (rendering.withheld) return { ok: false, withheld: true, diagnostics };
  if (!rendering.document) {
    return refusal(
      "wrong-kind",
      `${rendering.target.id} gets no file of its own for this ${rendering.note.kind}. Use renderNote.`,
    );
  }
  const { spec, ...document } = rendering.document;
  return { ok: true, ...document, diagnostics };
}

/** A command as TOML, for a target that keeps commands that way (Gemini CLI). */
export function renderCommandToml(
  note: Note | string,
  target: Target | string,
  options: RenderOptions = {},
): Result<RenderedFile> {
  const started = start(note, target, options, "command");
  if (!started.ok) return started;
  const { rendering, diagnostics } = started;
  if (rendering.withheld) return { ok: false, withheld: true, diagnostics };
  if (rendering.document?.spec.format !== "toml" || rendering.note.kind === "agent") {
    return refusal(
      "wrong-kind",
      `${rendering.target.id} does not get this ${rendering.note.kind} as a TOML command. Use renderNote.`,
    );
  }
  const { path, text, fields } = rendering.document;
  return { ok: true, path, text, fields, diagnostics };
}

/** The hooks file for those of `notes` that are hooks meant for `target`. */
export function renderHooksJson(
  notes: readonly (Note | string)[] | Note | string,
  target: Target | string,
  options: RenderOptions = {},
): Result<RenderedFile> {
  const resolved = typeof target === "string" ? findTarget(target, options.targets) : target;
  if (!resolved) return { ok: false, diagnostics: [unknownTarget(String(target), {}, options.targets)] };
  const diagnostics: Diagnostic[] = [];
  const hooks = [notes].flat().flatMap((note) => {
    const started = start(note, resolved, options, "hook");
    if (started.ok && (started.rendering.note.kind !== "hook" || !isMeantFor(started.rendering.note, resolved)))
      return [];
    diagnostics.push(...started.diagnostics);
    return started.ok ? (started.rendering.hooks ?? []) : [];
  });
  if (hasErrors(diagnostics)) return { ok: false, diagnostics };
  const spec = resolved.kinds.hook;
  if (spec?.format !== "json")
    return refusal("wrong-kind", `${resolved.id} has no hooks file. Use renderNote.`, { target: resolved.id });
  return { ok: true, ...hooksFile(spec, hooks), diagnostics };
}

function outputsOf({ note, target, document, hooks, server, withheld }: Rendering): OutputFile[] {
  const { hook, mcp } = target.kinds;
  if (document) return [{ path: document.path, text: document.text, fields: document.fields }, ...document.sidecars];
  if (hooks && hook) return [{ ...hooksFile(hook, hooks), shared: true }];
  if (server && mcp) {
    const at = [...mcp.at, note.name];
    const text =
      mcp.format === "toml" ? `[${at.map(emitTomlKey).join(".")}]\n${emitToml(server)}` : formatJson(nest(at, server));
    return [{ path: mcp.path, text, fields: server, shared: true }];
  }
  return note.kind === "rule" && !withheld ? [{ path: "AGENTS.md", text: note.body, fields: {}, shared: true }] : [];
}

/**
 * Everything that `target`, taken alone, gets for a note of any kind. `files` is empty when the note is withheld or
 * not meant for it. Where several harnesses read one file, `planPublish` decides which copies are written.
 */
export function renderNote(
  note: Note | string,
  target: Target | string,
  options: RenderOptions = {},
): Result<{ files: OutputFile[]; withheld: boolean }> {
  const started = start(note, target, options);
  if (!started.ok) return started;
  const { rendering, diagnostics } = started;
  if (!isMeantFor(rendering.note, rendering.target)) {
    return {
      ok: true,
      files: [],
      withheld: false,
      diagnostics: diagnostics.filter((item) => item.target === undefined),
    };
  }
  return { ok: true, files: outputsOf(rendering), withheld: rendering.withheld !== undefined, diagnostics };
}
