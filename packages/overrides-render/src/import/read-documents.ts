import { posix } from "node:path";
import { RenderError, attempt } from "../errors.js";
import { LIMITS } from "../limits.js";
import { SPEC_KEYS, fieldSpec, type Kind } from "../note/fields.js";
import { defaultName } from "../note/identity.js";
import { FIELD_TYPES } from "../note/read-value.js";
import { readMarkdown } from "../note/split.js";
import { summarise } from "../render/document.js";
import { parseToml, scanToml } from "../shared/toml-read.js";
import { keySpec } from "../targets/define.js";
import { placesOf, templateFolder } from "../targets/locations.js";
import { ARGUMENTS_IN_WORDS } from "../targets/schemas.js";
import type { BodySyntax, DocumentSpec, Target } from "../targets/types.js";
import { escapeRegExp, slugify, toLf, withoutCodeBlocks } from "../text.js";
import { getAt, readFlag, unique, type Fields } from "../values.js";
import { decode } from "../workspace/disk.js";
import { hashContent } from "../workspace/hash.js";
import { SKILL_FILE, groupNoteFiles } from "../workspace/vault.js";
import { listFiles } from "../workspace/walk.js";
import { yamlComments } from "../yaml/document.js";
import { readYaml } from "../yaml/read.js";
import { findByTemplate, leave, newItem, notImported, type Item, type Scan } from "./item.js";
import { readToolLimit } from "../render/read-tools.js";
import { importedFiles } from "./read-instructions.js";

interface Source {
  path: string;
  id: string;
  assets: string[];
}

const TEXT_KEYS = /^(?:name|title|description|version|license|compatibility|metadata|argument-hint)$/;
const EVERY_FILE = ["**", "**/*"];

function parseSource(
  scan: Scan,
  format: DocumentSpec["format"],
  path: string,
  bytes: Buffer,
): { data: Fields; body: string; comments: string[] } | undefined {
  const text = toLf(decode(bytes).text);
  if (format === "toml")
    return { data: parseToml(text), body: "", comments: scanToml(text).comments.map((comment) => comment.text) };
  const options = { file: path, isTextKey: (key: string) => TEXT_KEYS.test(key) };
  const parsed = format === "yaml" ? readYaml(text, options) : readMarkdown(text, options);
  scan.diagnostics.push(...parsed.diagnostics.filter(({ code }) => code !== "loose-yaml" || !path.endsWith(".mdc")));
  if (!parsed.ok) return undefined;
  const { yaml = "", body = "" } = format === "yaml" ? { yaml: text } : (parsed as { yaml?: string; body?: string });
  return { data: parsed.data, body, comments: yaml.includes("#") ? yamlComments(yaml) : [] };
}

/** A body's placeholders in Claude Code's spelling. The caller checks that rendering gives the original back. */
function toCanonicalBody(body: string, { arguments: all, firstPosition, shell }: BodySyntax = {}): string {
  const prose = withoutCodeBlocks(body);
  let text = firstPosition
    ? body.replace(/\$([1-9])(?!\w|[.,]\d)/g, (found, number: string, at: number) =>
        prose[at] === "$" ? `$${Number(number) - firstPosition}` : found,
      )
    : body;
  if (all !== undefined && all !== ARGUMENTS_IN_WORDS) text = text.replaceAll(all, () => "$ARGUMENTS");
  const [open, close] = shell?.map(escapeRegExp) ?? [];
  return open ? text.replace(new RegExp(`(?<=^|\\s)${open}([^\`{}]+)${close}`, "gm"), "!`$1`") : text;
}

function readFields(item: Item, spec: DocumentSpec): void {
  const { kind, native, fields, carried } = item;
  for (const field of [...SPEC_KEYS, "argument-hint", "paths"] as const) {
    const key = spec.fields?.[field] ?? field;
    const known = fieldSpec(field);
    const value =
      known?.kinds.includes(kind) && !(field === "name" && kind === "command")
        ? FIELD_TYPES[known.type].read(native[key])
        : undefined;
    if (value === undefined || value === "" || (field === "paths" && !keySpec(spec, key))) continue;
    Object.assign(fields, { [field]: value });
    if (field !== "name" && !keySpec(spec, key)?.keepOnImport) carried[key] = field;
  }
  if (kind === "rule") return readScope(item);
  if (kind === "agent") Object.assign(fields, readToolLimit(item.target, spec, native));
  if (
    kind === "skill" &&
    (readFlag(native["disable-model-invocation"]) || getAt(native, ["policy", "allow_implicit_invocation"]) === false)
  )
    fields.manual = true;
  const name = fields.name ?? defaultName(kind, item.id);
  if (slugify(name) !== name) {
    fields.name = slugify(name) || slugify(item.id) || name;
    if (keySpec(spec, "name")) native.name ??= name;
  }
  if (kind !== "command") fields.description ??= summarise(item.body) ?? name;
}

