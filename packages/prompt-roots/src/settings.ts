import { CONFIG_FILE } from "@ws/repo";
import { loadPicomatch } from "./lazy.js";

/** The `roots` section of `ws.yaml`. */
export interface RootSettings {
  /** Globs of further roots, relative to the project. A folder stands for everything in it. */
  include: readonly string[];
  /** Globs of paths that are not roots. Wins over `include`. */
  exclude: readonly string[];
  /** `ignore` leaves the text outside fences to its users, in files that have fences. */
  unfenced: "report" | "ignore";
}

export function completeSettings(settings: Partial<RootSettings> = {}): RootSettings {
  const tidy = (globs: readonly string[] = []): string[] =>
    [...new Set(globs.map((glob) => glob.replace(/^\.?\//, "").replace(/\/$/, "")))].filter(Boolean).sort();
  return { include: tidy(settings.include), exclude: tidy(settings.exclude), unfenced: settings.unfenced ?? "report" };
}

export function sameSettings(a: RootSettings, b: RootSettings): boolean {
  return JSON.stringify(completeSettings(a)) === JSON.stringify(completeSettings(b));
}

export function exclusionTest({ exclude }: RootSettings): (path: string) => boolean {
  if (exclude.length === 0) return () => false;
  const globs = exclude.flatMap((glob) => [glob, `${glob}/**`]);
  // Without `nonegate`, "!keep.md" would exclude everything else.
  const matches = loadPicomatch()(globs, { dot: true, nonegate: true });
  return (path) => path !== CONFIG_FILE && matches(path);
}
