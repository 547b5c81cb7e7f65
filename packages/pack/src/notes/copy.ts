// The packed notes themselves, for `ws add`. No harness's plugin says all that a note does.
import { posix } from "node:path";
import { PACKED_NOTES, placeInVault, type PluginInfo } from "@ws/harnesses";
import { textFile, type FileOutput } from "@ws/outputs";
import { FIELD_SPECS, type Note } from "@ws/overrides-render";
import { emitMarkdown } from "@ws/overrides-render/internal";
import { CONFIG_FILE, FRONTMATTER, folderOf, formatJson, isEmpty, toLf, type Fields } from "@ws/repo";
import { carried } from "../plugin/outputs.js";
import { assetsOf, type CarriedFile } from "./packable.js";
import type { PortableNote } from "./portable.js";
import { asAddress, fromRoot, spellReferences, type Reference } from "./references.js";

const STEM = PACKED_NOTES.stem;
const KEYS = new Map(FIELD_SPECS.map(({ name, stemmed }) => [name as string, stemmed ? `${STEM}-${name}` : name]));

/** Whether the note holds nothing but what the harnesses get: no other key, no comment and no remarks below. */
function isAllPublished({ loaded: { note: written }, note, references }: PortableNote): boolean {
  const known = [...KEYS.values()].filter((key) => key !== `${STEM}-links-from`);
  return (
    references.length === 0 &&
    written.body.trim() === note.body.trim() &&
    Object.keys(written.frontmatter).every((key) => known.includes(key)) &&
    !/(?:^|\s)#/.test(FRONTMATTER.exec(written.text)?.[0] ?? "")
  );
}

function frontmatterOf({ fields, targets, overrides }: Note): Fields {
  const { "links-from": _from, ...rest } = fields;
  const all = { ...rest, targets, overrides: isEmpty(overrides) ? undefined : overrides };
  return Object.fromEntries(Object.entries(all).map(([name, value]) => [KEYS.get(name) ?? name, value]));
}

function copyOf(portable: PortableNote): FileOutput[] {
  const { loaded, note, references } = portable;
  const files: CarriedFile[] = [];
  const spell = (isBody: boolean) => (reference: Reference) => {
    if (isBody && reference.path.startsWith("skills/"))
      return reference.type === "link"
        ? asAddress(posix.relative(folderOf(placeInVault(note)), reference.path))
        : reference.written;
    files.push(...reference.files);
    return fromRoot(PACKED_NOTES.root, reference);
  };
  const text = isAllPublished(portable)
    ? toLf(note.text)
    : emitMarkdown(
        spellReferences(frontmatterOf(note), references, spell(false)),
        spellReferences(note.body, references, spell(true)),
      );
  const from = { note: note.path ?? note.id, targets: [] };
  return [
    textFile(`${PACKED_NOTES.vault}/${placeInVault(note)}`, text, from),
    ...assetsOf(loaded).map((file) => carried(PACKED_NOTES.vault, file, from)),
    ...files.map((file) => carried(PACKED_NOTES.folder, file, from)),
  ];
}

export function copyNotes(
  { name, version }: PluginInfo,
  notes: readonly PortableNote[],
  included: readonly CarriedFile[],
): FileOutput[] {
  const from = { note: CONFIG_FILE, targets: [] };
  return [
    textFile(PACKED_NOTES.manifest, formatJson({ format: PACKED_NOTES.version, name, version }), from),
    ...notes.flatMap(copyOf),
    ...included.map((file) => carried(PACKED_NOTES.folder, file, from)),
  ];
}
