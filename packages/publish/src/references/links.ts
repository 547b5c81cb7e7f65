import { SHARED_SKILLS } from "@ws/harnesses";
import type { FileOutput } from "@ws/outputs";
import type { Note } from "@ws/overrides-render";
import { fillPath, folderOfRule, isDelivered, placeInBody } from "@ws/overrides-render/internal";
import { findMentions, pathFrom, respellMentions, spellMention, type Mention } from "@ws/readers";
import {
  childPath,
  finding,
  folderOf,
  foldersAbove,
  isInside,
  once,
  unique,
  type Diagnostic,
  type Tree,
} from "@ws/repo";
import { SKILL_FILE, type RouteContext } from "@ws/workspace";
import type { RenderedNote } from "../route/routing.js";

// A relative link or import leads to the same file from every output.

/** Where the files are that notes can refer to. */
export interface Referents {
  /** What every clone has, without ws's outputs. */
  tree: () => Tree;
  /** For a path that a note or a file beside it may be published to: that note or file. */
  sourceOf: (path: string) => string | undefined;
}

/** Without a name, it is the file's folder. */
function besideFile(path: string, name: string): string {
  return name === "" ? folderOf(path) : childPath(folderOf(path), name);
}

function sourcesOf({ note, assets, renderings, served }: RenderedNote): [output: string, source: string][] {
  const source = note.path ?? "";
  const paths = [...renderings, ...served].flatMap(({ document }) => document?.path ?? []);
  const outputs = unique([source, ...paths, ...(note.kind === "skill" ? [fillPath(SHARED_SKILLS, note.id)] : [])]);
  const beside = ["", ...unique(assets.flatMap(({ name }) => [...foldersAbove(name), name]))];
  return outputs.flatMap((path): [string, string][] => [
    [path, source],
    ...(SKILL_FILE.test(path) ? beside : []).map((name): [string, string] => [
      besideFile(path, name),
      SKILL_FILE.test(source) ? besideFile(source, name) : source,
    ]),
  ]);
}

export function openReferents({ team }: RouteContext, notes: readonly RenderedNote[]): Referents {
  const sources = once(() => new Map(notes.flatMap(sourcesOf)));
  return { tree: team, sourceOf: (path) => sources().get(path) };
}

function existing({ tree, sourceOf }: Referents, path: string): string | undefined {
  if (path.startsWith("..")) return undefined;
  return sourceOf(path) ?? (path === "." || tree().kindOf(path) ? path : undefined);
}

/** The file that a note means by a mention. */
export function referentOf(referents: Referents, note: Note, mention: Mention): string | undefined {
  const { "links-from": declared } = note.fields;
  const usual = [folderOf(note.path ?? ""), ...(note.kind === "rule" ? [folderOfRule(note)] : [])];
  return (declared === undefined ? usual : [declared])
    .map((folder) => existing(referents, pathFrom(folder, mention)))
    .find(Boolean);
}

/** Outside a rule, an `@path` counts from the project's top, wherever the file lies. */
export function movesWithBody({ kind }: Note, { type }: Mention): boolean {
  return type === "link" || kind === "rule";
}

/** `body` as it must read in a file in `folder`. */
export function rebase(referents: Referents, note: Note, body: string, folder: string): string {
  return respellMentions(body, (mention) => {
    const referent = movesWithBody(note, mention) ? referentOf(referents, note, mention) : undefined;
    if (referent === undefined) return undefined;
    const asWritten = pathFrom(folder, mention);
    // A rule's files come and go with its routing, so only a skill's or an agent's neighbours can be counted on.
    const isNeighbour = note.kind !== "rule" && referents.sourceOf(asWritten) === referent;
    return asWritten === referent || isNeighbour ? undefined : spellMention(folder, referent, mention);
  });
}

/** Names the first link of a note that leads nowhere, neither from the note nor from the project's top. */
export function findBrokenInSource(referents: Referents, { note, renderings }: RenderedNote): Diagnostic[] {
  const folders = [".", ...renderings.flatMap(({ document }) => (document ? folderOf(document.path) : []))];
  const isBroken = (mention: Mention): boolean =>
    mention.type === "link" &&
    /[./]/.test(mention.written) &&
    !referentOf(referents, note, mention) &&
    !folders.some((folder) => existing(referents, pathFrom(folder, mention)));
  const broken = renderings.some(isDelivered) ? findMentions(note.body).find(isBroken) : undefined;
  if (!broken) return [];
  return [finding("broken-link.in-note", {}, { ...placeInBody(note, broken.offset), severity: "info" })];
}

/** Names a link to another note's file that does not lie beside this one after all. */
export function findBrokenInOutputs(
  referents: Referents,
  { note }: RenderedNote,
  files: readonly FileOutput[],
  willExist: (path: string) => boolean,
): Diagnostic[] {
  const toNotes = findMentions(note.body).filter((mention) => {
    const referent = movesWithBody(note, mention) && referentOf(referents, note, mention);
    return (
      referent &&
      referents.sourceOf(referent) &&
      !(SKILL_FILE.test(note.path ?? "") && isInside(referent, folderOf(note.path ?? "")))
    );
  });
  return files
    .filter(({ mode }) => mode === undefined && toNotes.length > 0)
    .flatMap(({ path, bytes, targets: [target] }) => {
      const written = findMentions(bytes.toString()).map((mention) => mention.written);
      const broken = toNotes.find(
        (mention) => written.includes(mention.written) && !willExist(pathFrom(folderOf(path), mention)),
      );
      return broken ? finding("broken-link.in-output", { path }, { ...placeInBody(note, broken.offset), target }) : [];
    });
}
