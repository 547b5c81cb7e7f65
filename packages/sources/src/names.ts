// In a project, a plugin's parts lose the plugin's name, and may get a prefix.
import { isUtf8 } from "node:buffer";
import { posix } from "node:path";
import type { Kind } from "@ws/harnesses";
import { placeInVault } from "@ws/harnesses";
import { parseNote, writeNote, type Note, type NoteChange } from "@ws/overrides-render";
import { NOTE_NAME, qualifiedName, respellNotes } from "@ws/overrides-render/internal";
import {
  folderOf,
  isInside,
  mapTexts,
  once,
  remembered,
  RenderError,
  sameData,
  withoutCodeBlocks,
  type Diagnostic,
} from "@ws/repo";
import type { SourceFile } from "@ws/workspace";
import type { Candidate, Home } from "./convert.js";
import { FILES_FOLDER } from "./scripts.js";

/** What a model or a person calls a note. */
const calledOf = ({ kind, id, name }: Pick<Note, "kind" | "id" | "name">): string =>
  kind === "command" ? id.replaceAll("/", ":") : name;

const isCalled = ({ kind }: Note): boolean => kind === "skill" || kind === "agent" || kind === "command";

interface Renamed {
  candidate: Candidate;
  next: Pick<Note, "kind" | "id" | "name">;
}

function prefixed(all: readonly Candidate[], candidate: Candidate, prefix: string | undefined): Renamed {
  const { note, plugin } = candidate;
  if (prefix === undefined || note.kind === "mcp") return { candidate, next: note };
  // Two plugins of one source need more than one prefix.
  const isShared = all.some(
    (other) => other.plugin !== plugin && other.note.kind === note.kind && other.note.name === note.name,
  );
  const start = `${prefix.replace(/-+$/, "")}-${isShared ? `${plugin}-` : ""}`;
  return { candidate, next: { kind: note.kind, id: start + note.id, name: start + note.name } };
}

/** Gives what respells the names in a text of `plugin`. */
function openSpelling(all: readonly Renamed[], plugin: string | undefined): (text: string, self: string) => string {
  const called = all.filter(({ candidate }) => isCalled(candidate.note));
  const inFull = new Map(
    called.map(({ candidate, next }) => [`${candidate.plugin}:${calledOf(candidate.note)}`, calledOf(next)]),
  );
  const own = called.filter(({ candidate, next }) => candidate.plugin === plugin && next !== candidate.note);
  const of = (isAgent: boolean): Map<string, string> =>
    new Map(
      own
        .filter(({ next }) => (next.kind === "agent") === isAgent)
        .map(({ candidate, next }) => [calledOf(candidate.note), calledOf(next)]),
    );
  const table = { typed: of(false), skill: of(false), agent: of(true) };
  const inLink = (_found: string, name: string): string => `../${table.skill.get(name) ?? name}/`;
  return (text, self) => {
    const plain = own.length > 0 ? respellNotes(table, self, text, false).replace(/\.\.\/([\w-]+)\//g, inLink) : text;
    const prose = once(() => withoutCodeBlocks(plain));
    return plain.replace(/(?<![\w:-])[\w-]+(?::[\w-]+)+/g, (name, offset: number) =>
      inFull.has(name) && prose()[offset] !== " " ? (inFull.get(name) ?? name) : name,
    );
  };
}

/** The keys by which a skill runs as an agent, or an agent loads skills. */
function renamedInKeys(all: readonly Renamed[], { note, plugin }: Candidate): NoteChange[] {
  const lookUp = (kind: Kind, name: string): string =>
    all.find(({ candidate: one }) => one.plugin === plugin && one.note.kind === kind && one.note.name === name)?.next
      .name ?? name;
  const blocks = Object.entries({ overrides: note.overrides, native: note.fields.native ?? {} });
  return blocks.flatMap(([block, byTarget]) =>
    Object.entries(byTarget).flatMap(([target, keys]) =>
      ["agent", "skills"].flatMap((key) => {
        const value = mapTexts(keys[key], (text) =>
          text.replace(new RegExp(NOTE_NAME, "g"), (name) => lookUp(key === "agent" ? key : "skill", name)),
        );
        return sameData(value, keys[key]) ? [] : { path: [`${note.stem}-${block}`, target, key], value };
      }),
    ),
  );
}

/** The notes under their names in the project, with each reference among them following. */
export function withProjectNames(
  candidates: readonly Candidate[],
  home: Home,
  prefix: string | undefined,
): Candidate[] {
  const all = candidates.map((one) => prefixed(candidates, one, prefix));
  const spellingOf = remembered((plugin) => openSpelling(all, plugin || undefined));
  // All notes of a plugin that run share its files.
  const respelt = new Map<SourceFile, SourceFile>();
  return all.map(({ candidate, next }): Candidate => {
    const { note, plugin = "" } = candidate;
    const path = placeInVault(next);
    const renames =
      next === note
        ? []
        : [
            ...(note.frontmatter.name === undefined ? [] : [{ path: ["name"], value: next.name }]),
            ...renamedInKeys(all, candidate),
          ];
    const text = spellingOf(plugin)(writeNote(note, renames), note.name);
    const parsed =
      text === note.text && next === note ? undefined : parseNote(text, { ...home, path: `${home.folder}/${path}` });
    const files = Array.from(candidate.files, ([name, file]): [string, SourceFile] => {
      if (name.endsWith(".md") && !respelt.has(file) && isUtf8(file.bytes))
        respelt.set(file, { ...file, bytes: Buffer.from(spellingOf(plugin)(file.bytes.toString(), note.name)) });
      return [
        isInside(name, FILES_FOLDER)
          ? name
          : posix.join(folderOf(path), posix.relative(folderOf(candidate.path), name)),
        respelt.get(file) ?? file,
      ];
    });
    if (parsed && !parsed.ok) throw new RenderError(parsed.diagnostics[0] as Diagnostic);
    return { ...candidate, note: parsed?.note ?? note, path, files: new Map(files), listedAs: qualifiedName(note) };
  });
}
