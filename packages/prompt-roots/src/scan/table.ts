import { HARNESS_ROOTS, OPT_IN_ROOTS, POINTED_TO_BY_AGENTS_MD } from "./harnesses.js";
import { buildTree, matches, type Accepts, type PatternTree } from "./pattern-tree.js";

/** The reader named for `ws.yaml` and the vault: no harness reads them, but the next publish does. */
export const WS_READER = "ws";

const asTree: Accepts = ({ isTree }) => isTree === true;
const asRoot: Accepts = ({ isTree, isFile }, isLastStep) => isTree === true || (isLastStep && isFile === true);
const asFolder: Accepts = ({ isTree, names }, isLastStep) => isLastStep && (isTree === true || names.size > 0);

function patternsOf(harness: string): string[] {
  const patterns = HARNESS_ROOTS[harness] ?? [];
  // Claude Code has scoped rules of its own, and reads AGENTS.md only as a fallback.
  const followsPointers = harness !== "claude" && matches(buildTree(patterns), "AGENTS.md", asRoot);
  return [...patterns, ...(followsPointers ? [POINTED_TO_BY_AGENTS_MD] : []), ...(OPT_IN_ROOTS[harness] ?? [])];
}

function buildOnUse(patterns: () => string[]): () => PatternTree {
  let tree: PatternTree | undefined;
  return () => (tree ??= buildTree(patterns()));
}

const everyRoot = buildOnUse(() => [...Object.values(HARNESS_ROOTS).flat(), POINTED_TO_BY_AGENTS_MD]);
const READERS = Object.keys(HARNESS_ROOTS).map((harness) => ({ harness, tree: buildOnUse(() => patternsOf(harness)) }));

/** Whether the table makes this path a root. */
export function isTableRoot(path: string): boolean {
  return matches(everyRoot(), path, asRoot);
}

/** Whether everything below this folder is a root. */
export function isRootTree(folder: string): boolean {
  return matches(everyRoot(), folder, asTree);
}

/** Whether a harness looks into this folder by name, as with `.claude`. */
export function isHarnessFolder(folder: string): boolean {
  return matches(everyRoot(), folder, asFolder);
}

/**
 * The harnesses that read a project-relative POSIX path, going by its name alone; opt-in roots included.
 * `listRoots` also knows the files that an import or a config pulls in.
 */
export function readersOf(path: string): string[] {
  return READERS.filter(({ tree }) => matches(tree(), path, asRoot)).map(({ harness }) => harness);
}
