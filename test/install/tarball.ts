import { readdirSync } from "node:fs";
import { join } from "node:path";
import { inject } from "vitest";

export function tarballOf(name: string): string {
  const { tarballs } = inject("packed");
  const file = readdirSync(tarballs).find((candidate) => candidate.startsWith(`ws-${name}-`));
  if (!file) throw new Error(`No tarball was packed for ${name}.`);
  return join(tarballs, file);
}
