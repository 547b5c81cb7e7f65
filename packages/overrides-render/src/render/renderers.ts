import type { Kind, Target, TargetName } from "@ws/harnesses";
import { findTarget, resolveTarget, unknownTarget } from "@ws/harnesses/targets";
import { finding, hasErrors, refusal, type Diagnostic, type Failure, type Result } from "@ws/repo";
import { grantsPluginFor } from "../kinds/agent/grants.js";
import { aloneInTarget, filesBesideHooks } from "../kinds/hook/alone.js";
import { hooksFile } from "../kinds/hook/render.js";
import { RENDERERS } from "../kinds/renderers.js";
import { isGuard } from "../limits/compare.js";
import { keyOf } from "../note/fields.js";
import { placeOfField } from "../note/locate.js";
import { parseNote } from "../note/parse.js";
import type { Note } from "../note/types.js";
import { findings, type RenderOptions } from "./draft.js";
import { render } from "./render.js";
import { isDelivered, isMeantFor, type OutputFile, type RenderedFile, type Rendering } from "./rendering.js";

function start(
  source: Note | string,
  name: Target | TargetName,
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
  const rendering = aloneInTarget(render(parsed.note, target, { ...options, targets }));
  const diagnostics = [...parsed.diagnostics, ...findings(rendering)];
  return hasErrors(diagnostics) ? { ok: false, diagnostics } : { ok: true, rendering, diagnostics };
}

/** The answer for a note that the target must not get, if it is one. */
function findRefusal({
  rendering,
  diagnostics,
}: {
  rendering: Rendering;
  diagnostics: Diagnostic[];
}): Failure | undefined {
  const { note, target, withheld } = rendering;
  if (isMeantFor(note, target)) return withheld && { ok: false, withheld: true, diagnostics };
  const leftOut = finding(
    "not-a-target",
    { targetsKey: keyOf("targets", note.stem), target: target.id },
    { ...placeOfField(note, "targets"), target: target.id },
  );
  return {
    ok: false,
    withheld: true,
    diagnostics: [...diagnostics.filter((item) => item.target === undefined), leftOut],
  };
}

/**
 * The file that `target` gets for a skill, agent, command or rule: `text` is all of it, body included, and `fields`
 * its keys. `sidecars` must be written too. A note that the target must not get, or that is not meant for it, gives
 * `ok: false` with `withheld: true`.
 */
export function renderFrontmatter(
  note: Note | string,
  target: Target | TargetName,
  options: RenderOptions = {},
): Result<RenderedFile & { body: string; sidecars: RenderedFile[] }> {
  const started = start(note, target, options);
  if (!started.ok) return started;
  const { rendering, diagnostics } = started;
  const refused = findRefusal(started);
  if (refused) return refused;
  if (!rendering.document) {
    return refusal(finding("wrong-kind.no-file", { target: rendering.target.id, kind: rendering.note.kind }));
  }
  const { spec, ...document } = rendering.document;
  const sidecars = [...document.sidecars, ...grantsPluginFor({ spec, fields: document.fields })];
  return { ok: true, ...document, sidecars, diagnostics };
}

/** A command as TOML, for a target that keeps commands that way (Gemini CLI). */
export function renderCommandToml(
  note: Note | string,
  target: Target | TargetName,
  options: RenderOptions = {},
): Result<RenderedFile> {
  const started = start(note, target, options, "command");
  if (!started.ok) return started;
  const { rendering, diagnostics } = started;
  const refused = findRefusal(started);
  if (refused) return refused;
  if (rendering.document?.spec.format !== "toml" || rendering.note.kind === "agent") {
    return refusal(finding("wrong-kind.no-toml", { target: rendering.target.id, kind: rendering.note.kind }));
  }
  const { path, text, fields } = rendering.document;
  return { ok: true, path, text, fields, diagnostics };
}

/** The hooks file for those of `notes` that are hooks meant for `target`. `sidecars` must be written too. */
export function renderHooksJson(
  notes: readonly (Note | string)[] | Note | string,
  target: Target | TargetName,
  options: RenderOptions = {},
): Result<RenderedFile & { sidecars: RenderedFile[] }> {
  const resolved = typeof target === "string" ? findTarget(target, options.targets) : target;
  if (!resolved) return { ok: false, diagnostics: [unknownTarget(String(target), {}, options.targets)] };
  const diagnostics: Diagnostic[] = [];
  const renderings = [notes].flat().flatMap((note) => {
    const started = start(note, resolved, options, "hook");
    if (started.ok && (started.rendering.note.kind !== "hook" || !isMeantFor(started.rendering.note, resolved)))
      return [];
    diagnostics.push(...started.diagnostics);
    return started.ok && isDelivered(started.rendering) ? started.rendering : [];
  });
  if (hasErrors(diagnostics)) return { ok: false, diagnostics };
  const spec = resolved.kinds.hook;
  if (spec?.format !== "json")
    return refusal(finding("wrong-kind.no-hooks", { target: resolved.id }, { target: resolved.id }));
  const hooks = renderings.flatMap((rendering) => rendering.hooks ?? []);
  return { ok: true, ...hooksFile(spec, hooks), sidecars: filesBesideHooks(resolved, renderings), diagnostics };
}

/**
 * Everything that `target`, taken alone, gets for a note of any kind. `files` is empty when the note is withheld or
 * not meant for it, and a guard that the target cannot enforce is not `ok`. Where several harnesses read one file, `planPublish` decides which copies are written.
 */
export function renderNote(
  note: Note | string,
  target: Target | TargetName,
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
  if (rendering.withheld && isGuard(rendering.note)) return { ok: false, withheld: true, diagnostics };
  const files = rendering.withheld ? [] : RENDERERS[rendering.note.kind].filesAlone(rendering);
  return { ok: true, files, withheld: rendering.withheld !== undefined, diagnostics };
}
