// A note as it must be in order to work away from its workspace.
import { posix } from "node:path";
import type { Note } from "@ws/overrides-render";
import { placeInBody } from "@ws/overrides-render/internal";
import {
  childPath,
  finding,
  firstOf,
  isInside,
  isMap,
  mapTexts,
  mapValues,
  splice,
  unique,
  type Diagnostic,
} from "@ws/repo";
import type { LoadedNote } from "@ws/workspace";
import { importable, importedText } from "./imports.js";
import { locate, locateLink, type Usage, type Whereabouts } from "./locate.js";
import { scriptsThroughProject } from "./neighbours.js";
import type { Link } from "./open.js";
import { FILES_FOLDER, folderOfSkill } from "./packable.js";
import { findPaths, quotesAround } from "./paths.js";
import { spellReferences, tokenOf, type Reference } from "./references.js";

export interface PortableNote {
  /** As the workspace has it. */
  loaded: LoadedNote;
  /** With a token for each reference. */
  note: Note;
  references: Reference[];
  diagnostics: Diagnostic[];
}

/** One note's work in progress. */
interface Draft {
  whereabouts: Whereabouts;
  loaded: LoadedNote;
  references: Reference[];
  /** The workspace's files that it runs on, and that stay behind. */
  left: string[];
}

function tokenFor({ references }: Draft, reference: Reference): string {
  return tokenOf(references.push(reference) - 1);
}

function respellPaths(draft: Draft, text: string, usage: Usage, lead = ""): string {
  let [result, done] = ["", 0];
  for (const found of findPaths(text)) {
    if (found.start < done) continue;
    const located = locate(
      draft.whereabouts,
      draft.loaded,
      found,
      usage,
      lead + text.slice(Math.max(0, found.start - 200), found.start),
    );
    if (located === "left") draft.left.push(found.path);
    if (typeof located !== "object") continue;
    const quotes = usage === "shell" ? quotesAround(text, found) : undefined;
    const written = text.slice(found.start, found.end);
    result += text.slice(done, found.start) + tokenFor(draft, { ...located, written, type: "path", quotes });
    done = found.end;
  }
  return result + text.slice(done);
}

/** A server that starts in a folder of the workspace takes along what it names there, and starts in the copy. */
function withOwnFolder(draft: Draft, { fields }: Note): Note["fields"] | undefined {
  const { cwd, command = "", args = [] } = fields;
  if (cwd === undefined || posix.normalize(cwd) === ".") return undefined;
  const words = [command, ...args];
  const files = words.flatMap((word, index) => {
    const found = { start: 0, end: 0, path: posix.join(cwd, word), anchor: "here" } as const;
    const located = locate(
      draft.whereabouts,
      draft.loaded,
      found,
      "argument",
      words
        .slice(0, index)
        .map((one) => `${one} `)
        .join(""),
    );
    return typeof located === "object" ? located.files : [];
  });
  const folder = posix.normalize(cwd).replace(/\/$/, "");
  const all = [
    ...files,
    ...(draft.whereabouts.packable.isIncluded(folder) ? draft.whereabouts.packable.below(folder) : []),
  ];
  if (all.length > 0)
    return {
      ...fields,
      cwd: tokenFor(draft, { written: cwd, path: childPath(FILES_FOLDER, folder), type: "path", files: all }),
    };
  if (!/^[/$~]/.test(cwd)) draft.left.push(cwd);
  return fields;
}

/** The words of a program and its arguments. Each is read together with those before it. */
function respellWords(draft: Draft, words: readonly string[], program?: unknown): string[] {
  const before = typeof program === "string" ? [program] : [];
  return words.map((word, index) =>
    respellPaths(draft, word, "argument", [...before, ...words.slice(0, index), ""].join(" ")),
  );
}

