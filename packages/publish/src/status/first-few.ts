import { firstOf } from "@ws/repo";

const PATHS_NAMED = 5;
const PATH_LENGTH = 100;

/** Each path is cut on its own, so that one long name cannot push the others out of a banner. */
export function firstFew(paths: readonly string[]): string {
  const shortened = (path: string): string => (path.length > PATH_LENGTH ? `…${path.slice(-PATH_LENGTH)}` : path);
  return firstOf(paths.map(shortened), PATHS_NAMED);
}
