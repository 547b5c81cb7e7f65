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
  const size = limit >= MIB ? `${limit / MIB} MiB` : `${limit / KIB} KiB`;
  return new RenderError("limit-exceeded", `${what} is over the limit of ${size}.`);
}

export function tooDeep(): RenderError {
  return new RenderError("limit-exceeded", `Values are nested deeper than the limit of ${LIMITS.nesting} levels.`);
}

export function checkNesting(value: unknown, depth = 1): void {
  if (typeof value !== "object" || value === null) return;
  if (depth > LIMITS.nesting) throw tooDeep();
  for (const child of Object.values(value)) checkNesting(child, depth + 1);
}
