import { posix } from "node:path";
import { filesNamedBy, namesOtherFiles } from "@ws/harnesses";
import { decodeLeniently, isMap, parseJsonc, type Fields } from "@ws/repo";
import { NOTHING_NAMED, scriptsOfConfig, type Named } from "../commands/scripts.js";
import { loadToml, loadYaml } from "../lazy.js";

const MAX_NESTING = 64;
const MAX_YAML_LENGTH = 128 * 1024;
const MAX_CONFIG_BYTES = 1024 * 1024;

/** The files that a config names: instructions, plugin parts, and the scripts that its hooks and servers run. */
export function configReferences(path: string, bytes: Buffer): Named {
  if (!namesOtherFiles(path) || bytes.length > MAX_CONFIG_BYTES) return NOTHING_NAMED;
  const config = parseConfig(path, decodeLeniently(bytes));
  if (!config) return NOTHING_NAMED;
  const folder = posix.dirname(path);
  const project = projectFolderOf(path);
  try {
    const plugin = /(?:^|\/)hooks\/hooks\.json$/.test(path) ? [posix.dirname(folder)] : [];
    const { references, unfollowed } = scriptsOfConfig(config, [project, ...plugin]);
    return { references: [...filesNamedBy(path, config, folder, project), ...references], unfollowed };
  } catch (error) {
    // Nested too deeply to follow. The config is a root itself, so whoever made it so is reported.
    if (error instanceof RangeError) return NOTHING_NAMED;
    throw error;
  }
}

/** The folder above a config's harness folder. */
function projectFolderOf(path: string): string {
  const folders = path.split("/").slice(0, -1);
  const index = folders.findLastIndex((name) => name.startsWith("."));
  return (index < 0 ? folders : folders.slice(0, index)).join("/") || ".";
}

/** A config that cannot be parsed names nothing: its harness cannot load it either. */
export function parseConfig(path: string, text: string): Fields | undefined {
  // Loading a parser costs more than the rest of a small review.
  if (/\.toml$/i.test(path) && !/_file|command|args|helper|\\[uUx]/.test(text)) return undefined;
  if (/\.yaml$/i.test(path) && !/sub_recipes|cmd:|command *:/.test(text)) return undefined;
  if (/\.ya?ml$/i.test(path) && isNestedTooDeeply(text)) return undefined;
  const parse = parserFor(path);
  try {
    const config: unknown = parse(text);
    return isMap(config) ? config : undefined;
  } catch {
    return undefined;
  }
}

/** The YAML parser runs out of memory, which cannot be caught, before it runs out of stack. */
function isNestedTooDeeply(text: string): boolean {
  let depth = 0;
  for (const [bracket] of text.matchAll(/[[\]{}]/g)) {
    depth = Math.max(0, depth + ("[{".includes(bracket) ? 1 : -1));
    if (depth > MAX_NESTING) return true;
  }
  return text.length > MAX_YAML_LENGTH || /(?:[-?:] +){64}/.test(text);
}

function parserFor(path: string): (text: string) => unknown {
  if (/\.toml$/i.test(path)) return loadToml().parse;
  if (!/\.ya?ml$/i.test(path)) return parseJsonc;
  const { parse } = loadYaml();
  return (text) => parse(text, { logLevel: "error" }) as unknown;
}
