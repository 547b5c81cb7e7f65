// Rules, for a harness whose plugins have no scoped rule files.
import type { PackedDocument, Packing } from "@ws/harnesses";
import { textFile, type FileOutput } from "@ws/outputs";
import type { Note } from "@ws/overrides-render";
import { emitMarkdown, type HookEntry } from "@ws/overrides-render/internal";
import { CONFIG_FILE, finding, formatJson, importsIn, saysAll, show, type Diagnostic } from "@ws/repo";
import type { Documents } from "./documents.js";
import type { Names } from "./names.js";
import { originOf, type Build, type Rendered } from "./outputs.js";

export const RULES_FOLDER = "rules";

export interface Rules extends Documents {
  hooks: HookEntry[];
  /** The notes that stay out after all. */
  leftOut: Rendered[];
}

interface RuleText {
  note: Note;
  text: string;
}

/** The globs that it is for, with this harness's overrides. Undefined if the harness would not load it by itself. */
function scopeOf({ target }: Build, { alone: { note, document } }: Rendered): string[] | undefined {
  if (!document) return note.fields.paths ?? [];
  const { always = {}, skipsFilesWith = {} } = target.kinds.rule ?? {};
  const { fields, spec } = document;
  if (Object.entries(skipsFilesWith).some(([key, value]) => fields[key] === value)) return undefined;
  const globs = [fields[spec.fields?.paths ?? "paths"] ?? []].flat().map(String);
  if (globs.length > 0 && globs.join() !== "**") return globs;
  return globs.length > 0 || saysAll(fields, always) ? [] : undefined;
}

function withScope(text: string, globs: readonly string[]): string {
  if (globs.length === 0) return text;
  const files = `files matching ${globs.map((glob) => `\`${glob}\``).join(", ")}`;
  return `The following applies only when you work on ${files}.\n\n${text}\n\nThat is the end of what applies to ${files}.`;
}

/** Cuts at the end of a rule where it can, else at the end of a line, else anywhere. */
function intoPieces(texts: readonly string[], maxBytes: number): string[] {
  const fits = (text: string): boolean => Buffer.byteLength(text) <= maxBytes;
  const anywhere = new RegExp(`[^]{1,${Math.floor(maxBytes / 4)}}`, "gu");
  const byLine = (text: string): string[] =>
    text.split(/(?<=\n)/).flatMap((line) => (fits(line) ? line : (line.match(anywhere) ?? [])));
  const pieces: string[] = [];
  for (const part of texts.map((text) => `${text}\n\n`).flatMap((text) => (fits(text) ? text : byLine(text)))) {
    const last = pieces.at(-1);
    if (last !== undefined && fits(last + part)) pieces[pieces.length - 1] = last + part;
    else pieces.push(part);
  }
  return pieces.map((piece) => piece.trimEnd());
}

function asHooks(
  { target, roots }: Build,
  { events, maxBytes }: Extract<Packing["rules"], { via: "hook" }>,
  rules: readonly RuleText[],
): { files: FileOutput[]; hooks: HookEntry[] } {
  const from = { note: rules[0]?.note.path ?? CONFIG_FILE, targets: [target.id] };
  const pieces = intoPieces(
    rules.map(({ text }) => text),
    maxBytes,
  );
  const answers = events.flatMap((event) =>
    pieces.map((additionalContext, index) => ({
      event,
      additionalContext,
      path: `${RULES_FOLDER}/${event}-${index + 1}.json`,
    })),
  );
  return {
    files: answers.map(({ event, additionalContext, path }) =>
      textFile(path, formatJson({ hookSpecificOutput: { hookEventName: event, additionalContext } }), from),
    ),
    hooks: answers.map(({ event, path }) => ({
      event,
      group: {},
      entry: { ...target.kinds.hook?.defaults, command: `cat "${roots.hook}/${path}"` },
    })),
  };
}

function reviewText({ target }: Build, { note, text }: RuleText, globs: readonly string[]): Diagnostic[] {
  const [mention] = target.kinds.rule?.replacesFailedImports ? importsIn(text) : [];
  const place = { file: note.path, target: target.id };
  return [
    ...(globs.length > 0 ? [finding("dropped-field.plugin-paths", { harness: target.label }, place)] : []),
    ...(mention
      ? [finding("dropped-field.plugin-import", { harness: target.label, mention: show(`@${mention}`) }, place)]
      : []),
  ];
}

export function packRules(
  build: Build,
  names: Names,
  rendered: readonly Rendered[],
  relocate: (path: string) => string,
): Rules {
  const { target, packing } = build;
  const scoped = rendered.map((one) => ({ one, globs: scopeOf(build, one) }));
  const leftOut = scoped.flatMap(({ one, globs }) => (globs ? [] : one));
  const texts = scoped.flatMap(
    ({
      one: {
        portable: { note },
      },
      globs,
    }) => (globs ? { note, globs, text: withScope(names.inBody(note, note.body).trim(), globs) } : []),
  );
  const diagnostics = [
    ...leftOut.map(({ portable }) =>
      finding("not-packed.scoped-rule", {}, { file: portable.note.path, target: target.id }),
    ),
    ...texts.flatMap((rule) => reviewText(build, rule, rule.globs)),
  ];
  const { rules, paths } = packing;
  if (rules.via === "hook") return { ...asHooks(build, rules, texts), documents: [], leftOut, diagnostics };

  const written = texts.map(({ note, text }) => {
    // A harness gives the path of a rule to its model or to a glob, so it is kept plain.
    const path = relocate((paths.rule ?? "").replace("{name}", note.id.replace(/[^\p{L}\p{N}_.-]/gu, "-")));
    const fields = rules.via === "always" ? rules.keys?.(note.fields.description ?? note.name) : undefined;
    const document: PackedDocument = { kind: "rule", path, fields: fields ?? {}, body: `${text}\n` };
    return {
      document,
      file: textFile(path, fields ? emitMarkdown(fields, document.body) : document.body, originOf(note, target)),
    };
  });
  return {
    documents: written.map(({ document }) => document),
    files: written.map(({ file }) => file),
    hooks: [],
    leftOut,
    diagnostics,
  };
}
