import { TARGETS, type Target } from "@ws/overrides-render";

export function targetOf(id: string): Target {
  const target = TARGETS.find((candidate) => candidate.id === id);
  if (!target) throw new Error(`The matrix has no target "${id}".`);
  return target;
}

/** The first group of every match. */
export function captures(text: string, pattern: RegExp): string[] {
  return [...text.matchAll(pattern)].map(([, found = ""]) => found);
}

/** As in the names of npm packages that hold one platform's program. */
export const PLATFORM = `${process.platform}-${process.arch}`;
