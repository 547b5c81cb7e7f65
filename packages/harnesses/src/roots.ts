import type { Fields } from "@ws/repo";
import type { Housekeeping, RootFacts } from "./model/harness.js";
import type { Reference } from "./model/references.js";
import { HARNESSES } from "./registry.js";

// What the harnesses' facts, taken together, say about a path.

const COMMON_RUNNING =
  /(?:settings(?:\.local)?|hooks(?:\.v1)?|mcp(?:_config)?|plugin|\.agents\/ws\/hooks\/[^/]+)\.jsonc?/;
const COMMON_SECRET =
  /[^/]*(?:settings|mcp)[^/]*\.jsonc?|(?:hooks(?:\.v1)?|config|plugin|marketplace|\.agents\/ws\/hooks\/[^/]+)\.jsonc?|config\.toml|\.env(?:\.[^/]*)?/;

/** One test for many patterns, compiled on first use. */
function endsInAny(patterns: () => readonly RegExp[], flags = "is"): (path: string) => boolean {
  let joined: RegExp | undefined;
  return (path) => {
    joined ??= new RegExp(
      `(?:^|/)(?:${patterns()
        .map(({ source }) => source)
        .join("|")})$`,
      flags,
    );
    return joined.test(path);
  };
}

function gather<T>(pick: (facts: RootFacts) => readonly T[] | undefined): T[] {
  return HARNESSES.flatMap(({ roots }) => pick(roots) ?? []);
}

function withTests<T extends { file: RegExp }>(
  items: readonly T[],
  flags?: string,
): (T & { fits: (path: string) => boolean })[] {
  return items.map((item) => ({ ...item, fits: endsInAny(() => [item.file], flags) }));
}

const NAMING = withTests(gather(({ naming }) => naming));
const HOUSEKEPT = withTests(
  gather(({ housekeeping }) => housekeeping),
  "s",
);

export const HARNESS_COPY_FOLDERS: readonly string[] = gather(({ copyFolders }) => copyFolders);

export const importsFiles = endsInAny(() => gather(({ importing }) => importing));
export const attachesFiles = endsInAny(() => gather(({ attaching }) => attaching));
export const linksFiles = endsInAny(() => gather(({ linking }) => linking));
export const mayHoldSecrets = endsInAny(() => [COMMON_SECRET, ...gather(({ secret }) => secret)]);

/** Whether this is a settings file that holds command lines, or names files in some other way. */
export const namesOtherFiles = endsInAny(() => [
  COMMON_RUNNING,
  ...gather(({ running }) => running),
  ...NAMING.map(({ file }) => file),
]);

export function filesNamedBy(path: string, config: Fields, folder: string, project: string): Reference[] {
  return NAMING.filter(({ fits }) => fits(path)).flatMap(({ read }) => read(config, folder, project));
}

export function housekeepingOf(path: string): Housekeeping | undefined {
  return HOUSEKEPT.find(({ fits }) => fits(path));
}
