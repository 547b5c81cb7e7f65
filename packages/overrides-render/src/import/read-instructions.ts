import { posix } from "node:path";
import { diagnostic } from "../diagnostics.js";
import { attempt } from "../errors.js";
import { LIMITS } from "../limits.js";
import { FENCE_MARKER, unfencedText } from "../shared/markdown-editor.js";
import { SHARED_INSTRUCTIONS } from "../targets/locations.js";
import type { Target } from "../targets/types.js";
import { importsIn, slugify, trimLines } from "../text.js";
import { groupBy, unique } from "../values.js";
import { decode } from "../workspace/disk.js";
import { newItem, notImported, type Item, type Scan } from "./item.js";

/** `claude.md` or `agents.md` in the vault would be an instruction file itself, where names ignore case. */
function idFor(path: string): string {
  if (path === SHARED_INSTRUCTIONS) return "instructions";
  return `${slugify(path.replace(/^\.github\/|(?:-instructions)?\.md$/g, "").replace(/^\.(\w+)\/\1$/i, "dot-$1"))}-instructions`;
}

function readInstructionFile(scan: Scan, target: Target, path: string, all: readonly string[]): Item | undefined {
  const { disk, records, diagnostics } = scan;
  const bytes = disk.read(path, LIMITS.noteBytes)?.bytes;
  if (!bytes || records.parts.some(({ type, file }) => type === "text" && file === path)) return undefined;
  const text = unfencedText(decode(bytes).text);
  const from = (relative: string): string => posix.join(posix.dirname(path), relative);
  // ws writes its own import lines; kept in a rule, these would make a file import itself.
  const isLinkLine = (line: string): boolean =>
    /^@\S+\s*$/.test(line) && [SHARED_INSTRUCTIONS, ...all].includes(from(line.trim().slice(1)));
  const body = trimLines(
    text
      .split("\n")
      .filter((line) => !isLinkLine(line))
      .join("\n"),
  );
  const skip = (reason: string): undefined => void diagnostics.push(notImported(path, reason, target));
  if (body === "") return undefined;
  if (FENCE_MARKER.test(body)) return skip("another generator keeps fenced regions in it.");
  const imported = importsIn(body).find((relative) => disk.exists(from(relative)));
  if (imported) return skip(`it imports ${imported}, which would not work from a rule in every harness.`);
  return newItem({
    target,
    kind: "rule",
    id: idFor(path),
    path,
    body: `${body}\n`,
    files: [{ path, bytes }],
    part: { type: "text", at: [], value: text },
  });
}

/** The hand-written text of AGENTS.md, CLAUDE.md and their like, as rules. Files with the same text give one rule. */
export function readInstructions(scan: Scan, sources: readonly Target[]): Item[] {
  const readersOf = (path: string, targets: readonly Target[]): Target[] =>
    targets.filter(({ kinds }) => kinds.rule?.reads.includes(path));
  const paths = unique([SHARED_INSTRUCTIONS, ...sources.flatMap(({ kinds }) => kinds.rule?.reads ?? [])]);
  const byRealPath = groupBy(paths, (path) => attempt(scan.diagnostics, path, () => scan.disk.resolve(path)) ?? "");
  const items = [...byRealPath].flatMap(([real, [path]]) => {
    const [target] = [...readersOf(path, sources), ...readersOf(path, scan.enabled)];
    return (
      (real && target && attempt(scan.diagnostics, path, () => readInstructionFile(scan, target, path, paths))) || []
    );
  });
  const texts = [...groupBy(items, ({ body }) => body).values()];
  for (const same of texts) {
    const readers = unique(same.flatMap(({ path }) => readersOf(path, scan.enabled).map(({ id }) => id)));
    const isForAll = texts.length === 1 || same.some(({ path }) => path === SHARED_INSTRUCTIONS);
    for (const item of same) {
      item.id =
        texts.length === 1 && !scan.records.parts.some(({ type }) => type === "region")
          ? idFor(SHARED_INSTRUCTIONS)
          : same[0].id;
      if (!isForAll) item.pinned = { targets: readers, reason: "only they read this text before" };
    }
  }
  if (texts.length > 1) {
    const message = `These instruction files differ, so each is a rule of its own: ${texts.map(([{ path }]) => path).join(", ")}. Join the notes where they overlap.`;
    scan.diagnostics.push(diagnostic("warning", "import-conflict", message));
  }
  return items;
}
