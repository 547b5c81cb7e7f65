// A bundle becomes notes by way of the importer, in a scratch workspace.
import { isUtf8 } from "node:buffer";
import { PACKED_NOTES, placeInVault } from "@ws/harnesses";
import { planImport } from "@ws/migrate";
import { plannedFiles } from "@ws/migrate/internal";
import { parseNote, TARGETS, writeNote, type Diagnostic, type Note } from "@ws/overrides-render";
import {
  childPath,
  escapeRegExp,
  inScratchFolder,
  isMap,
  mapTexts,
  mapValues,
  openDisk,
  placed,
  restate,
  type Result,
} from "@ws/repo";
import { loadWorkspace, vaultSource, type Config, type Files, type SourceFile } from "@ws/workspace";
import { respellCommands, withQuoted } from "./commands.js";
import { companionsOf } from "./companions.js";
import type { Bundle } from "./discover.js";
import { withPackedRoot } from "./packed.js";
import { filesFolderOf, markOwnScripts, namedFiles, usesRoot, withRoot } from "./scripts.js";

/** One note as it is to lie in the source's folder. */
export interface Candidate {
  note: Note;
  /** From the source's folder. */
  path: string;
  plugin: string | undefined;
  /** Its kind's folder and its name, before any prefix. */
  listedAs?: string;
  /** Where it is in the source. */
  origin: string;
  /** What lies beside a skill, and the scripts that it names, from the source's folder. */
  files: Files;
}

/** The workspace that the notes are for. */
export interface Home extends Pick<Config, "vault" | "stem"> {
  /** The source's folder, from the workspace's root. */
  folder: string;
}

/** Hooks get the project's folder from a variable. Servers and prompts count from the project's top. */
function rewriteSettings(files: Files, bundle: Bundle, root: string, text: string): string {
  const marked = (line: string): string => (bundle.plugin === undefined ? markOwnScripts(files, line) : line);
  const rewrite = (value: unknown, key: string): unknown =>
    mapTexts(value, (line) => withRoot(marked(line), key === "hooks" ? `\${CLAUDE_PROJECT_DIR}/${root}` : `./${root}`));
  const data: unknown = JSON.parse(text);
  return isMap(data)
    ? JSON.stringify(mapValues(data, (value, key) => (key === "permissions" ? value : rewrite(value, key))))
    : text;
}

function rewritten(files: Files, bundle: Bundle, home: Home, path: string, file: SourceFile): SourceFile {
  const root = `${home.folder}/${filesFolderOf(bundle)}`;
  const isSettings = /^(?:\.[\w-]+\/(?:hooks\/)?)?[^/]+\.json$/.test(path);
  if (!isUtf8(file.bytes) || !(isSettings || /\.(?:mdc?|toml)$/.test(path))) return file;
  const text = file.bytes.toString();
  if (bundle.isPacked)
    return { ...file, bytes: Buffer.from(withPackedRoot(text, path, home.folder, filesFolderOf(bundle))) };
  if (/^vault\/(?:hooks|mcp)\//.test(path)) {
    const place = path.startsWith("vault/mcp") ? `./${root}` : `\${CLAUDE_PROJECT_DIR}/${root}`;
    return { ...file, bytes: Buffer.from(withRoot(markOwnScripts(files, text), place)) };
  }
  try {
    return isSettings || usesRoot(text)
      ? { ...file, bytes: Buffer.from(isSettings ? rewriteSettings(files, bundle, root, text) : withRoot(text, root)) }
      : file;
  } catch {
    // The importer says what is wrong with it.
    return file;
  }
}

interface Loaded {
  path: string;
  text: string;
  origin: string;
  assets: [name: string, file: SourceFile][];
}

const asFile = ({ bytes, mode = 0 }: { bytes: Buffer; mode?: number }): SourceFile => ({
  bytes,
  executable: (mode & 0o100) !== 0,
});

function readNotes(root: string, stem: string, theirStem: string): { notes: Loaded[]; diagnostics: Diagnostic[] } {
  const own = vaultSource.list({ disk: openDisk(root), options: { vault: "vault", stem: theirStem } });
  const restem = (head: string): string => head.replace(new RegExp(`^${escapeRegExp(theirStem)}-`, "gim"), `${stem}-`);
  const listed = own.notes.map(({ note, assets }): Loaded => ({
    path: note.path ?? "",
    text: note.text.replace(/^\ufeff?---[^]*?\n---/, restem),
    origin: note.path ?? "",
    assets: assets.map((asset) => [asset.name, asFile(asset)]),
  }));
  const plan = planImport(loadWorkspace(root), { adopts: false });
  const planned = plannedFiles(plan);
  const imported = plan.notes.map(({ path, from: [origin = ""] }): Loaded => {
    const folder = path.endsWith("/SKILL.md") ? path.slice(0, -"SKILL.md".length) : undefined;
    const beside = planned.filter((file) => folder !== undefined && file.path.startsWith(folder) && file.path !== path);
    return {
      path,
      origin,
      text: String(planned.find((file) => file.path === path)?.bytes),
      assets: beside.map((file) => [file.path.slice(folder?.length), asFile(file)]),
    };
  });
  return { notes: [...listed, ...imported], diagnostics: [...own.diagnostics, ...plan.diagnostics] };
}

