import { finding } from "./diagnostics.js";
import { RenderError } from "./errors.js";

const KIB = 1024;
const MIB = KIB * KIB;

export const LIMITS = {
  noteBytes: 4 * MIB,
  frontmatterBytes: 256 * KIB,
  configBytes: 256 * KIB,
  nesting: 64,
  aliases: 100,
  notes: 50_000,
  fileBytes: 64 * MIB,
} as const;

export function tooLarge(what: string, limit: number): RenderError {
  return new RenderError(finding("limit-exceeded.size", { what, bytes: limit }));
}

export function tooDeep(): RenderError {
  return new RenderError(finding("limit-exceeded.nesting", { nesting: LIMITS.nesting }));
}

export function checkNesting(value: unknown, depth = 1): void {
  if (typeof value !== "object" || value === null) return;
  if (depth > LIMITS.nesting) throw tooDeep();
  for (const child of Object.values(value)) checkNesting(child, depth + 1);
}
