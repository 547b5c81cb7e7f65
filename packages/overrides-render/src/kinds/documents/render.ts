import { safeParse } from "zod/v4/core";
import { keySpec, type DocumentSpec, type FieldName, type NoteFields } from "@ws/harnesses";
import { emitToml } from "@ws/outputs";
import { finding, groupBy, isEmpty, merge, nest, pick, show, type Fields } from "@ws/repo";
import { SPEC_KEYS, keyOf } from "../../note/fields.js";
import { flatName } from "../../note/identity.js";
import { placeOfField } from "../../note/locate.js";
import { findFrontmatter } from "../../note/split.js";
import type { Note } from "../../note/types.js";
import { describeSchema } from "../../reference/describe.js";
import { decline, report, reportDropped, withhold, withholdUnlessAllowed, type Draft } from "../../render/draft.js";
import { checkName } from "../../render/names.js";
import { applyOverride, keyForField } from "../../render/overrides.js";
import type { OutputFile, Rendered, RenderedDocument, Rendering } from "../../render/rendering.js";
import { splitTools } from "../../render/tool-names.js";
import { emitMarkdown, emitYaml } from "../../yaml/emit.js";
import { grantsPluginFor } from "../agent/grants.js";
import { renderBody } from "./body.js";

const KEYED_FIELDS = [...SPEC_KEYS, "argument-hint", "paths"] as const;
const SUMMARY_LENGTH = 200;

export function fillPath(template: string, id: string): string {
  return template.replace(/\{(name|path)\}/, (_, slot) => (slot === "name" ? flatName(id) : id));
}

