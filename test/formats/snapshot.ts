import { createHash } from "node:crypto";
import { readFileSync, readdirSync } from "node:fs";
import { join, relative } from "node:path";
import { writeFiles } from "../../test-support/scratch.js";

export const FIXTURES = join(import.meta.dirname, "../fixtures/formats");
/** Those with a source and a personal workspace. */
export const FURTHER_FIXTURES = join(import.meta.dirname, "../fixtures/source-and-personal");

/**
 * A folder that holds `workspace/`, `template/` and `home/`, as one JSON file, so that no harness reads its files and
 * git ignores none. Only the folder's own path, and the name of the seal that derives from it, are placeholders.
 */
export interface Snapshot {
  /** The local day on which it was made, which a snooze depends on. */
  day: string;
  files: Record<string, string | { base64: string }>;
}

const sealName = (key: string): string => createHash("sha256").update(key).digest("hex").slice(0, 32);
const sealsOf = (folder: string): [string, string][] => [
  ["<SEAL>", sealName(join(folder, "workspace"))],
  ["<PERSONAL_SEAL>", sealName(`user\0${join(folder, "home/.config/ws")}`)],
];

export function freeze(folder: string): Snapshot {
  const paths = readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => relative(folder, join(entry.parentPath, entry.name)))
    .filter((path) => !/^workspace\/\.git\/|^home\/\.cache\//.test(path));
  const files = paths.sort().map((path) => {
    const bytes = readFileSync(join(folder, path));
    const isText = Buffer.from(bytes.toString()).equals(bytes);
    const content = isText ? bytes.toString().replaceAll(folder, "<FOLDER>") : { base64: bytes.toString("base64") };
    return [sealsOf(folder).reduce((all, [word, name]) => all.replace(name, word), path), content];
  });
  return { day: new Date().toLocaleDateString("sv"), files: Object.fromEntries(files) };
}

export function thaw({ files }: Snapshot, folder: string): void {
  for (const [path, content] of Object.entries(files)) {
    const bytes =
      typeof content === "string" ? content.replaceAll("<FOLDER>", folder) : Buffer.from(content.base64, "base64");
    writeFiles(folder, {
      [sealsOf(folder).reduce((all, [word, name]) => all.replace(word, name), path)]: bytes,
    });
  }
}
