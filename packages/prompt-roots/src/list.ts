import { readersOf, userRoots } from "@ws/harnesses";
import { CONFIG_FILE, compareText, hideSecretsInLine, isInside } from "@ws/repo";
import { stateOfReview, type Review } from "./review.js";
import type { Scan } from "./scan/types.js";

/** The reader named for `ws.yaml` and the vault: no harness reads them, but the next publish does. */
const WS_READER = "ws";

/** A file that agents obey. */
export interface Root {
  path: string;
  /** Harness ids; `ws` for `ws.yaml` and notes. Empty for a file that only `roots.include` names. */
  readers: string[];
  /** The roots that import or name it. */
  via: string[];
  changed: boolean;
  /** Its command lines that may run a file of the project which ws cannot name, with any secrets masked. */
  unfollowed?: string[];
}

/** In a person's own workspace: the harnesses that read a path. */
export function userReadersOf({ where }: Scan, path: string): string[] {
  const places = where.isUser ? userRoots().filter((root) => isInside(path, root.path)) : [];
  return places.flatMap(({ readers }) => (readers.length > 0 ? readers : WS_READER));
}

/** Every root that a review saw, sorted, with who reads it. */
export function listRoots(review: Review): Root[] {
  const { scan } = stateOfReview(review);
  const { roots } = scan;
  const changed = new Set(review.findings.map(({ path }) => path));
  const ownReaders = (path: string): string[] => [
    ...(scan.where.isUser ? userReadersOf(scan, path) : readersOf(path)),
    ...[roots.get(path)?.knownTo ?? []].flat(),
    ...(roots.get(path)?.isNote || path === CONFIG_FILE ? [WS_READER] : []),
  ];
  return [...roots]
    .sort(([a], [b]) => compareText(a, b))
    .map(([path, { via = [], unfollowed }]) => {
      const chain = new Set([path]);
      for (const link of chain) for (const source of roots.get(link)?.via ?? []) chain.add(source);
      return {
        path,
        readers: [...new Set([...chain].flatMap(ownReaders))],
        via: [...via].sort(),
        changed: changed.has(path),
        ...(unfollowed && { unfollowed: unfollowed.map(hideSecretsInLine) }),
      };
    });
}
