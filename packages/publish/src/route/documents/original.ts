import { faultInKeys, readingOf } from "@ws/harnesses";
import { FIELD_TYPES, fieldSpec, type RenderedDocument } from "@ws/overrides-render/internal";
import { decodeLeniently, getAt, nameOf, own, sameData, trimLines, type Fields } from "@ws/repo";
import type { Original, RouteContext } from "@ws/workspace";
import type { Copy } from "./copy.js";
import { kindOfCopy } from "./search-paths.js";

// A mirrored file that says to a harness what its translation would is passed on as it is, byte for byte.

/** A mirrored skill, agent or command, as a harness would find it. */
export interface Verbatim {
  original: Original;
  text: string;
  fields: Fields;
  body: string;
  isLoose: boolean;
}

export function readVerbatim({ project }: RouteContext, [original]: readonly Original[]): Verbatim | undefined {
  if (!original?.path.toLowerCase().endsWith(".md")) return undefined;
  const { fields, body, isLoose = false } = project.parse(original.path, original.bytes);
  return fields && { original, text: decodeLeniently(original.bytes), fields, body, isLoose };
}

/** Whether the file's own spelling of a key is what the note's field was read from. */
function carries({ note, target }: Copy, fields: Fields, key: string): boolean {
  const spec = fieldSpec(key);
  if (!spec || own(own(note.overrides, target.id), key) !== undefined) return false;
  if (key === "name" && fields.name === undefined) return true;
  return key in fields && sameData(FIELD_TYPES[spec.type].read(fields[key]), getAt(note.fields, [key]));
}

function servesAsItIs(copy: Copy, { fields, body, isLoose, original }: Verbatim): boolean {
  const { note, target, document } = copy;
  const kind = kindOfCopy(copy);
  const { search = {} } = readingOf(target, kind) ?? {};
  const isSameShape = kind === note.kind && document.spec.format === "markdown" && document.sidecars.length === 0;
  if (!isSameShape || trimLines(document.body) !== trimLines(body)) return false;
  if ((isLoose && search.parsing === "strict") || faultInKeys(document.spec, search, fields)) return false;
  if (kind !== "skill") return sameData(document.fields, fields);
  // Skills have one format, in which a harness passes over the keys of others.
  const takenAway = Object.keys({
    ...own(note.overrides, target.id),
    ...(!note.fields.manual && document.spec.manual),
  });
  return (
    nameOf(original.path) === nameOf(document.path) &&
    Object.entries(document.fields).every(
      ([key, value]) => sameData(fields[key], value) || carries(copy, fields, key),
    ) &&
    takenAway.every((key) => key in document.fields || !fields[key])
  );
}

/** The copy with the original's text in place of its own. */
export function asVerbatim(copy: Copy, { text, fields, body, isLoose }: Verbatim): Copy {
  return { ...copy, document: { ...copy.document, text, fields, body, isLoose, sidecars: [] } };
}

export function preferVerbatim(copy: Copy, verbatim: Verbatim | undefined): Copy {
  return verbatim && servesAsItIs(copy, verbatim) ? asVerbatim(copy, verbatim) : copy;
}

export function isVerbatim({ text, sidecars }: RenderedDocument, verbatim: Verbatim | undefined): verbatim is Verbatim {
  return sidecars.length === 0 && text === verbatim?.text;
}
