import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";

/** The folders in `packages/` that are released. The others are private, and only bundled. */
export function publishedPackages(checkout: string): string[] {
  return readdirSync(join(checkout, "packages")).filter(
    (name) => !JSON.parse(readFileSync(join(checkout, "packages", name, "package.json"), "utf8")).private,
  );
}
