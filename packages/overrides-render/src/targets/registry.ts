import { diagnostic, type Diagnostic, type Place, type Result } from "../diagnostics.js";
import { didYouMean } from "../text.js";
import { unique } from "../values.js";
import { claude } from "./claude.js";
import { codex } from "./codex.js";
import { copilot } from "./copilot.js";
import { cursor } from "./cursor.js";
import { geminiCli } from "./gemini-cli.js";
import { goose } from "./goose.js";
import { opencode } from "./opencode.js";
import { portable } from "./portable.js";
import type { Target } from "./types.js";

/** The capability matrix: every built-in target. */
export const TARGETS: readonly Target[] = [claude, codex, geminiCli, opencode, copilot, cursor, goose, portable];

function fold(name: string): string {
  return name.toLowerCase().replace(/[\s._-]/g, "");
}

/** The caller's own targets come first, so one of them can replace a built-in one. */
export function allTargets(custom: readonly Target[] = []): readonly Target[] {
  return custom.length === 0
    ? TARGETS
    : [...custom, ...TARGETS.filter(({ id }) => !custom.some((own) => own.id === id))];
}

export function findTarget(name: string, custom?: readonly Target[]): Target | undefined {
  const targets = allTargets(custom);
  return (
    targets.find(({ id }) => id === name) ??
    targets.find(({ id, aliases }) => [id, ...aliases].some((spelling) => fold(spelling) === fold(name)))
  );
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
  const spelling = /"(.*)"/.exec(
    didYouMean(
      name,
      targets.flatMap(({ id, aliases }) => [id, ...aliases]),
    ),
  )?.[1];
  const hint = spelling ? ` Did you mean "${canonicalTarget(spelling, custom)}"?` : "";
  const message = `"${name}" is not a target.${hint} Targets: ${targets.map(({ id }) => id).join(", ")}.`;
  return diagnostic("error", "unknown-target", message, place);
}

/** The targets that `names` stand for. Each unknown name adds an error to `diagnostics`. */
export function findTargets(
  names: readonly string[],
  custom: readonly Target[] | undefined,
  diagnostics: Diagnostic[],
): Target[] {
  return names.flatMap((name) => {
    const target = findTarget(name, custom);
    if (!target) diagnostics.push(unknownTarget(name, {}, custom));
    return target ?? [];
  });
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
