import type { DocumentSpec, NativeRule, PermissionRule, Target } from "@ws/harnesses";
import type { GroupedEntry } from "@ws/outputs";
import { hasErrors, type Fields } from "@ws/repo";
import type { Note } from "../note/types.js";
import type { Draft } from "./draft.js";

export interface RenderedFile {
  /** Relative to the repository's root. */
  path: string;
  text: string;
  /** The keys in the file, without the body. */
  fields: Fields;
}

export interface OutputFile extends RenderedFile {
  /** The file also holds other notes' or people's content; `text` shows this note's share alone. */
  shared?: boolean;
}

export interface RenderedDocument extends RenderedFile {
  body: string;
  /** Files that hold some of its keys, such as Codex's `agents/openai.yaml`. */
  sidecars: RenderedFile[];
  spec: DocumentSpec;
  /** It is a mirrored file's own text, whose keys a strict parser refuses. */
  isLoose?: boolean;
}

/** One command as a harness lists it. */
export interface HookEntry extends GroupedEntry {
  /** In the harness's own name. */
  event: string;
}

/** What a kind makes of a note. */
export interface Rendered {
  document?: RenderedDocument;
  hooks?: HookEntry[];
  server?: Fields;
  rules?: RenderedRule[];
}

/** What one target gets of one note. A note that is refused or withheld gives nothing. */
export interface Rendering extends Draft, Rendered {}

export function isMeantFor(note: Note, target: Target): boolean {
  return note.targets?.includes(target.id) ?? true;
}

export function isDelivered(rendering: Draft): boolean {
  return !rendering.withheld && !hasErrors(rendering.diagnostics);
}

/** A copy of `rendering` with further findings, made by `amend`. */
export function amended<T extends Rendering>(rendering: T, amend: (draft: Draft) => void): T {
  const copy = { ...rendering, diagnostics: [...rendering.diagnostics] };
  amend(copy);
  return copy;
}

/** How one rule holds in one harness. */
export interface RenderedRule {
  rule: PermissionRule;
  native?: NativeRule;
  /** The guard hook checks it. */
  isGuarded: boolean;
}
