import { diagnostic, type Diagnostic } from "../diagnostics.js";
import { RenderError, errorCode } from "../errors.js";
import { checkNesting } from "../limits.js";
import { compareText, isMap, pick, stableJson, type Fields } from "../values.js";
import type { Config } from "./config.js";
import { readText, type Disk } from "./disk.js";
import { hashData } from "./hash.js";

export const MANIFEST_FILE = ".ws/published.json";
/** The manifests of publishes that began and did not finish. */
export const PENDING_FILE = ".ws/pending.json";
const FORMAT_VERSION = 1;
/** Raise this when the same note starts to give other output, so that an older ws does not write it back. */
const RENDERER_VERSION = 1;

export interface FileRecord {
  hash: string;
  note: string;
  targets: string[];
}

/** `region`: a fence. `text`: imported text outside fences. `key`: a map's value. `item`, `hook`: in a list. */
export const PART_TYPES = ["region", "text", "key", "item", "hook"] as const;
export type PartType = (typeof PART_TYPES)[number];

/** A region or entry that ws owns in a file that it shares with people. */
export interface PartRecord extends FileRecord {
  file: string;
  type: PartType;
  at: string[];
  /** The hash of a hook's command, by which the entry is known again after a hand edit. */
  command?: string;
  /** The hash of the comments inside it that import has copied to the note. */
  comments?: string;
  /** Imported, and not published since. */
  adopted?: boolean;
}

/** What ws changed around its parts, so that removing the last one restores the original bytes. */
export interface Scaffold {
  created?: boolean;
  /** The text of a file that held only white space. */
  blank?: string;
  noFinalNewline?: boolean;
  /** By JSON path: null for a map or list that ws added, or the white space inside one that was empty. */
  containers?: Record<string, string | null>;
}

export interface Manifest {
  /** The hash of each vault file, and of the settings that shape outputs, at the last full publish. */
  sources: Record<string, string>;
  files: Record<string, FileRecord>;
  parts: Record<string, PartRecord>;
  shared: Record<string, Scaffold>;
}

export function emptyManifest(): Manifest {
  return { sources: {}, files: {}, parts: {}, shared: {} };
}

export function hashSettings({ targets, vault, stem, extraKeys, status }: Config): string {
  return hashData({ targets, vault, stem, extraKeys, hook: status.hook });
}

export function formatManifest(manifest: Manifest): string {
  const sections = (["sources", "files", "parts", "shared"] as const).map((name) => {
    const entries = Object.entries(manifest[name]).sort(([a], [b]) => compareText(a, b));
    const format = name === "files" || name === "sources" ? JSON.stringify : stableJson;
    const lines = entries.map(([key, value]) => `    ${JSON.stringify(key)}: ${format(value)}`);
    return lines.length === 0 ? `  "${name}": {}` : `  "${name}": {\n${lines.join(",\n")}\n  }`;
  });
  return `{\n  "version": ${FORMAT_VERSION},\n  "renderer": ${RENDERER_VERSION},\n${sections.join(",\n")}\n}\n`;
}

const isText = (value: unknown): value is string => typeof value === "string";
const isTextList = (value: unknown): boolean => Array.isArray(value) && value.every(isText);
const isRecord = (value: unknown): value is Fields =>
  isMap(value) && isText(value.hash) && isText(value.note) && isTextList(value.targets);
const isPart = (value: unknown): boolean =>
  isRecord(value) && isText(value.file) && isTextList(value.at) && PART_TYPES.includes(value.type as PartType);
const isSpace = (value: unknown): boolean =>
  value === undefined || value === null || (isText(value) && value.trim() === "");
const isScaffold = (value: unknown): boolean =>
  isMap(value) && isSpace(value.blank) && Object.values(value.containers ?? {}).every(isSpace);

function toManifest(data: unknown): Manifest {
  if (!isMap(data) || typeof data.version !== "number") throw new SyntaxError("it has no version");
  if (data.version > FORMAT_VERSION || Number(data.renderer) > RENDERER_VERSION) {
    throw new RenderError("newer-version", "A newer version of ws published this workspace. Upgrade ws.", {
      file: MANIFEST_FILE,
    });
  }
  const section = (name: string, isValid: (value: unknown) => boolean): unknown => {
    const entries = isMap(data[name]) ? data[name] : {};
    return Object.values(entries).every(isValid) ? entries : pick(entries, (_key, value) => isValid(value));
  };
  return {
    sources: section("sources", isText),
    files: section("files", isRecord),
    parts: section("parts", isPart),
    shared: section("shared", isScaffold),
  } as Manifest;
}

/** Both sides of a file with git's conflict markers. Each says truly what some publish wrote. */
function conflictSides(text: string): string[] {
  const conflict = /^<{7}.*\r?\n([^]*?)(?:^\|{7}.*\r?\n[^]*?)?^={7}\r?\n([^]*?)^>{7}.*\r?\n?/gm;
  const mendCommas = (side: string): string =>
    side.replace(/,(\s*\n\s*\})/g, "$1").replace(/([}"])(\r?\n\s*")/g, "$1,$2");
  const hasConflicts = text.includes("<<<<<<<") && /^<{7}/m.test(text);
  return hasConflicts ? ["$1", "$2"].map((side) => mendCommas(text.replace(conflict, side))) : [text];
}

export interface History {
  /** Every manifest whose records count as ws's own writes, oldest first. */
  manifests: Manifest[];
  /** The manifest file's text. */
  text: string | undefined;
  damaged: boolean;
  interrupted: boolean;
  diagnostics: Diagnostic[];
}

/** Reads what ws has written so far. Throws `newer-version`. */
export function readHistory(disk: Disk): History {
  const history: History = { manifests: [], text: undefined, damaged: false, interrupted: false, diagnostics: [] };
  function read(file: string, toList: (text: string) => unknown[]): void {
    try {
      const text = readText(disk, file);
      for (const data of text === undefined ? [] : toList(text)) {
        checkNesting(data);
        history.manifests.push(toManifest(data));
      }
    } catch (error) {
      if (!(error instanceof SyntaxError) && errorCode(error) !== "invalid-encoding") throw error;
      history.damaged ||= file === MANIFEST_FILE;
      const message = "This file is damaged. A publish rebuilds it from the outputs that match their notes.";
      history.diagnostics.push(diagnostic("warning", "manifest-damaged", message, { file }));
    }
  }
  read(MANIFEST_FILE, (text) => {
    history.text = text;
    const sides = conflictSides(text);
    const message = "This file has merge conflicts. A publish resolves them.";
    if (sides.length > 1)
      history.diagnostics.push(diagnostic("warning", "manifest-damaged", message, { file: MANIFEST_FILE }));
    return sides.map((side): unknown => JSON.parse(side));
  });
  read(PENDING_FILE, (text) => {
    history.interrupted = true;
    return [JSON.parse(text)].flat();
  });
  return history;
}