/** The note with each of its hooks' commands leading to the source's files, wherever the project lies. */
function withScriptsInPlace(files: Files, bundle: Bundle, root: string, note: Note): string {
  const full = `\${CLAUDE_PROJECT_DIR}/${root}`;
  // In a skill or an agent, the root has been spelt for a prompt so far, and a repository's own scripts not at all.
  const placed = (text: string): string =>
    note.kind === "hook"
      ? text
      : withRoot(bundle.plugin === undefined ? markOwnScripts(files, text) : text.replaceAll(root, () => full), full);
  return writeNote(
    note,
    respellCommands(note, (text, isShellLine) => (isShellLine ? withQuoted(placed(text), full) : placed(text))),
  );
}

function toCandidate(
  files: Files,
  bundle: Bundle,
  home: Home,
  { path: scratchPath, text: imported, origin, assets }: Loaded,
): Candidate[] {
  const root = `${home.folder}/${filesFolderOf(bundle)}`;
  const parse = (text: string): Result<{ note: Note }> =>
    parseNote(text, { vault: "vault", stem: home.stem, path: scratchPath });
  const read = parse(imported);
  const text = read.ok ? withScriptsInPlace(files, bundle, root, read.note) : imported;
  const first = text === imported ? read : parse(text);
  if (!first.ok) return [];
  const path = placeInVault(first.note);

  const mentions = [
    text,
    ...assets.flatMap(([name, { bytes }]) => (name.endsWith(".md") ? bytes.toString() : [])),
  ].join("\n");
  const { names, changes, remark } = companionsOf(files, bundle, home.folder, first.note, mentions);
  const scripts = names.map((name): [string, SourceFile] => [
    `${filesFolderOf(bundle)}/${name}`,
    files.get(childPath(bundle.folder, name)) as SourceFile,
  ]);
  const unlinked =
    first.note.fields["links-from"] === undefined ? [] : [{ path: [`${home.stem}-links-from`], value: undefined }];
  const parsed = parseNote(writeNote(first.note, [...unlinked, ...changes]) + remark, {
    vault: home.vault,
    stem: home.stem,
    path: `${home.folder}/${path}`,
  });
  const beside = assets.map(([name, file]): [string, SourceFile] => [path.replace(/[^/]*$/, () => name), file]);
  return parsed.ok
    ? [
        {
          note: parsed.note,
          path,
          plugin: bundle.plugin,
          origin: bundle.project.get(origin)?.from ?? origin,
          files: new Map([...beside, ...scripts]),
        },
      ]
    : [];
}

/** An empty file for each script that the settings name, since the importer calls a hook after its script. */
function namedScripts(
  files: Files,
  bundle: Bundle,
  home: Home,
  laidOut: readonly [string, SourceFile][],
): [string, SourceFile][] {
  const root = `${home.folder}/${filesFolderOf(bundle)}`;
  const settings = laidOut.flatMap(([path, { bytes }]) => (path.endsWith(".json") ? bytes.toString() : [])).join();
  return namedFiles(files, bundle, settings, root, false).map((name) => [
    `${root}/${name}`,
    { bytes: Buffer.alloc(0), executable: false },
  ]);
}

export function convert(
  files: Files,
  bundle: Bundle,
  home: Home,
  theirStem: string,
): { candidates: Candidate[]; diagnostics: Diagnostic[] } {
  const config = {
    bytes: Buffer.from(`targets: [${TARGETS.map(({ id }) => id).join(", ")}]\nstem: ${home.stem}\n`),
    executable: false,
  };
  const laidOut = Array.from(bundle.project, ([path, file]): [string, SourceFile] => [
    path,
    rewritten(files, bundle, home, path, file),
  ]);
  const { notes, diagnostics } = inScratchFolder(
    [...laidOut, ...namedScripts(files, bundle, home, laidOut), ["ws.yaml", config]],
    (scratch) => readNotes(scratch, home.stem, bundle.isPacked ? PACKED_NOTES.stem : theirStem),
  );
  const inSource = (found: Diagnostic): Diagnostic[] => {
    const { severity, file = "", line, column, target } = found;
    const told = restate(found, { inSource: { file: bundle.project.get(file)?.from ?? file, line, column } });
    return severity === "info" ? [] : [{ ...placed(told, { target }), severity: "warning" }];
  };
  return {
    candidates: notes.flatMap((loaded) => toCandidate(files, bundle, home, loaded)),
    diagnostics: diagnostics.flatMap(inSource),
  };
}
