import { posix } from "node:path";
import {
  ARGUMENTS_IN_WORDS,
  keySpec,
  type BodySyntax,
  type DocumentSpec,
  type Kind,
  type NoteFields,
  type Target,
} from "@ws/harnesses";
import { parseToml, scanToml } from "@ws/outputs";
import { SPEC_KEYS } from "@ws/overrides-render";
import {
  defaultName,
  FIELD_TYPES,
  readMarkdown,
  readYaml,
  summarise,
  withGrantsInPlace,
  withQuotedGlobs,
  yamlComments,
  type FieldDefinition,
} from "@ws/overrides-render/internal";
import {
  attempt,
  decode,
  escapeRegExp,
  finding,
  hashContent,
  isEmpty,
  LIMITS,
  RenderError,
  slugify,
  toLf,
  unique,
  uniqueBy,
  withoutCodeBlocks,
  type Fields,
} from "@ws/repo";
import { findByTemplate, leave, newItem, notImported, type Item, type Scan } from "../../items/item.js";

export interface DocumentFile {
  path: string;
  id: string;
  assets: string[];
}

/** How one kind is read from one harness's files. */
export interface DocumentReader {
  target: Target;
  kind: Kind;
  spec: DocumentSpec;
  /** The kind's own fields. */
  fields: readonly FieldDefinition[];
  /** Why this file cannot be a note of the kind, if it cannot. */
  objection?: (file: { path: string; data: Fields; body: string }) => string | undefined;
  /** Adds what only this kind has. */
  refine: (item: Item) => Item;
}

const TEXT_KEYS = /^(?:name|title|description|version|license|compatibility|metadata|argument-hint)$/;

/** A file or an entry, taken apart. */
export interface DocumentParts {
  data: Fields;
  body: string;
  comments: string[];
}

export function parseSource(
  scan: Pick<Scan, "diagnostics">,
  format: DocumentSpec["format"],
  path: string,
  bytes: Buffer,
): DocumentParts | undefined {
  const text = toLf(decode(bytes).text);
  if (format === "toml")
    return { data: parseToml(text), body: "", comments: scanToml(text).comments.map((comment) => comment.text) };
  const options = { file: path, isTextKey: (key: string) => TEXT_KEYS.test(key) };
  const parsed =
    format === "yaml"
      ? readYaml(text, options)
      : readMarkdown(path.endsWith(".mdc") ? withQuotedGlobs(text) : text, options);
  scan.diagnostics.push(...parsed.diagnostics.filter(({ code }) => code !== "loose-yaml" || !path.endsWith(".mdc")));
  if (!parsed.ok) return undefined;
  const { yaml = "", body = "" } = format === "yaml" ? { yaml: text } : (parsed as { yaml?: string; body?: string });
  return { data: parsed.data, body, comments: yaml.includes("#") ? yamlComments(yaml) : [] };
}

/** A body's placeholders in Claude Code's spelling. The caller checks that rendering gives the original back. */
export function toCanonicalBody(body: string, { arguments: all, firstPosition, shell }: BodySyntax = {}): string {
  const prose = withoutCodeBlocks(body);
  let text = firstPosition
    ? body.replace(/\$([1-9])(?!\w|[.,]\d)/g, (found, number: string, at: number) =>
        prose[at] === "$" ? `$${Number(number) - firstPosition}` : found,
      )
    : body;
  if (all !== undefined && all !== ARGUMENTS_IN_WORDS) text = text.replaceAll(all, () => "$ARGUMENTS");
  const [open, close] = shell?.map(escapeRegExp) ?? [];
  return open
    ? text.replace(new RegExp(`(?<=^|\\s)${open}((?:[^\`{}]|\\{[^\`{}]*\\})+)${close}`, "gm"), "!`$1`")
    : text;
}

/** The canonical fields that stand in the file under some key. */
function withFields(item: Item, { spec, fields: definitions }: Pick<DocumentReader, "spec" | "fields">): Item {
  const [fields, carried] = [{ ...item.fields }, { ...item.carried }];
  for (const field of [...SPEC_KEYS, "argument-hint", "paths"] as const) {
    const key = spec.fields?.[field] ?? field;
    const type = definitions.find(({ name }) => name === field)?.type;
    const value = type && FIELD_TYPES[type].read(item.native[key]);
    if (value === undefined || value === "" || (field === "paths" && !keySpec(spec, key))) continue;
    Object.assign(fields, { [field]: value });
    if (field !== "name" && !keySpec(spec, key)?.keepOnImport) carried[key] = field;
  }
  return { ...item, fields, carried };
}

