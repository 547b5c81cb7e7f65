import { isAmong, once } from "@ws/repo";
import picomatch from "picomatch";

export function isGlob(text: string): boolean {
  return /[*?[{]/.test(text);
}

/** A test for the paths that one of `globs` names. A folder stands for all that is in it, and a name for itself. */
export function globTest(globs: readonly string[]): (path: string) => boolean {
  const names = new Set(globs);
  const patterns = globs.filter(isGlob).flatMap((glob) => [glob, `${glob}/**`]);
  const matches = once(() => picomatch(patterns, { dot: true, nonegate: true }));
  return (path) => isAmong(names, path) || (patterns.length > 0 && matches()(path));
}
