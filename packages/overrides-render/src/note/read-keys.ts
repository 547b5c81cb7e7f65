import type { FieldName, Kind } from "@ws/harnesses";
import { didYouMean, editDistance, show, type Fields } from "@ws/repo";
import { FIELD_SPECS, fieldSpec } from "../kinds/registry.js";
import { hasStem, keyOf, type FieldSpec, type Report } from "./fields.js";
import { FIELD_TYPES } from "./read-value.js";

/** Settings that only a harness knows. Bare, they look as if they worked. */
const OVERRIDE_ONLY = /^(?:model|permissionMode|disallowed-?tools|disable-model-invocation)$/i;

/** The field that a frontmatter key sets, in any letter case. */
export function fieldOfKey(key: string, stem: string): FieldSpec | undefined {
  const stemmed = hasStem(key, stem);
  const spec = fieldSpec(key.slice(stemmed ? stem.length + 1 : 0).toLowerCase());
  return spec?.stemmed === stemmed ? spec : undefined;
}

/** The field that a bare key, or one such as `ap_tools`, was probably meant for. */
export function fieldMeantBy(key: string, kind: Kind, stem: string): FieldSpec | undefined {
  const fold = (word: string): string => word.toLowerCase().replace(/[-_.: ]/g, "");
  const typed = fold(key);
  return FIELD_SPECS.find(
    (spec) =>
      spec.kinds.includes(kind) &&
      spec.stemmed &&
      [stem + spec.name, ...(spec.mistakenFor ?? [])].some((word) => fold(word) === typed),
  );
}

/** Whether a key can stand bare in a note without meaning, or seeming to mean, something to ws. */
export function isNeutralKey(key: string, kind: Kind, stem: string): boolean {
  return !(fieldOfKey(key, stem) ?? fieldMeantBy(key, kind, stem)) && !hasStem(key, stem) && !OVERRIDE_ONLY.test(key);
}

/** The limit that a stem key such as `ap-tool` or `ap-allowed-tools` fails to set. */
function limitMeantBy(key: string, kind: Kind, stem: string): FieldSpec | undefined {
  if (!hasStem(key, stem) || fieldOfKey(key, stem)) return undefined;
  const typed = key.slice(stem.length + 1).toLowerCase();
  const letters = (word: string): string => [...word].sort().join("");
  const isSlip = (name: string): boolean =>
    letters(name) === letters(typed) || editDistance(name, typed.slice(0, 40)) <= 1;
  return FIELD_SPECS.find(
    (spec) =>
      spec.limit && spec.kinds.includes(kind) && (isSlip(spec.name) || spec === fieldMeantBy(typed, kind, stem)),
  );
}

function checkOtherKey(key: string, kind: Kind, stem: string, report: Report): void {
  const spec = fieldOfKey(key, stem);
  const meant = fieldMeantBy(key, kind, stem) ?? limitMeantBy(key, kind, stem);
  const overrides = keyOf("overrides", stem);
  if (meant) {
    const message = `"${key}" would reach no harness. Write "${keyOf(meant.name, stem)}", or put it under "${overrides}" for one target.`;
    report(meant.limit ? "error" : "warning", "misplaced-key", message, [key]);
  } else if (spec) {
    const message = `"${key}" is for ${spec.kinds.join(" and ")} notes, so it does nothing in this ${kind}. Remove it, or use "${overrides}".`;
    report(spec.limit ? "error" : "warning", "misplaced-key", message, [key]);
  } else if (hasStem(key, stem)) {
    const known = FIELD_SPECS.filter(({ stemmed }) => stemmed).map(({ name }) => keyOf(name, stem));
    report("warning", "unknown-key", `ws does not know "${key}", so it reaches no output.${didYouMean(key, known)}`, [
      key,
    ]);
  } else if (OVERRIDE_ONLY.test(key)) {
    report(
      "warning",
      "misplaced-key",
      `"${key}" reaches no harness from here. Put it under "${overrides}", per target.`,
      [key],
    );
  }
}

/** The modelled fields of a frontmatter map, by field name, and the key that each was written under. */
export function readKeys(
  data: Fields,
  kind: Kind,
  stem: string,
  report: Report,
): { values: Fields; keys: Partial<Record<FieldName, string>> } {
  const values: Fields = {};
  const keys: Partial<Record<FieldName, string>> = {};
  for (const [key, written] of Object.entries(data)) {
    const spec = fieldOfKey(key, stem);
    if (!spec?.kinds.includes(kind)) {
      checkOtherKey(key, kind, stem, report);
      continue;
    }
    if (keys[spec.name])
      report("error", "wrong-shape", `"${key}" and "${keys[spec.name]}" are the same key. Keep one.`, [key]);
    keys[spec.name] = key;
    // A limit or a list of targets that was left blank must not turn into "everything".
    const blank = written === null || written === "";
    if (blank && !spec.limit && spec.name !== "targets") continue;
    const { expected, read } = FIELD_TYPES[spec.type];
    const whenBlank = spec.type === "list" && spec.limit ? [] : null;
    const value = read(blank ? whenBlank : written);
    if (value === undefined)
      report("error", "wrong-shape", `"${key}" must be ${expected}, not ${blank ? "empty" : show(written)}.`, [key]);
    else values[spec.name] = value;
  }
  return { values, keys };
}
