import { findSampleFolder, folderOf, once } from "@ws/repo";
import type { RootFacts } from "../model/harness.js";
import { SHARED_INSTRUCTIONS } from "../model/locations.js";
import { HARNESSES } from "../registry.js";
import { buildTree, matches, type Accepts } from "./pattern-tree.js";

const asTree: Accepts = ({ isTree }) => isTree === true;
const asRoot: Accepts = ({ isTree, isFile }, isLastStep) => isTree === true || (isLastStep && isFile === true);
const asFolder: Accepts = ({ isTree, names }, isLastStep) => isLastStep && (isTree === true || names.size > 0);

/** Scoped rule text that ws publishes and `AGENTS.md` points to, so that whoever reads the one reads the other. */
const POINTED_TO = ".ws/rules/**";

function patternsOf({ patterns, optIn = [], needsNoPointers }: RootFacts): string[] {
  const followsPointers = !needsNoPointers && matches(buildTree(patterns), SHARED_INSTRUCTIONS, asRoot);
  return [...patterns, ...(followsPointers ? [POINTED_TO] : []), ...optIn];
}

const everyRoot = once(() => buildTree([...HARNESSES.flatMap(({ roots }) => roots.patterns), POINTED_TO]));
const READERS = HARNESSES.map(({ id, roots }) => ({ harness: id, tree: once(() => buildTree(patternsOf(roots))) }));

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

/** The fixture, template or vendored tree that an agent file belongs to. A skill called `template` is none. */
export function findSampleAbove(path: string): ReturnType<typeof findSampleFolder> {
  const sample = findSampleFolder(folderOf(path));
  return sample && !isRootTree(sample.folder) ? sample : undefined;
}
