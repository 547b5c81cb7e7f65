import {
  FIELD_SPECS,
  KINDS,
  TARGETS,
  describeKind,
  type FieldSpec,
  type FieldType,
  type Target,
} from "@ws/overrides-render";
import { groupBy } from "@ws/repo";
import { code, page, table } from "./markdown.js";

const TYPES: Record<FieldType, string> = {
  text: "text",
  flag: "true or false",
  seconds: "number",
  list: "list, or comma string",
  words: "list",
  "text-or-list": "text or list",
  "text-map": "map of text",
  map: "map",
};

function fieldRow({ name, stemmed, kinds, type, description }: FieldSpec): string[] {
  return [
    code(stemmed ? `ap-${name}` : name),
    kinds.length === KINDS.length ? "all" : kinds.join(", "),
    TYPES[type],
    description,
  ];
}

function overrideKeys(target: Target): string[] {
  const cells = KINDS.flatMap((kind) => describeKind(target, kind) ?? []).filter(({ keys }) => keys.length > 0);
  return cells.flatMap(({ kind, keys, publishedAs, omitFields }) => {
    const heading = `### ${target.id}: ${kind}`;
    if (publishedAs) return [heading, `Published as a manual ${publishedAs}, with that kind's keys.`];
    const rows = keys.map(({ key, type, required, inert, sidecar }) => [
      code(key),
      type.replace(/matching (\S+?)(\)?)$/, "matching `$1`$2"),
      [required && "Required.", sidecar && `Goes to ${code(sidecar)}.`, inert && `Warns: ${inert}.`]
        .filter(Boolean)
        .join(" "),
    ]);
    // Keys that take the same values share a row.
    const joined = [...groupBy(rows, ([, ...rest]) => rest.join()).values()].map((same) => [
      same.map(([key]) => key).join(", "),
      ...same[0].slice(1),
    ]);
    const omitted =
      omitFields.length > 0 ? [`Canonical fields that it declines: ${omitFields.map(code).join(", ")}.`] : [];
    return [heading, table(["Key", "Value", "Remarks"], joined), ...omitted];
  });
}

export function frontmatterPage(): string {
  const header = ["Key", "Kinds", "Value", "Meaning"];
  return page(
    "# Frontmatter reference",
    "Every key of a note. [Overrides](translation.md#overrides) says how the two sets below combine, and [translation](translation.md) what each harness makes of them.",
    "## Agent Skills keys",
    "These stand bare.",
    table(header, FIELD_SPECS.filter(({ stemmed }) => !stemmed).map(fieldRow)),
    "## ws's own keys",
    "These sit under the stem, which is `ap` unless [ws.yaml](ws-yaml.md) says otherwise. No stem key reaches an output.",
    table(header, FIELD_SPECS.filter(({ stemmed }) => stemmed).map(fieldRow)),
    "## Any other key",
    [
      "- An unknown stem key warns (`unknown-key`).",
      "- A bare key that looks like a limit, such as `tools` in an agent, is refused (`misplaced-key`): it would limit nothing.",
      "- A bare `model`, or a bare spelling of another stem key, warns (`misplaced-key`).",
      "- The rest, such as `tags` and `aliases`, stay in the note and reach no output.",
    ].join("\n"),
    "## Override keys",
    "What may stand under `ap-overrides.<target>`. `ws matrix TARGET` prints the same lists.",
    ...TARGETS.flatMap(overrideKeys),
  );
}
