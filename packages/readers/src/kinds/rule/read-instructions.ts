import { posix } from "node:path";
import { SHARED_INSTRUCTIONS, foldersDownTo, isTableRoot, type Target } from "@ws/harnesses";
import { TARGETS } from "@ws/harnesses/targets";
import { hashPart, unfencedText, type Part } from "@ws/outputs";
import {
  FENCE_MARKER,
  LIMITS,
  attempt,
  childPath,
  decode,
  finding,
  groupBy,
  importsIn,
  nameOf,
  readText,
  trimLines,
  unique,
  unlessFaulty,
  withoutCodeBlocks,
} from "@ws/repo";
import { newItem, notImported, type Item, type Scan } from "../../items/item.js";
import { inFolder, instructionsId } from "./names.js";
import { readInPlace } from "./read-in-place.js";

function idFor(name: string): string {
  return name === SHARED_INSTRUCTIONS ? "instructions" : instructionsId(name);
}

/** The files that the text of `path` pulls in with `@`. */
function importedFiles({ disk }: Scan, path: string, text: string): string[] {
  const paths = importsIn(text).map((relative) => posix.join(posix.dirname(path), relative));
  return paths.filter((file) => !file.startsWith("..") && disk.exists(file));
}

/** Why this text cannot move into a rule, if it cannot. */
export function objectionToText(scan: Scan, path: string, text: string): string | undefined {
  if (FENCE_MARKER.test(text)) return "another generator keeps fenced regions in it.";
  const imported = importedFiles(scan, path, text).find(isTableRoot);
  return imported && `it imports ${imported}, which a harness reads by itself, and would then get twice.`;
}

/** Without its lines that import AGENTS.md: ws writes its own, and in a rule these would make that file import itself. */
function withoutSharedImport(path: string, shared: string, text: string): string {
  const prose = withoutCodeBlocks(text).split("\n");
  const isImport = (line = ""): boolean =>
    /^@\S+\s*$/.test(line) && posix.join(posix.dirname(path), line.trim().slice(1)) === shared;
  return text
    .split("\n")
    .filter((_, index) => !isImport(prose[index]))
    .join("\n");
}

function readInstructionFile(
  scan: Scan,
  target: Target,
  folder: string,
  name: string,
  sharedStays: boolean,
): Item | undefined {
  const path = childPath(folder, name);
  const { disk, records, diagnostics } = scan;
  const bytes = disk.read(path, LIMITS.noteBytes)?.bytes;
  if (!bytes) return undefined;
  const text = unfencedText(decode(bytes).text);
  const part: Part = { type: "text", at: [], value: text };
  const body = trimLines(withoutSharedImport(path, childPath(folder, SHARED_INSTRUCTIONS), text));
  const skip = (reason: string): undefined => void diagnostics.push(notImported(path, reason, target));
  const adopted = records.parts.findLast(({ type, file }) => type === "text" && file === path);
  if (body === "" || adopted?.hash === hashPart(part)) return undefined;
  if (adopted && disk.exists(adopted.note))
    return skip(`it has changed since it was imported. Delete ${adopted.note}, and import again.`);
  const objection = objectionToText(scan, path, sharedStays ? text : body);
  if (objection) return skip(objection);
  return newItem({ target, kind: "rule", id: idFor(name), path, body: `${body}\n`, files: [{ path, bytes }], part });
}

function readFolder(outer: Scan, sources: readonly Target[], folder: string): Item[] {
  // Every file is looked at, since the others decide whom one is for. Only the wanted ones are spoken of.
  const scan: Scan = { ...outer, diagnostics: [] };
  const here = (name: string): string => childPath(folder, name);
  const readersOf = (path: string, targets: readonly Target[]): Target[] =>
    targets.filter(
      ({ kinds: { rule } }) =>
        rule?.reads.map(here).includes(path) || (path === here(SHARED_INSTRUCTIONS) && rule?.importLine),
    );
  const names = unique([SHARED_INSTRUCTIONS, ...sources.flatMap(({ kinds }) => kinds.rule?.reads ?? [])]).filter(
    (name) => !scan.records.links.has(here(name)),
  );
  const byRealPath = groupBy(
    names,
    (name) => attempt(scan.diagnostics, here(name), () => scan.disk.resolve(here(name))) ?? "",
  );
  const items = [...byRealPath].flatMap(([real, [name]]) => {
    const [target] = [...readersOf(here(name), scan.enabled), ...readersOf(here(name), sources)];
    const sharedStays =
      scan.diagnostics.some(({ file }) => file === here(SHARED_INSTRUCTIONS)) || !scan.wants(here(SHARED_INSTRUCTIONS));
    return (
      (real &&
        target &&
        attempt(scan.diagnostics, here(name), () => readInstructionFile(scan, target, folder, name, sharedStays))) ||
      []
    );
  });
  const texts = [...groupBy(items, ({ body }) => body).values()];
  for (const same of texts) {
    const readers = unique(same.flatMap(({ path }) => readersOf(path, scan.enabled).map(({ id }) => id)));
    const isForAll = texts.length === 1 || same.some(({ path }) => path === here(SHARED_INSTRUCTIONS));
    for (const item of same) {
      item.id = texts.length === 1 ? idFor(SHARED_INSTRUCTIONS) : same[0].id;
      if (!isForAll) item.pinned = { targets: readers, reason: "only they read this text before" };
    }
  }
  const wanted = items.filter(({ path }) => scan.wants(path));
  outer.diagnostics.push(...scan.diagnostics.filter(({ file = "" }) => scan.wants(file)));
  if (texts.length > 1 && wanted.length === items.length) {
    outer.diagnostics.push(finding("import-conflict.instructions", { paths: texts.map(([{ path }]) => path) }));
  }
  return withoutImportedRules(outer, folder, wanted).map((item) => inFolder(item, folder));
}

/** The hand-written text of AGENTS.md, CLAUDE.md and their like, as rules. A folder's files with the same text give one. */
export function readInstructions(scan: Scan, sources: readonly Target[]): Item[] {
  return scan.folders.flatMap((folder) =>
    scan.moves ? readFolder(scan, sources, folder) : readInPlace(scan, sources, folder),
  );
}

/** A publish moves a rule's text, which would leave another file's `@` import of it pointing at nothing. */
export function withoutImportedRules(scan: Scan, folder: string, items: readonly Item[]): Item[] {
  const files = unique(
    TARGETS.flatMap(({ kinds: { rule } }) => [...(rule?.reads ?? []), ...(rule?.personalFiles ?? [])]),
  ).flatMap((name) => foldersDownTo(folder).map((above) => childPath(above, name)));
  // A file that cannot be read is reported when its turn comes to be imported.
  const importers = new Map(
    files.flatMap((file) =>
      importedFiles(scan, file, unlessFaulty(() => readText(scan.disk, file)) ?? "").map((path) => [path, file]),
    ),
  );
  return items.filter(({ path, target }) => {
    const importer = nameOf(path) === SHARED_INSTRUCTIONS ? undefined : importers.get(path);
    if (importer)
      scan.diagnostics.push(notImported(path, `${importer} imports it, and a publish would move it.`, target));
    return !importer;
  });
}
