import { keyedSpec, type Target } from "@ws/harnesses";
import { resolveTarget } from "@ws/harnesses/targets";
import { finding, getAt, hasErrors, refusal, toDiagnostic, type Diagnostic, type Result } from "@ws/repo";
import { splitKey } from "../render/dotted-keys.js";
import { startDraft, type RenderOptions } from "../render/draft.js";
import { overrideBlockPath, readOverride } from "../render/overrides.js";
import { render } from "../render/render.js";
import { readYaml } from "../yaml/read.js";
import { parseNote } from "./parse.js";
import { writeNote } from "./write.js";

/** The findings that an override can cause. */
const OVERRIDE_CODES = [
  "unknown-override-key",
  "bad-override-value",
  "inert-override",
  "redundant-override",
  "widening-override",
  "wrong-shape",
];

export interface OverrideEdit {
  target: Target | string;
  /** Dots nest: `permission.bash`. */
  key: string;
  /** Undefined removes the override. */
  value: unknown;
}

/** A value as typed on a command line: YAML where it is that (`true`, `3`, `[a, b]`), else the text itself. */
export function parseValue(typed: string): unknown {
  const parsed = /\n|\s#/.test(typed) ? undefined : readYaml(`value: ${typed}\n`);
  return (parsed?.ok && parsed.diagnostics.length === 0 ? parsed.data.value : undefined) ?? typed;
}

/**
 * Sets or removes one override in a note's text, under the spellings that the note already uses. A new value is
 * checked against the matrix first. Every other byte stays.
 */
export function editOverride(text: string, edit: OverrideEdit, options: RenderOptions = {}): Result<{ text: string }> {
  const resolved = resolveTarget(edit.target, options.targets);
  if (!resolved.ok) return resolved;
  const { target, targets } = resolved;
  const settings = { ...options, targets };
  const before = parseNote(text, settings);
  if (!before.ok) return before;
  const { note } = before;
  const spec = keyedSpec(target, note.kind);
  const steps = splitKey(edit.key, spec);
  const spellings = Object.keys(note.overrides[target.id] ?? {}).map((key) => ({ key, steps: splitKey(key, spec) }));
  const within = spellings.filter((written) => written.steps.every((step, index) => step === steps[index]));
  const [longest] = within.sort((a, b) => b.steps.length - a.steps.length);
  const block = overrideBlockPath({ note, target, options: settings });
  const path = [...block, ...(longest ? [longest.key, ...steps.slice(longest.steps.length)] : steps)];
  const below = spellings.filter(
    (written) => written.steps.length > steps.length && steps.every((step, index) => step === written.steps[index]),
  );
  if (edit.value === undefined && below.length === 0 && getAt(note.frontmatter, path) === undefined) {
    return refusal(finding("no-such-override", { key: edit.key, target: target.id }, { file: options.path }));
  }
  try {
    const edited = writeNote(text, [
      { path, value: edit.value },
      ...below.map(({ key }) => ({ path: [...block, key], value: undefined })),
    ]);
    const after = parseNote(edited, settings);
    if (!after.ok || edit.value === undefined) return after.ok ? { ok: true, text: edited, diagnostics: [] } : after;
    // Faults that the note already had must not stand in the way of mending them one at a time.
    const earlier = startDraft(note, target, settings);
    readOverride(earlier);
    const isNew = (found: Diagnostic): boolean =>
      !earlier.diagnostics.some(({ code, message }) => code === found.code && message === found.message);
    const diagnostics = render(after.note, target, settings).diagnostics.filter(
      (found) => OVERRIDE_CODES.includes(found.code) && isNew(found),
    );
    if (!hasErrors(diagnostics)) return { ok: true, text: edited, diagnostics };
    return { ok: false, diagnostics: diagnostics.map(({ line, column, ...rest }) => rest) };
  } catch (error) {
    return { ok: false, diagnostics: [toDiagnostic(error, options.path)] };
  }
}