/** Gives the note a name that every harness takes, while its own harness keeps the one that it had. */
export function withPortableName(item: Item, spec: DocumentSpec): Item {
  const name = item.fields.name ?? defaultName(item.kind, item.id);
  if (slugify(name) === name) return item;
  const native = keySpec(spec, "name") ? { ...item.native, name: item.native.name ?? name } : item.native;
  return { ...item, native, fields: { ...item.fields, name: slugify(name) || slugify(item.id) || name } };
}

/** For the kinds that need a name and a description. */
export function withIdentity(item: Item, spec: DocumentSpec): Item {
  const named = withPortableName(item, spec);
  const fallback = summarise(item.body) ?? item.fields.name ?? defaultName(item.kind, item.id);
  return { ...named, fields: { ...named.fields, description: item.fields.description ?? fallback } };
}

function readAssets(scan: Scan, item: Item, spec: DocumentSpec, paths: readonly string[]): boolean {
  const sidecars = Object.keys(spec.keys).flatMap((key) => keySpec(spec, key)?.sidecar ?? []);
  return paths
    .filter((path) => scan.copies?.(path) ?? true)
    .every((path) => {
      const file = attempt(scan.diagnostics, path, () => scan.disk.read(path));
      if (!file) return false;
      const name = path.slice(posix.dirname(item.path).length + 1);
      item.files.push({ path, bytes: file.bytes });
      if (!sidecars.includes(name)) {
        item.assets.push({ name, bytes: file.bytes, hash: hashContent(file.bytes), mode: file.mode });
        return true;
      }
      const sidecar = attempt(scan.diagnostics, path, () => parseSource(scan, "yaml", path, file.bytes));
      item.native = { ...item.native, ...sidecar?.data };
      item.reads = [...(item.reads ?? []), path];
      item.comments.push(...(sidecar?.comments ?? []));
      return sidecar !== undefined;
    });
}

function newDocumentItem(
  { target, kind, spec }: DocumentReader,
  place: Pick<Item, "id" | "path">,
  { data, body, comments }: DocumentParts,
): Item {
  const noteBodies = unique([toCanonicalBody(body, spec.syntax), body]);
  return newItem({
    target,
    kind,
    ...place,
    native: { ...spec.whenAbsent, ...withGrantsInPlace(spec, data) },
    body,
    noteBodies,
    comments,
  });
}

export function documentItem(reader: DocumentReader, place: Pick<Item, "id" | "path">, source: DocumentParts): Item {
  return withFields(newDocumentItem(reader, place, source), reader);
}

function readDocument(scan: Scan, reader: DocumentReader, { path, id, assets }: DocumentFile): Item | undefined {
  const { target, spec } = reader;
  const bytes = scan.disk.read(path, LIMITS.noteBytes)?.bytes;
  const source = bytes && parseSource(scan, spec.format, path, bytes);
  if (!bytes || !source) return undefined;
  const { [spec.bodyKey ?? ""]: keyedBody, ...data } = source.data;
  const body = spec.bodyKey ? keyedBody : source.body;
  const skip = (reason: string): undefined => void scan.diagnostics.push(notImported(path, reason, target));
  if (typeof body !== "string") return skip(`it has no "${spec.bodyKey}".`);
  const isBlank = body.trim() === "" && isEmpty(data);
  const objection = reader.objection?.({ path, data: source.data, body }) ?? (isBlank ? "it is empty." : undefined);
  if (objection) return skip(objection);

  const item = { ...newDocumentItem(reader, { id, path }, { ...source, data, body }), files: [{ path, bytes }] };
  if (!readAssets(scan, item, spec, assets))
    throw new RenderError(finding("not-imported.asset", {}, { severity: "error" }));
  return reader.refine(withFields(item, reader));
}

export function findDocuments(scan: Scan, templates: readonly string[]): DocumentFile[] {
  return templates.flatMap((template) => findByTemplate(scan, template).map((found) => ({ ...found, assets: [] })));
}

/** Reads those of `files` that ws does not own yet. */
export function readDocuments(scan: Scan, reader: DocumentReader, files: readonly DocumentFile[]): Item[] {
  const { target, kind } = reader;
  // `x.agent.md` matches `{path}.md` too; the first template is the more exact.
  return uniqueBy(files.toReversed(), ({ path }) => path)
    .reverse()
    .filter(({ path }) => scan.wants(path) && !scan.isOutput(path))
    .flatMap(
      (file) =>
        attempt(scan.diagnostics, file.path, () => readDocument(scan, reader, file)) ??
        leave(scan, { target, kind, id: file.id }),
    );
}

/** What a file's keys say in canonical terms, as far as the kinds that take a file each have that in common. */
export function fieldsInDocument(
  target: Target,
  kind: Kind,
  spec: DocumentSpec | undefined,
  fields: readonly FieldDefinition[],
  native: Fields,
): NoteFields {
  return spec ? withFields(newItem({ target, kind, id: "", path: "", native }), { spec, fields }).fields : {};
}
