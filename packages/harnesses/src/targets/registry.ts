import { finding, nearest, unique, type Diagnostic, type Place, type Result } from "@ws/repo";
import { defineTarget } from "../model/define.js";
import type { Target } from "../model/target.js";
import { HARNESSES, findByName } from "../registry.js";
import { SCHEMAS } from "./schemas.js";

/** The capability matrix: every built-in target. */
export const TARGETS: readonly Target[] = HARNESSES.flatMap(({ id, target }) =>
  target
    ? defineTarget({ id, ...target, kinds: target.kinds(SCHEMAS), userOnlyKinds: target.userOnlyKinds?.(SCHEMAS) })
    : [],
);

/** The caller's own targets come first, so one of them can replace a built-in one. */
export function allTargets(custom: readonly Target[] = []): readonly Target[] {
  return custom.length === 0
    ? TARGETS
    : [...custom, ...TARGETS.filter(({ id }) => !custom.some((own) => own.id === id))];
}

export function findTarget(name: string, custom?: readonly Target[]): Target | undefined {
  return findByName(allTargets(custom), name);
}

/** The id for any usual spelling of a target (`Claude Code`, `gemini`), or undefined. */
export function canonicalTarget(name: string, custom?: readonly Target[]): string | undefined {
  return findTarget(name, custom)?.id;
}

/** The ids for several names, in order and without repeats. Unknown names are left out. With no names: every id. */
export function canonicalTargets(names?: Iterable<string>, custom?: readonly Target[]): string[] {
  if (names === undefined) return allTargets(custom).map(({ id }) => id);
  return unique([...names].flatMap((name) => canonicalTarget(name, custom) ?? []));
}

export function unknownTarget(name: string, place?: Place, custom?: readonly Target[]): Diagnostic {
  const targets = allTargets(custom);
  const spelling = nearest(
    name,
    targets.flatMap(({ id, aliases }) => [id, ...aliases]),
  );
  return finding(
    "unknown-target.name",
    { name, targets: targets.map(({ id }) => id), meant: spelling && canonicalTarget(spelling, custom) },
    place,
  );
}

/** The targets that `names` stand for, and an error for each unknown name. */
export function findTargets(
  names: readonly string[],
  custom?: readonly Target[],
): { targets: Target[]; diagnostics: Diagnostic[] } {
  return {
    targets: unique(names.flatMap((name) => findTarget(name, custom) ?? [])),
    diagnostics: names.filter((name) => !findTarget(name, custom)).map((name) => unknownTarget(name, {}, custom)),
  };
}

/** A target given by name or as an object, with the caller's own targets, which such an object joins. */
export function resolveTarget(
  given: Target | string,
  custom: readonly Target[] | undefined,
): Result<{ target: Target; targets: readonly Target[] | undefined }> {
  const targets = typeof given === "string" ? custom : [given, ...(custom ?? [])];
  const target = typeof given === "string" ? findTarget(given, targets) : given;
  if (!target) return { ok: false, diagnostics: [unknownTarget(String(given), {}, targets)] };
  return { ok: true, target, targets, diagnostics: [] };
}

/** False for a target that is only a folder which harnesses share. */
export function isProgram({ id }: Target): boolean {
  return HARNESSES.find((harness) => harness.id === id)?.roots.patterns.length !== 0;
}