/** What Claude Code shows for a command with no description: its first line. */
export function summarise(body: string): string | undefined {
  const line = /\S.*/
    .exec(body)?.[0]
    .replace(/^#+\s*/, "")
    .trim();
  return line ? [...line.slice(0, SUMMARY_LENGTH * 2)].slice(0, SUMMARY_LENGTH).join("") : undefined;
}

function spellValue(spec: DocumentSpec, field: FieldName, value: unknown): unknown {
  const separator = spec.joinLists?.[field];
  if (separator === undefined || value === undefined) return value;
  const list = value as string[];
  return (field === "allowed-tools" ? splitTools(list) : list.flatMap(expandBraces)).join(separator);
}

/** In a comma string, the comma of `*.{ts,js}` would split the glob. */
function expandBraces(glob: string): string[] {
  const [found, choices] = /\{([^{}]*,[^{}]*)\}/.exec(glob) ?? [];
  if (!found || !choices || glob.split(",").length > 12) return [glob];
  return choices.split(",").flatMap((choice) => expandBraces(glob.replace(found, () => choice)));
}

function canonicalFields(draft: Draft, spec: DocumentSpec, values: NoteFields, override: Fields): Fields {
  const { note } = draft;
  let fields: Fields = {};
  for (const field of KEYED_FIELDS) {
    const value = spellValue(spec, field, values[field]);
    if (value === undefined) continue;
    const key = keyForField(spec, field);
    if (key === undefined) {
      const saysMore = field !== "name" || note.name !== flatName(note.id);
      if (saysMore && !Object.hasOwn(override, field)) reportDropped(draft, field);
      continue;
    }
    const schema = keySpec(spec, key)?.schema;
    if (!schema || Object.hasOwn(override, key) || safeParse(schema, value).success) {
      fields = key.includes(".") ? merge(fields, nest(key.split("."), value) as Fields) : { ...fields, [key]: value };
      continue;
    }
    const problem = `"${keyOf(field, note.stem)}" must be ${describeSchema(schema)}`;
    if (field === "name" || field === "description")
      withhold(draft, `its ${problem}`, "Change it, or override it for this target.", placeOfField(note, field));
    else report(draft, finding("dropped-field.value", { problem }), placeOfField(note, field));
  }
  return fields;
}

/** A formatter sets a body off from frontmatter by a blank line, and starts no file with one. A note's own spacing stays. */
function spaced(note: Note, hasKeys: boolean, body: string): string {
  if (!hasKeys) return body.replace(/^\n+/, "");
  return findFrontmatter(note.text) || body === "" || body.startsWith("\n") ? body : `\n${body}`;
}

export function emitDocument(note: Note, spec: DocumentSpec, fields: Fields, body: string): string {
  if (spec.format !== "markdown") {
    const all = spec.bodyKey ? { ...fields, [spec.bodyKey]: body } : fields;
    return spec.format === "toml" ? emitToml(all, spec.bodyKey) : emitYaml(all);
  }
  const unquoted = (spec.unquotedKeys ?? []).filter((key) => /^[^\0-\x1f"'#:]+$/.test(String(fields[key] ?? "")));
  const unquote = (text: string, key: string): string =>
    text.replace(emitYaml({ [key]: fields[key] }), () => `${key}: ${String(fields[key])}\n`);
  return unquoted.reduce(unquote, emitMarkdown(fields, spaced(note, !isEmpty(fields), body)));
}

function checkComplete(draft: Draft, spec: DocumentSpec, fields: Fields, body: string): void {
  for (const key of spec.required ?? []) {
    if (key === spec.bodyKey) {
      if (body.trim() === "")
        withhold(draft, "this harness rejects an empty body", "Write the instructions below the frontmatter.");
    } else if (fields[key] === undefined || String(fields[key]).trim() === "") {
      report(draft, finding("missing-field.document", { kind: draft.note.kind, key }));
    }
  }
  for (const { pattern, effect } of spec.hazardsInKeys ? (spec.hazards ?? []) : []) {
    const match = pattern.exec(emitYaml(fields));
    if (match) withholdUnlessAllowed(draft, `${show(match[0])} would ${effect}`, {});
  }
}

/** Sorts keys into those of the file at `path`, and those of the files beside it. */
export function splitSidecars(
  spec: DocumentSpec,
  path: string,
  all: Fields,
): Pick<RenderedDocument, "fields" | "sidecars"> {
  const sidecarOf = (key: string): string => keySpec(spec, key)?.sidecar ?? "";
  const sidecars = [...groupBy(Object.keys(all).filter(sidecarOf), sidecarOf)].map(([name, moved]) => {
    const held = pick(all, (key) => moved.includes(key));
    return { path: path.replace(/[^/]*$/, name), text: emitYaml(held), fields: held };
  });
  return { fields: pick(all, (key) => sidecarOf(key) === ""), sidecars };
}

/** How a kind wants its note written. */
export interface DocumentShape {
  spec: DocumentSpec;
  /** In the place of the note's own fields. */
  values?: NoteFields;
  /** The harness's keys that the kind adds. */
  keys?: Fields;
  /** Has the last word, after the override. */
  finish?: (fields: Fields) => Fields;
}

export function declineFile(draft: Draft): Rendered {
  const { kind } = draft.note;
  decline(draft, `this harness has no place for ${/^[aeiou]/.test(kind) ? "an" : "a"} ${kind} file`);
  return {};
}

export function documentFiles({ document }: Rendering): OutputFile[] {
  if (!document) return [];
  const { path, text, fields, sidecars } = document;
  return [{ path, text, fields }, ...sidecars, ...grantsPluginFor(document)];
}

/** Renders a note that takes a file of its own. Look at `draft.withheld` before using the result. */
export function renderDocument(
  draft: Draft,
  override: Fields,
  { spec, values, keys, finish }: DocumentShape,
): Rendered {
  const { note } = draft;
  const body = renderBody(draft, spec);
  const canonical = {
    ...canonicalFields(draft, spec, { ...note.fields, name: note.name, ...values }, override),
    ...spec.defaults,
    ...(body.usesArguments ? spec.syntax?.argumentKeys : undefined),
    ...keys,
  };
  const merged = applyOverride(draft, canonical, override);
  const all = finish?.(merged) ?? merged;
  if (!draft.withheld) checkComplete(draft, spec, all, body.text);

  checkName(draft, spec, typeof all.name === "string" ? all.name : note.id);
  const path = fillPath(spec.path, note.id);
  const { fields, sidecars } = splitSidecars(spec, path, all);
  return {
    document: { path, text: emitDocument(note, spec, fields, body.text), fields, body: body.text, sidecars, spec },
  };
}
