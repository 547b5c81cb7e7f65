import { safeParse, type $ZodIssue, type $ZodType } from "zod/v4/core";
import { keySpec, keyedSpec, type FieldName, type KeyedSpec } from "@ws/harnesses";
import { canonicalTarget } from "@ws/harnesses/targets";
import {
  didYouMean,
  finding,
  foldCase,
  getAt,
  isEmpty,
  isMap,
  mapValues,
  merge,
  nest,
  own,
  pick,
  sameData,
  show,
  type Diagnostic,
  type Fields,
  type Place,
} from "@ws/repo";
import { hasStem, keyOf } from "../note/fields.js";
import { placeOfKey } from "../note/locate.js";
import { choicesOf, describeSchema } from "../reference/describe.js";
import { childSchema, mapDefinition, splitKey } from "./dotted-keys.js";
import { report, type Draft } from "./draft.js";

/** The frontmatter keys, as the note spells them, that lead to its override block for the target. */
export function overrideBlockPath({
  note,
  target,
  options,
}: Pick<Draft, "note" | "target" | "options">): [string, string] {
  const key =
    Object.keys(note.frontmatter).find((name) => foldCase(name) === foldCase(keyOf("overrides", note.stem))) ??
    keyOf("overrides", note.stem);
  const blocks = note.frontmatter[key];
  const spelling = Object.keys(isMap(blocks) ? blocks : {}).find(
    (name) => canonicalTarget(name, options.targets) === target.id,
  );
  return [key, spelling ?? target.id];
}

export function placeOfOverride(draft: Draft, path: readonly (string | number)[]): Place {
  return placeOfKey(draft.note, [...overrideBlockPath(draft), ...path]);
}

/** The most specific complaint: inside a union, that of the branch whose shape the value has. */
function innermost(issue: $ZodIssue): $ZodIssue {
  if (issue.code !== "invalid_union") return issue;
  const inner = issue.errors.flat().find(({ path, code }) => path.length > 0 || code === "unrecognized_keys");
  return inner ? innermost({ ...inner, path: [...issue.path, ...inner.path] }) : issue;
}

function reportUnknownKey(draft: Draft, path: string[], choices: string[]): void {
  const { target, note } = draft;
  const hint =
    didYouMean(path.at(-1) ?? "", choices) ||
    ` "ws matrix ${target.id}" lists its keys; "extraKeys" in ws.yaml adds one.`;
  report(
    draft,
    finding("unknown-override-key.key", { target: target.id, kind: note.kind, key: path.join("."), hint }),
    placeOfOverride(draft, path),
  );
}

function checkValue(draft: Draft, key: string, schema: $ZodType, value: unknown): void {
  for (const issue of safeParse(schema, value).error?.issues.map(innermost) ?? []) {
    let [path, inner] = [[key], schema];
    for (const step of issue.path) {
      const child = typeof step === "string" ? childSchema(mapDefinition(inner), step) : undefined;
      if (!child) break;
      [path, inner] = [[...path, String(step)], child];
    }
    const definition = mapDefinition(inner);
    if (issue.code === "unrecognized_keys" && definition?.type === "object") {
      for (const unknown of issue.keys) reportUnknownKey(draft, [...path, unknown], Object.keys(definition.shape));
      continue;
    }
    const given = getAt(value, issue.path as string[]);
    const expected = describeSchema(inner);
    report(
      draft,
      finding("bad-override-value.value", {
        path: path.join("."),
        target: draft.target.id,
        expected,
        given: show(given),
        hint: typeof given === "string" ? didYouMean(given, choicesOf(inner)) : "",
      }),
      placeOfOverride(draft, path),
    );
  }
}

export function isExtraKey({ note, target, options }: Draft, key: string): boolean {
  const kinds = target.kinds[note.kind] === "skill" ? [note.kind, "skill" as const] : [note.kind];
  return Object.entries(options.extraKeys ?? {}).some(
    ([name, keys]) =>
      canonicalTarget(name, options.targets) === target.id && kinds.some((kind) => keys[kind]?.includes(key)),
  );
}

