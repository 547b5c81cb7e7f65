import type { FieldName, Kind } from "@ws/harnesses";
import { didYouMean, editDistance, finding, foldCase, isMap, show, type Fields } from "@ws/repo";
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
function fieldMeantBy(key: string, kind: Kind, stem: string): FieldSpec | undefined {
  const fold = (word: string): string => word.toLowerCase().replace(/[-_.: ]/g, "");
  const typed = fold(key);
  return FIELD_SPECS.find(
    (spec) =>
      spec.kinds.includes(kind) &&
      spec.stemmed &&
      [stem + spec.name, ...(spec.mistakenFor ?? [])].some((word) => fold(word) === typed),
  );
}

/** Letters of other scripts that look like Latin ones, each before its twin. */
const LOOK_ALIKES = "аaрpоoеeсcхxіiѕsтtαaοoρp";

/** A key's letters alone, whatever dashes, spaces, accents and invisible characters stand among them. */
function lettersOf(key: string): string {
  const latin = (char: string): string => LOOK_ALIKES.charAt(LOOK_ALIKES.indexOf(char) + 1 || -1);
  return key
    .normalize("NFKD")
    .toLowerCase()
    .replace(/[^a-z0-9]/g, latin);
}

/** Words that speak of a limit, by the field that would set it. */
const LIMIT_WORDS: [FieldName, RegExp][] = [
  ["deny-tools", /den(?:y|ied)|disallow|forbid|block|exclude|without/],
  ["deny", /den(?:y|ied)|disallow|forbid|block|never/],
  ["ask", /ask|confirm|prompt|approv/],
  ["tools", /tool|readonly|restrict|permission|^allow(?:ed)?$/],
  ["manual", /manual|invo[ck]|useronly/],
];

/** The limit that a key such as `ap-tool`, `ap-denied-tools` or `denied_tools` fails to set. */
export function limitMeantBy(key: string, kind: Kind, stem: string): FieldSpec | undefined {
  if (fieldOfKey(key, stem)?.kinds.includes(kind) || fieldOfKey(key, stem)?.stemmed) return undefined;
  const limits = FIELD_SPECS.filter((spec) => spec.limit && spec.kinds.includes(kind));
  const [letters, start] = [lettersOf(key), lettersOf(stem)];
  // `api-tools` is somebody's own key, but `apTools` is not.
  const isStemmed = letters.startsWith(start) && !/^[a-z]/.test(key.slice(stem.length));
  const typed = isStemmed ? letters.slice(start.length) : letters;
  const sorted = (word: string): string => [...word].sort().join("");
  const isSlip = (name: string): boolean =>
    sorted(name) === sorted(typed) || editDistance(name, typed.slice(0, 40)) <= 1;
  const namesTools =
    /^(?:den(?:y|ied)|disallow(?:ed)?|forbid(?:den)?|block(?:ed)?|exclude(?:d)?|allow(?:ed)?)tools?$/.test(typed);
  const spoken =
    isStemmed || namesTools
      ? LIMIT_WORDS.find(
          ([name, words]) => words.test(typed) && (kind === "permission") === ["deny", "ask"].includes(name),
        )?.[0]
      : undefined;
  return (
    limits.find(({ name }) => isStemmed && isSlip(lettersOf(name))) ??
    limits.find(({ name, mistakenFor = [] }) => name === spoken || mistakenFor.map(lettersOf).includes(typed)) ??
    (isStemmed && spoken ? limits[0] : undefined) ??
    (isStemmed && isSlip("targets") ? { ...(fieldSpec("targets") as FieldSpec), limit: true } : undefined)
  );
}

function checkOtherKey(key: string, kind: Kind, stem: string, report: Report): void {
  const spec = fieldOfKey(key, stem);
  const meant = limitMeantBy(key, kind, stem) ?? fieldMeantBy(key, kind, stem);
  const overrides = keyOf("overrides", stem);
  if (meant) {
    report(
      finding(
        "misplaced-key.no-prefix",
        { key, meant: keyOf(meant.name, stem), overrides },
        { severity: meant.limit ? "error" : "warning" },
      ),
      [key],
    );
  } else if (spec) {
    report(
      finding(
        "misplaced-key.other-kind",
        { key, kinds: spec.kinds, kind, overrides },
        { severity: spec.limit ? "error" : "warning" },
      ),
      [key],
    );
  } else if (hasStem(key, stem)) {
    const known = FIELD_SPECS.filter(({ stemmed }) => stemmed).map(({ name }) => keyOf(name, stem));
    report(finding("unknown-key.note", { key, hint: didYouMean(key, known) }), [key]);
  } else if (OVERRIDE_ONLY.test(key)) {
    report(finding("misplaced-key.harness-key", { key, overrides }), [key]);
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
      // `ap: { tools: [] }` is as good as `ap.tools`.
      const inner =
        foldCase(key) === foldCase(stem) && isMap(written) ? Object.keys(written).map((name) => `${key}.${name}`) : [];
      for (const typed of [key, ...inner]) checkOtherKey(typed, kind, stem, report);
      continue;
    }
    if (keys[spec.name]) report(finding("wrong-shape.same-key", { key, otherKey: keys[spec.name] }), [key]);
    keys[spec.name] = key;
    // A limit or a list of targets that was left blank must not turn into "everything".
    const blank = written === null || written === "";
    if (blank && !spec.limit && spec.name !== "targets") continue;
    const { expected, read } = FIELD_TYPES[spec.type];
    const whenBlank = spec.type === "list" && spec.limit ? [] : null;
    const value = read(blank ? whenBlank : written);
    if (value === undefined)
      report(finding("wrong-shape.value", { key, expected, isBlank: blank, written: show(written) }), [key]);
    else values[spec.name] = value;
  }
  return { values, keys };
}
