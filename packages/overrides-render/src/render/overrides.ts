import { safeParse, type $ZodIssue, type $ZodType } from "zod/v4/core";
import type { Place } from "../diagnostics.js";
import { keyOf } from "../note/fields.js";
import { placeOfKey } from "../note/locate.js";
import { fieldOfKey, hasStem } from "../note/read-keys.js";
import { keySpec, keyedSpec } from "../targets/define.js";
import { describeSchema } from "../targets/describe.js";
import { canonicalTarget } from "../targets/registry.js";
import type { KeyedSpec } from "../targets/types.js";
import { didYouMean, show } from "../text.js";
import { getAt, isEmpty, isMap, merge, nest, own, sameData, type Fields } from "../values.js";
import { childSchema, mapDefinition, splitKey } from "./dotted-keys.js";
import { report, type Job } from "./job.js";

/** The frontmatter keys, as the note spells them, that lead to its override block for the job's target. */
export function overrideBlockPath({
  note,
  target,
  options,
}: Pick<Job, "note" | "target" | "options">): [string, string] {
  const key =
    Object.keys(note.frontmatter).find((name) => fieldOfKey(name, note.stem)?.name === "overrides") ??
    keyOf("overrides", note.stem);
  const blocks = note.frontmatter[key];
  const spelling = Object.keys(isMap(blocks) ? blocks : {}).find(
    (name) => canonicalTarget(name, options.targets) === target.id,
  );
  return [key, spelling ?? target.id];
}

export function placeOfOverride(job: Job, path: readonly (string | number)[]): Place {
  return placeOfKey(job.note, [...overrideBlockPath(job), ...path]);
}

/** The most specific complaint: inside a union, that of the branch whose shape the value has. */
function innermost(issue: $ZodIssue): $ZodIssue {
  if (issue.code !== "invalid_union") return issue;
  const inner = issue.errors.flat().find(({ path, code }) => path.length > 0 || code === "unrecognized_keys");
  return inner ? innermost({ ...inner, path: [...issue.path, ...inner.path] }) : issue;
}

function reportUnknownKey(job: Job, path: string[], choices: string[]): void {
  const { target, note } = job;
  const hint =
    didYouMean(path.at(-1) ?? "", choices) ||
    ` "ws matrix ${target.id}" lists its keys; "extraKeys" in ws.yaml adds one.`;
  const message = `${target.id} has no ${note.kind} key "${path.join(".")}".${hint}`;
  report(job, "error", "unknown-override-key", message, placeOfOverride(job, path));
}

function checkValue(job: Job, key: string, schema: $ZodType, value: unknown): void {
  for (const issue of safeParse(schema, value).error?.issues.map(innermost) ?? []) {
    let [path, inner] = [[key], schema];
    for (const step of issue.path) {
      const child = typeof step === "string" ? childSchema(mapDefinition(inner), step) : undefined;
      if (!child) break;
      [path, inner] = [[...path, String(step)], child];
    }
    const definition = mapDefinition(inner);
    if (issue.code === "unrecognized_keys" && definition?.type === "object") {
      for (const unknown of issue.keys) reportUnknownKey(job, [...path, unknown], Object.keys(definition.shape));
      continue;
    }
    const given = getAt(value, issue.path as string[]);
    const expected = describeSchema(inner);
    const choices = /one of ((?:[^\s,)]+(?:, (?!or ))?)+)/.exec(expected)?.[1]?.split(", ") ?? [];
    const hint = typeof given === "string" ? didYouMean(given, choices) : "";
    const message = `"${path.join(".")}" for ${job.target.id} must be ${expected}, not ${show(given)}.${hint}`;
    report(job, "error", "bad-override-value", message, placeOfOverride(job, path));
  }
}

export function isExtraKey({ note, target, options }: Job, key: string): boolean {
  const kinds = target.kinds[note.kind] === "skill" ? [note.kind, "skill" as const] : [note.kind];
  return Object.entries(options.extraKeys ?? {}).some(
    ([name, keys]) =>
      canonicalTarget(name, options.targets) === target.id && kinds.some((kind) => keys[kind]?.includes(key)),
  );
}

function checkKey(job: Job, spec: KeyedSpec | undefined, key: string, value: unknown): void {
  const { note, target } = job;
  const known = spec && keySpec(spec, key);
  const refuse = (code: string, message: string): void =>
    report(job, "error", code, message, placeOfOverride(job, [key]));
  if (key === "body" || (spec && "bodyKey" in spec && key === spec.bodyKey)) {
    refuse(
      "unknown-override-key",
      `"${key}" cannot be overridden for ${target.id}: a note has one body. For other text, write a second note with "${keyOf("targets", note.stem)}".`,
    );
  } else if (!spec) {
    refuse(
      "unknown-override-key",
      `${target.id} takes no ${note.kind} keys, so "${key}" cannot apply. Remove this block.`,
    );
  } else if (key === "event" && "events" in spec) {
    const events = [...Object.values(spec.events), ...Object.keys(spec.otherEvents ?? {})];
    if (!events.includes(value as string))
      refuse("bad-override-value", `${target.id} has no event ${show(value)}.${didYouMean(String(value), events)}`);
  } else if (known) {
    checkValue(job, key, known.schema, value);
    if (known.inert)
      report(
        job,
        "warning",
        "inert-override",
        `"${key}" does nothing in ${target.label}: ${known.inert}.`,
        placeOfOverride(job, [key]),
      );
  } else if (hasStem(key, note.stem) || !isExtraKey(job, key)) {
    reportUnknownKey(job, [key], Object.keys(spec.keys));
  }
}

function leaves(value: unknown, path: string[] = []): string[][] {
  return isMap(value) && !isEmpty(value)
    ? Object.entries(value).flatMap(([key, item]) => leaves(item, [...path, key]))
    : [path];
}

/** The note's overrides for the job's target, with dotted keys nested, checked against the matrix. */
export function readOverride(job: Job): Fields {
  const written = own(job.note.overrides, job.target.id);
  if (!written) return {};
  const spec = keyedSpec(job.target, job.note.kind);
  let override: Fields = {};
  for (const [key, value] of Object.entries(written)) {
    const addition = nest(splitKey(key, spec), value) as Fields;
    const isSet = (path: string[]): boolean =>
      getAt(override, path) !== undefined ||
      path.some((_, end) => end > 0 && !isMap(getAt(override, path.slice(0, end)) ?? {}));
    const twice = leaves(addition).find(isSet);
    if (twice)
      report(
        job,
        "error",
        "wrong-shape",
        `"${twice.join(".")}" is set twice for ${job.target.id}. Keep one.`,
        placeOfOverride(job, [key]),
      );
    override = merge(override, addition);
  }
  for (const [key, value] of Object.entries(override)) checkKey(job, spec, key, value);
  return override;
}

/** Merges the override over what the canonical fields gave, and notes each part of it that changes nothing. */
export function applyOverride(job: Job, canonical: Fields, override: Fields): Fields {
  if (isEmpty(override)) return canonical;
  for (const path of leaves(override)) {
    if (!sameData(getAt(canonical, path), getAt(override, path))) continue;
    const message = `The override of "${path.join(".")}" equals what ${job.target.id} gets anyway. It can go.`;
    report(job, "info", "redundant-override", message, placeOfOverride(job, path));
  }
  return merge(canonical, override);
}