function checkKey(draft: Draft, spec: KeyedSpec | undefined, key: string, value: unknown): void {
  const { note, target } = draft;
  const known = spec && keySpec(spec, key);
  const refuse = (found: Diagnostic): void => report(draft, found, placeOfOverride(draft, [key]));
  if (key === "body" || (spec && "bodyKey" in spec && key === spec.bodyKey)) {
    refuse(finding("unknown-override-key.body", { key, target: target.id, targetsKey: keyOf("targets", note.stem) }));
  } else if (!spec) {
    refuse(finding("unknown-override-key.kind", { target: target.id, kind: note.kind, key }));
  } else if (key === "event" && "events" in spec) {
    const events = [...Object.values(spec.events), ...Object.keys(spec.otherEvents ?? {})];
    if (!events.includes(value as string))
      refuse(
        finding("bad-override-value.event", {
          target: target.id,
          value: show(value),
          hint: didYouMean(String(value), events),
        }),
      );
  } else if (known) {
    checkValue(draft, key, known.schema, value);
    if (known.inert)
      report(
        draft,
        finding(
          "inert-override.key",
          { key, harness: target.label, inert: known.inert },
          { severity: known.keepOnImport ? "info" : "warning" },
        ),
        placeOfOverride(draft, [key]),
      );
  } else if (hasStem(key, note.stem) || !isExtraKey(draft, key)) {
    reportUnknownKey(draft, [key], Object.keys(spec.keys));
  }
}

function leaves(value: unknown, path: string[] = []): string[][] {
  return isMap(value) && !isEmpty(value)
    ? Object.entries(value).flatMap(([key, item]) => leaves(item, [...path, key]))
    : [path];
}

/** The note's overrides for the target, with dotted keys nested, checked against the matrix. */
export function readOverride(draft: Draft): Fields {
  const written = own(draft.note.overrides, draft.target.id);
  const native = own(draft.note.fields.native, draft.target.id) ?? {};
  if (!written) return native;
  const spec = keyedSpec(draft.target, draft.note.kind);
  let override: Fields = {};
  for (const [key, value] of Object.entries(written)) {
    const addition = nest(splitKey(key, spec), value) as Fields;
    const isSet = (path: string[]): boolean =>
      getAt(override, path) !== undefined ||
      path.some((_, end) => end > 0 && !isMap(getAt(override, path.slice(0, end)) ?? {}));
    const twice = leaves(addition).find(isSet);
    if (twice)
      report(
        draft,
        finding("wrong-shape.set-twice", { key: twice.join("."), target: draft.target.id }),
        placeOfOverride(draft, [key]),
      );
    override = merge(override, addition);
  }
  for (const [key, value] of Object.entries(override)) checkKey(draft, spec, key, value);
  // A null in the override must reach the rendering, so this is no `merge`.
  const joined = mapValues(override, (value, key) =>
    isMap(value) && isMap(native[key]) ? { ...native[key], ...value } : value,
  );
  return { ...native, ...joined };
}

/** Merges the override over what the canonical fields gave, and notes each part of it that changes nothing. */
export function applyOverride(draft: Draft, canonical: Fields, override: Fields): Fields {
  if (isEmpty(override)) return canonical;
  const native = own(draft.note.fields.native, draft.target.id) ?? {};
  for (const path of leaves(pick(override, (key) => !Object.hasOwn(native, key)))) {
    if (!sameData(getAt(canonical, path), getAt(override, path))) continue;
    report(
      draft,
      finding("redundant-override", { path: path.join("."), target: draft.target.id }),
      placeOfOverride(draft, path),
    );
  }
  return merge(canonical, override);
}

/** The harness's key for a canonical field, or undefined when it declines the field or has no such key. */
export function keyForField(spec: KeyedSpec, field: FieldName): string | undefined {
  if (spec.omitFields?.includes(field)) return undefined;
  return spec.fields?.[field] ?? (keySpec(spec, field) ? field : undefined);
}
