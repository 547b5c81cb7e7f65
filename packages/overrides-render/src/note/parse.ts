import { KINDS, KIND_FOLDERS, readKind, type NoteFields } from "@ws/harnesses";
import { canonicalTarget, unknownTarget } from "@ws/harnesses/targets";
import {
  didYouMean,
  escapeRegExp,
  finding,
  hasErrors,
  isMap,
  own,
  placed,
  positionAt,
  refusal,
  show,
  slugify,
  unique,
  withoutCodeBlocks,
  type Diagnostic,
  type Fields,
  type Result,
} from "@ws/repo";
import { checkFields } from "./check-fields.js";
import { DEFAULT_STEM, keyOf, type Report } from "./fields.js";
import { defaultName, noteId, readPath } from "./identity.js";
import { placeOfKey } from "./locate.js";
import { fieldOfKey, readKeys } from "./read-keys.js";
import { readMarkdown } from "./split.js";
import type { Note, ParseOptions } from "./types.js";

/** Frontmatter below a title or a comment, or with its opening line damaged, would lose its limits unseen. */
function findBuriedFrontmatter(body: string, stem: string): number | undefined {
  const keys = `(?:${escapeRegExp(stem)}-[a-z-]+|name|description):`;
  const pattern = new RegExp(
    `^(?:${keys}.*\\n(?:.+\\n){0,40}?---[ \\t]*$|${escapeRegExp(stem)}-(?:tools|deny-tools|manual|targets|paths):)`,
    "im",
  );
  return pattern.test(body) ? pattern.exec(withoutCodeBlocks(body))?.index : undefined;
}

interface Names {
  source: Pick<Note, "path" | "text">;
  options: ParseOptions;
  diagnostics: Diagnostic[];
  report: Report;
}

function readTarget(name: string, path: string[], { source, options, diagnostics }: Names): string | undefined {
  const id = canonicalTarget(name, options.targets);
  if (!id) diagnostics.push(unknownTarget(name, placeOfKey(source, path), options.targets));
  return id;
}

function readOverrides(blocks: Fields, key: string, names: Names): Record<string, Fields> {
  const overrides: Record<string, Fields> = {};
  const spellings: Record<string, string> = {};
  for (const [name, block] of Object.entries(blocks)) {
    const path = [key, name];
    const id = readTarget(name, path, names);
    if (!id) continue;
    if (own(spellings, id)) {
      names.report(finding("duplicate-target", { name, spelling: spellings[id] }), path);
    } else if (isMap(block)) {
      overrides[id] = block;
    } else {
      names.report(finding("wrong-shape.overrides", { target: id, block: show(block) }), path);
    }
    spellings[id] = name;
  }
  return overrides;
}

/** Reads a note. An override's keys are checked when it is rendered, against that target. */
export function parseNote(text: string, options: ParseOptions = {}): Result<{ note: Note }> {
  if (typeof text !== "string") throw new TypeError(`parseNote needs the note's text; got ${typeof text}.`);
  const { path, stem = DEFAULT_STEM } = options;
  const isTextKey = (key: string): boolean => !["overrides", "native", undefined].includes(fieldOfKey(key, stem)?.name);
  const markdown = readMarkdown(text, { file: path, isTextKey });
  if (!markdown.ok) return markdown;
  const { data, body, diagnostics } = markdown;
  const buried = markdown.yaml === undefined ? findBuriedFrontmatter(body, stem) : undefined;
  if (buried !== undefined) {
    return refusal(finding("invalid-frontmatter.buried", {}, { file: path, ...positionAt(body, buried) }));
  }

  const source = { path, text };
  const report: Report = (found, keys) =>
    void diagnostics.push(placed(found, keys.length > 0 ? placeOfKey(source, keys) : { file: path }));
  const fromPath = readPath(options);
  const kindKey = Object.keys(data).find((key) => fieldOfKey(key, stem)?.name === "kind");
  const declared = kindKey === undefined ? undefined : String(data[kindKey]);
  const kind =
    declared === undefined
      ? (fromPath.kind ?? options.kind ?? (options.vault ? undefined : "skill"))
      : readKind(declared);
  if (!kind) {
    const at = kindKey ? [kindKey] : [];
    const folders = Object.values(KIND_FOLDERS);
    if (declared === undefined) report(finding("unknown-kind.none", { folders, kindKey: keyOf("kind", stem) }), at);
    else report(finding("unknown-kind.note", { declared, hint: didYouMean(declared, KINDS), kinds: KINDS }), at);
    return { ok: false, diagnostics };
  }

  const { values, keys } = readKeys(data, kind, stem, report);
  const names: Names = { source, options, diagnostics, report };
  const readTargets = (field: "targets" | "allow-widening"): string[] | undefined =>
    (values[field] as string[] | undefined) &&
    unique((values[field] as string[]).flatMap((name) => readTarget(name, [keys[field] ?? ""], names) ?? []));
  const { kind: _kind, targets: _targets, overrides: blocks = {}, ...rest } = values;
  const written = rest as NoteFields;
  const targets = readTargets("targets");
  written["allow-widening"] &&= readTargets("allow-widening");
  const overrides = readOverrides(blocks as Fields, keys.overrides ?? "", names);
  if (written.native) written.native = readOverrides(written.native, keys.native ?? "", names);
  const fields = checkFields(kind, { fields: written, stem, targets: options.targets, report });
  if (hasErrors(diagnostics)) return { ok: false, diagnostics };

  const id = noteId(kind, fromPath.steps) || slugify(fields.name ?? "") || kind;
  const name = fields.name ?? defaultName(kind, id);
  return {
    ok: true,
    note: { kind, id, name, path, stem, text, body, frontmatter: data, fields, targets, overrides },
    diagnostics,
  };
}
