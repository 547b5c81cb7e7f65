import { HARNESS_ROOTS, OPT_IN_ROOTS, POINTED_TO_BY_AGENTS_MD } from "./harnesses.js";

/** The reader named for `ws.yaml` and the vault: no harness reads them, but the next publish does. */
export const WS_READER = "ws";

// The table's syntax is small enough to translate here, which spares every start-up the loading of a glob library.
function toSource(pattern: string): string {
  const body = pattern
    .replace(/^\//, "")
    .replaceAll(".", "\\.")
    .replace(/\/\*\*$|[*{,}]/g, (token) => ({ "*": "[^/]*", "{": "(?:", ",": "|", "}": ")" })[token] ?? "(?=/|$)");
  return `${pattern.startsWith("/") ? "^" : "(?:^|/)"}${body}${pattern.endsWith("/**") ? "" : "$"}`;
}

function compile(patterns: readonly string[]): RegExp {
  const sources = [...new Set(patterns)].map(toSource);
  const anywhere = "(?:^|/)";
  const nested = sources.filter((source) => source.startsWith(anywhere)).map((source) => source.slice(anywhere.length));
  const top = sources.filter((source) => !source.startsWith(anywhere));
  return new RegExp([...top, ...(nested.length > 0 ? [`${anywhere}(?:${nested.join("|")})`] : [])].join("|"), "i");
}

function patternsOf(harness: string): string[] {
  const patterns = HARNESS_ROOTS[harness] ?? [];
  // Claude Code has scoped rules of its own, and reads AGENTS.md only as a fallback.
  const followsPointers = harness !== "claude" && compile(patterns).test("AGENTS.md");
  return [...patterns, ...(followsPointers ? [POINTED_TO_BY_AGENTS_MD] : []), ...(OPT_IN_ROOTS[harness] ?? [])];
}

const ALL_PATTERNS = [...Object.values(HARNESS_ROOTS).flat(), POINTED_TO_BY_AGENTS_MD];
const ANY_ROOT = compile(ALL_PATTERNS);
const ANY_TREE = compile(ALL_PATTERNS.filter((pattern) => pattern.endsWith("/**")));
const HARNESS_FOLDER = compile(
  ALL_PATTERNS.flatMap((pattern) => {
    const folders = pattern.replace(/^\//, "").split("/").slice(0, -1);
    return folders.map((_, index) => folders.slice(0, index + 1).join("/"));
  }),
);
const READERS = Object.keys(HARNESS_ROOTS).map((harness) => ({ harness, pattern: compileOnUse(harness) }));

function compileOnUse(harness: string): () => RegExp {
  let pattern: RegExp | undefined;
  return () => (pattern ??= compile(patternsOf(harness)));
}

/** Whether the table makes this path a root. */
export function isTableRoot(path: string): boolean {
  return ANY_ROOT.test(path);
}

/** Whether everything below this folder is a root. */
export function isRootTree(folder: string): boolean {
  return ANY_TREE.test(folder);
}

/** Whether a harness looks into this folder by name, as with `.claude`. */
export function isHarnessFolder(folder: string): boolean {
  return HARNESS_FOLDER.test(folder);
}

/**
 * The harnesses that read a project-relative POSIX path, going by its name alone; opt-in roots included.
 * `listRoots` also knows the files that an import or a config pulls in.
 */
export function readersOf(path: string): string[] {
  return READERS.filter(({ pattern }) => pattern().test(path)).map(({ harness }) => harness);
}