function readScope(item: Item): void {
  const { fields, native, target } = item;
  const always = Object.entries(target.kinds.rule?.always ?? {});
  const isAlways = always.length > 0 && always.every(([key, value]) => native[key] === value);
  if (
    isAlways ||
    (fields.paths?.some((glob) => EVERY_FILE.includes(glob)) && !fields.paths.some((glob) => glob.startsWith("!")))
  ) {
    delete fields.paths;
    for (const [key] of always) item.carried[key] = "paths";
  } else if (!fields.paths && always.some(([key]) => native[key] === false)) {
    item.pinned = {
      targets: [target.id],
      reason: "it applies only on request, and other harnesses would always load it",
    };
  }
}

function readAssets(scan: Scan, item: Item, spec: DocumentSpec, paths: readonly string[]): boolean {
  const sidecars = Object.keys(spec.keys).flatMap((key) => keySpec(spec, key)?.sidecar ?? []);
  return paths.every((path) => {
    const file = attempt(scan.diagnostics, path, () => scan.disk.read(path));
    if (!file) return false;
    const name = path.slice(posix.dirname(item.path).length + 1);
    item.files.push({ path, bytes: file.bytes });
    if (!sidecars.includes(name))
      return item.assets.push({ name, bytes: file.bytes, hash: hashContent(file.bytes), mode: file.mode });
    const sidecar = attempt(scan.diagnostics, path, () => parseSource(scan, "yaml", path, file.bytes));
    item.native = { ...item.native, ...sidecar?.data };
    item.comments.push(...(sidecar?.comments ?? []));
    return sidecar !== undefined;
  });
}

function readDocument(
  scan: Scan,
  target: Target,
  kind: Kind,
  spec: DocumentSpec,
  { path, id, assets }: Source,
): Item | undefined {
  const bytes = scan.disk.read(path, LIMITS.noteBytes)?.bytes;
  const source = bytes && parseSource(scan, spec.format, path, bytes);
  if (!bytes || !source) return undefined;
  const { [spec.bodyKey ?? ""]: keyedBody, ...data } = source.data;
  const body = spec.bodyKey ? keyedBody : source.body;
  const skip = (reason: string): undefined => void scan.diagnostics.push(notImported(path, reason, target));
  const isForeignFormat = kind === "command" && spec === target.kinds.skill;
  const lacking = kind === "agent" ? spec.required?.find((key) => source.data[key] === undefined) : undefined;
  if (typeof body !== "string") return skip(`it has no "${spec.bodyKey}".`);
  if (lacking) return skip(`it has no "${lacking}", so ${target.label} does not load it.`);
  if (body.trim() === "" && Object.keys(data).length === 0) return skip("it is empty.");
  if (isForeignFormat && data.tools !== undefined) return skip("it limits its tools, which a command cannot do.");
  if (kind === "rule" && body.includes("<!-- AGENTTEAMS:BEGIN "))
    return skip("another generator keeps fenced regions in it.");

  if (isForeignFormat && ((data.agent ?? data.mode ?? "agent") !== "agent" || /\$\{\w/.test(body))) {
    return skip("it names an agent or uses an editor's variables, which a command cannot do.");
  }
  const [imported] = kind === "rule" ? importedFiles(scan, path, body) : [];
  if (imported) return skip(`it imports ${imported}, which would not work from a rule in every harness.`);

  const noteBodies = unique([toCanonicalBody(body, spec.syntax), body]);
  const item = newItem({
    target,
    kind,
    id,
    path,
    native: { ...spec.whenAbsent, ...data },
    body,
    noteBodies,
    comments: source.comments,
    files: [{ path, bytes }],
  });
  if (!readAssets(scan, item, spec, assets))
    throw new RenderError("not-imported", "A file beside this skill cannot be read, so the skill is left as it is.");
  readFields(item, spec);
  return item;
}

function findSources(scan: Scan, kind: Kind, templates: readonly string[]): Source[] {
  const sources = templates.flatMap((template): Source[] => {
    if (kind !== "skill") return findByTemplate(scan, template).map((found) => ({ ...found, assets: [] }));
    const folder = templateFolder(template);
    const skills = groupNoteFiles(listFiles(scan.disk, folder, scan.diagnostics), folder).filter(({ path }) =>
      SKILL_FILE.test(path.slice(folder.length + 1)),
    );
    return skills
      .map((files) => ({ ...files, id: posix.basename(posix.dirname(files.path)).normalize("NFC") }))
      .filter(({ id }) => !id.startsWith("."));
  });
  // `x.agent.md` matches `{path}.md` too; the first template is the more exact.
  return [...new Map(sources.toReversed().map((source) => [source.path, source])).values()]
    .reverse()
    .filter(({ path }) => !scan.records.files.has(path));
}

/** The skills, agents, commands and rule files of one harness that ws does not own yet. */
export function readDocuments(scan: Scan, target: Target): Item[] {
  const { skill, agent, command, rule } = target.kinds;
  const cells: [Kind, DocumentSpec | undefined, string[]?][] = [
    ["skill", skill],
    ["agent", agent],
    command === "skill" ? ["command", skill, skill?.commandsAt ?? []] : ["command", command],
    ["rule", rule?.file],
  ];
  return cells.flatMap(([kind, spec, templates]) =>
    (spec ? findSources(scan, kind, templates ?? placesOf(spec)) : []).flatMap(
      (source) =>
        (spec && attempt(scan.diagnostics, source.path, () => readDocument(scan, target, kind, spec, source))) ??
        leave(scan, { target, kind, id: source.id }),
    ),
  );
}
