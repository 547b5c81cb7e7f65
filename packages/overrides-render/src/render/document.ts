import { safeParse } from "zod/v4/core";
import { emitToml } from "../formats/toml.js";
import { splitTools } from "../note/check-fields.js";
import { SPEC_KEYS, keyOf, type FieldName } from "../note/fields.js";
import { flatName } from "../note/identity.js";
import { placeOfField } from "../note/locate.js";
import type { Note } from "../note/types.js";
import { keySpec } from "../targets/define.js";
import { describeSchema } from "../targets/describe.js";
import type { DocumentSpec, KeyedSpec } from "../targets/types.js";
import { show } from "../text.js";
import { groupBy, merge, nest, pick, type Fields } from "../values.js";
import { emitMarkdown, emitYaml } from "../yaml/emit.js";
import { renderBody } from "./body.js";
import { decline, mayWiden, report, reportDropped, withhold, withholdUnlessAllowed, type Job } from "./job.js";
import { applyOverride } from "./overrides.js";
import { keepDenialsLast, renderToolLimit } from "./tools.js";
import { warnOfWiderOverride } from "./widening.js";

export interface RenderedFile {
  /** Relative to the repository's root. */
  path: string;
  text: string;
  /** The keys in the file, without the body. */
  fields: Fields;
}

export interface RenderedDocument extends RenderedFile {
  body: string;
  /** Files that hold some of its keys, such as Codex's `agents/openai.yaml`. */
  sidecars: RenderedFile[];
  spec: DocumentSpec;
}

const DOCUMENT_FIELDS = [...SPEC_KEYS, "argument-hint", "paths"] as const;
const SUMMARY_LENGTH = 200;

export function fillPath(template: string, id: string): string {
  return template.replace(/\{(name|path)\}/, (_, slot) => (slot === "name" ? flatName(id) : id));
}

/** The harness's key for a canonical field, or undefined when it declines the field or has no such key. */
export function keyForField(spec: KeyedSpec, field: FieldName): string | undefined {
  if (spec.omitFields?.includes(field)) return undefined;
  return spec.fields?.[field] ?? (keySpec(spec, field) ? field : undefined);
}

