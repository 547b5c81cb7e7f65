const PATHS_NAMED = 5;
const PATH_LENGTH = 100;

/** Each path is cut on its own, so that one long name cannot push the others out of a banner. */
export function firstFew(paths: readonly string[]): string {
  const named = paths
    .slice(0, PATHS_NAMED)
    .map((path) => (path.length > PATH_LENGTH ? `…${path.slice(-PATH_LENGTH)}` : path));
  return named.join(", ") + (paths.length > named.length ? ` and ${paths.length - named.length} more` : "");
}