/** The keys that name programs, at any depth: an agent can have hooks and servers of its own. */
function respellSettings<T>(draft: Draft, settings: T, isServer = draft.loaded.note.kind === "mcp"): T {
  if (Array.isArray(settings)) return settings.map((item: unknown) => respellSettings(draft, item, isServer)) as T;
  if (!isMap(settings)) return settings;
  return mapValues(settings, (value, key) => {
    const isLine = typeof value === "string" && (key === "command" || key === "bash");
    if (isLine) return respellPaths(draft, value, isServer ? "argument" : "shell");
    if (key === "args" && Array.isArray(value))
      return respellWords(draft, value.map(String), settings.command ?? draft.loaded.note.fields.command);
    if (key === "command" && Array.isArray(value)) return respellWords(draft, value.map(String));
    if (key === "allowed-tools") return mapTexts(value, (text) => respellPaths(draft, text, "prose"));
    if (key === "env" || key === "environment")
      return mapTexts(value, (text) => respellPaths(draft, text, "argument", "= "));
    return key === "metadata" ? value : respellSettings(draft, value, isServer || /^mcp[-_]?servers$/i.test(key));
  }) as T;
}

/** A link to a file beside a skill holds wherever the skill goes. */
function staysInSkill(note: Note, { type, path, written }: Link): boolean {
  const hasFolder = /\/SKILL\.md$/i.test(note.path ?? "");
  return type === "link" && hasFolder && isInside(path, folderOfSkill(note)) && !written.startsWith("..");
}

function respellBody(draft: Draft, links: readonly Link[]): { body: string; diagnostics: Diagnostic[] } {
  const { whereabouts, loaded } = draft;
  const { note } = loaded;
  const moved = links
    .filter((link) => !staysInSkill(note, link))
    .map((link) => {
      const imported = note.kind === "rule" && link.type === "import" ? importable(whereabouts, link.path) : undefined;
      return { link, imported, located: locateLink(whereabouts, link.path) };
    });
  const linked = moved.reduceRight((text, { link: { offset, written, type }, imported, located }) => {
    const end = offset + written.length;
    if (imported) return splice(text, offset - "@".length, end, `\`${imported.source}\``);
    return located ? splice(text, offset, end, tokenFor(draft, { ...located, written, type })) : text;
  }, note.body);
  const lost = moved.find(({ located }) => !located)?.link;
  return {
    body:
      respellPaths(draft, linked, "prose") +
      importedText(
        whereabouts,
        moved.flatMap(({ imported }) => imported ?? []),
      ),
    diagnostics: lost
      ? [finding("broken-link.in-plugin", { path: lost?.path }, { file: note.path, ...placeInBody(note, lost.offset) })]
      : [],
  };
}

/** Scripts are copied as they are. */
function reviewScripts({ whereabouts, loaded, references }: Draft): Diagnostic[] {
  return unique(references.flatMap(({ files }) => files)).flatMap((script) => {
    const others = unique(scriptsThroughProject(whereabouts.packable, script));
    return others.length > 0
      ? finding("not-packed.script", { source: script.source, paths: firstOf(others) }, { file: loaded.note.path })
      : [];
  });
}

export function makePortable(whereabouts: Whereabouts, loaded: LoadedNote, links: readonly Link[]): PortableNote {
  const draft: Draft = { whereabouts, loaded, references: [], left: [] };
  const { note } = loaded;
  const hasBody = ["skill", "agent", "command", "rule"].includes(note.kind);
  const { body, diagnostics } = hasBody ? respellBody(draft, links) : { body: "", diagnostics: [] };
  const fields = withOwnFolder(draft, note) ?? respellSettings(draft, note.fields);
  const overrides = respellSettings(draft, note.overrides);
  // No harness tells a rule where its plugin is.
  const stay = note.kind === "rule" ? draft.references.splice(0) : [];
  const left = unique([...draft.left, ...stay.map(({ written }) => written)]);
  return {
    loaded,
    note: { ...note, fields, overrides, body: spellReferences(body, stay, ({ written }) => written) },
    references: draft.references,
    diagnostics: [
      ...diagnostics,
      ...reviewScripts(draft),
      ...(left.length > 0
        ? [
            finding(
              "not-packed.named-file",
              { paths: firstOf(left), isRule: note.kind === "rule" },
              { file: note.path },
            ),
          ]
        : []),
    ],
  };
}