/** What Claude Code shows for a command with no description: its first line. */
export function summarise(body: string): string | undefined {
  const line = /\S.*/
    .exec(body)?.[0]
    .replace(/^#+\s*/, "")
    .trim();
  return line ? [...line.slice(0, SUMMARY_LENGTH * 2)].slice(0, SUMMARY_LENGTH).join("") : undefined;
}

function canonicalValue(note: Note, spec: DocumentSpec, field: (typeof DOCUMENT_FIELDS)[number]): unknown {
  const value = note.fields[field];
  if (field === "name") return note.kind === "rule" ? value : note.name;
  if (field === "description" && note.kind === "command" && spec.required?.includes("description"))
    return value ?? summarise(note.body) ?? note.name;
  const separator = spec.joinLists?.[field];
  if (separator === undefined || value === undefined) return value;
  return (field === "allowed-tools" ? splitTools(value as string[]) : (value as string[]).flatMap(expandBraces)).join(
    separator,
  );
}

/** In a comma string, the comma of `*.{ts,js}` would split the glob. */
function expandBraces(glob: string): string[] {
  const [found, choices] = /\{([^{}]*,[^{}]*)\}/.exec(glob) ?? [];
  if (!found || !choices || glob.split(",").length > 12) return [glob];
  return choices.split(",").flatMap((choice) => expandBraces(glob.replace(found, () => choice)));
}

function canonicalFields(job: Job, spec: DocumentSpec, override: Fields): Fields {
  const { note } = job;
  let fields: Fields = {};
  for (const field of DOCUMENT_FIELDS) {
    const value = canonicalValue(note, spec, field);
    if (value === undefined) continue;
    const key = keyForField(spec, field);
    if (key === undefined) {
      const saysMore = field !== "name" || note.name !== flatName(note.id);
      if (saysMore && !Object.hasOwn(override, field)) reportDropped(job, field);
      continue;
    }
    const schema = keySpec(spec, key)?.schema;
    if (!schema || Object.hasOwn(override, key) || safeParse(schema, value).success) {
      fields = key.includes(".") ? merge(fields, nest(key.split("."), value) as Fields) : { ...fields, [key]: value };
      continue;
    }
    const problem = `"${keyOf(field, note.stem)}" must be ${describeSchema(schema)}`;
    if (field === "name" || field === "description")
      withhold(job, `its ${problem}`, "Change it, or override it for this target.", placeOfField(note, field));
    else report(job, "warning", "dropped-field", `Left out: for this harness, ${problem}.`, placeOfField(note, field));
  }
  return fields;
}

/** Picks the format: a command may go out as a manual skill, and a manual skill as a command. */
function chooseSpec(job: Job, hasAssets: boolean): { spec: DocumentSpec; manual?: Fields } | undefined {
  const { note, target } = job;
  const { skill, command } = target.kinds;
  const cell =
    note.kind === "rule" ? target.kinds.rule?.file : target.kinds[note.kind as "skill" | "agent" | "command"];
  const spec = cell === "skill" ? skill : cell;
  if (!spec)
    return void decline(job, `this harness has no place for a ${note.kind} file`.replace("a agent", "an agent"));
  if (cell !== "skill" && !note.fields.manual) return { spec };
  if (spec.manual || mayWiden(job)) return { spec, manual: spec.manual };
  if (typeof command === "object" && !hasAssets && !Object.hasOwn(note.overrides, target.id)) return { spec: command };
  withholdUnlessAllowed(job, "this harness would let the model invoke a manual skill", placeOfField(note, "manual"));
  return { spec };
}

function emitDocument(spec: DocumentSpec, fields: Fields, body: string): string {
  if (spec.format !== "markdown") {
    const all = spec.bodyKey ? { ...fields, [spec.bodyKey]: body } : fields;
    return spec.format === "toml" ? emitToml(all, spec.bodyKey) : emitYaml(all);
  }
  const unquoted = (spec.unquotedKeys ?? []).filter((key) => /^[^\0-\x1f"'#:]+$/.test(String(fields[key] ?? "")));
  const unquote = (text: string, key: string): string =>
    text.replace(emitYaml({ [key]: fields[key] }), () => `${key}: ${String(fields[key])}\n`);
  return unquoted.reduce(unquote, emitMarkdown(fields, body));
}

function checkComplete(job: Job, spec: DocumentSpec, fields: Fields, body: string): void {
  for (const key of spec.required ?? []) {
    if (key === spec.bodyKey) {
      if (body.trim() === "")
        withhold(job, "this harness rejects an empty body", "Write the instructions below the frontmatter.");
    } else if (fields[key] === undefined || String(fields[key]).trim() === "") {
      report(job, "error", "missing-field", `This ${job.note.kind} needs a "${key}" in its frontmatter.`);
    }
  }
  for (const { pattern, effect } of spec.hazardsInKeys ? (spec.hazards ?? []) : []) {
    const match = pattern.exec(emitYaml(fields));
    if (match) withholdUnlessAllowed(job, `${show(match[0])} would ${effect}`, {});
  }
}

/** Renders a note that takes a file of its own. Look at `job.withheld` before using the result. */
export function renderDocument(job: Job, override: Fields, hasAssets = false): RenderedDocument | undefined {
  const { note, target } = job;
  const { spec, manual } = chooseSpec(job, hasAssets) ?? {};
  if (!spec) return undefined;
  const limit = note.kind === "agent" ? renderToolLimit(job, spec) : undefined;
  const body = renderBody(job, spec);
  const canonical = {
    ...canonicalFields(job, spec, override),
    ...spec.defaults,
    ...(note.kind === "rule" && !note.fields.paths ? target.kinds.rule?.always : undefined),
    ...(body.usesArguments ? spec.syntax?.argumentKeys : undefined),
    ...manual,
    ...limit,
  };
  const all = keepDenialsLast(spec, applyOverride(job, canonical, override), override);
  warnOfWiderOverride(job, spec, all, override);
  if (!job.withheld) checkComplete(job, spec, all, body.text);

  const path = fillPath(spec.path, note.id);
  const sidecarOf = (key: string): string => keySpec(spec, key)?.sidecar ?? "";
  const fields = pick(all, (key) => sidecarOf(key) === "");
  const sidecars = [...groupBy(Object.keys(all).filter(sidecarOf), sidecarOf)].map(([name, keys]) => {
    const held = pick(all, (key) => keys.includes(key));
    return { path: path.replace(/[^/]*$/, name), text: emitYaml(held), fields: held };
  });
  return { path, text: emitDocument(spec, fields, body.text), fields, body: body.text, sidecars, spec };
}
