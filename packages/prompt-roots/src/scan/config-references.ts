import { posix } from "node:path";
import { decodeLeniently, isRecord } from "../data.js";
import { loadToml, loadYaml } from "../lazy.js";
import { resolveFrom, scriptsIn, type Reference } from "./references.js";

type Config = Record<string, unknown>;

/** Keys whose value is a command line, at any depth of any config. */
const COMMAND_KEY =
  /^(?:command|commandWindows|cmd|args|bash|powershell|exec|windows|linux|osx|(?:discovery|call|server)Command|\w+Helper|\w+_helper|awsAuthRefresh|awsCredentialExport)$/;
const RUNS_COMMANDS =
  /(?:^|\/)(?:\.mcp\.json|opencode\.jsonc?|\.codex\/config\.toml|\.github\/hooks\/[^/]+\.json|(?:settings(?:\.local)?|hooks(?:\.v1)?|mcp(?:_config)?|plugin)\.jsonc?|recipes\/[^/]+\.yaml)$/i;
/** A first sieve, which keeps the many agents and commands in TOML or YAML from the patterns here. */
const MAY_BE_CONFIG = /(?:\.jsonc?|config\.toml|\.yml|recipes\/[^/]+\.yaml)$/i;
const PLUGIN_PARTS = ["skills", "commands", "agents", "hooks", "output-styles", "workflows", ".mcp.json", ".lsp.json"];
const PLUGIN_KEYS = [
  "skills",
  "commands",
  "agents",
  "hooks",
  "mcpServers",
  "lspServers",
  "outputStyles",
  "workflows",
  "apps",
];
const MAX_NESTING = 64;
const MAX_YAML_LENGTH = 128 * 1024;
const MAX_CONFIG_BYTES = 1024 * 1024;

/** By config file: what it names. `folder` holds the file; `project` is the folder that the harness starts in. */
const NAMED_FILES: [RegExp, (config: Config, folder: string, project: string) => Reference[]][] = [
  [
    /(?:^|\/)\.codex\/config\.toml$/i,
    (config, folder) => [
      ...named("file", folder, config.model_instructions_file),
      ...named(
        "file",
        folder,
        valuesOf(config.agents).map((agent) => at(agent, "config_file")),
      ),
      ...fileNames(config.project_doc_fallback_filenames),
    ],
  ],
  [
    /(?:^|\/)\.(?:gemini|qwen)\/settings\.json$/i,
    (config, _, project) => [
      ...fileNames([at(config.context, "fileName"), config.contextFileName]),
      ...named("tree", project, config.policyPaths),
    ],
  ],
  [
    /(?:^|\/)opencode\.jsonc?$/i,
    (config, folder, project) => [
      ...named("glob", project, config.instructions),
      ...named("tree", project, at(config.skills, "paths")),
      ...named(
        "file",
        folder,
        stringsIn(config.plugin).map((plugin) => plugin.replace(/^file:\/\//, "")),
      ),
      ...Array.from(JSON.stringify(config).matchAll(/\{file:([^{}"]+)\}/g), ([, path = ""]): Reference => {
        const reference = { path: resolveFrom(folder, path), kind: "file" } as const;
        return /\.md$/i.test(path) ? reference : { ...reference, secret: true };
      }),
    ],
  ],
  [
    /(?:^|\/)\.vscode\/settings\.json$/i,
    (config, _, project) =>
      Object.entries(config).flatMap(([key, value]) => {
        if (!/^chat\..*Locations$/.test(key)) return [];
        const folders = isRecord(value) ? Object.keys(value).filter((folder) => value[folder]) : value;
        return named("glob", project, folders);
      }),
  ],
  [
    /(?:^|\/)\.(?:claude|codex|cursor)-plugin\/plugin\.json$/i,
    (config, _, plugin) => named("tree", plugin, [PLUGIN_PARTS, PLUGIN_KEYS.map((key) => config[key])]),
  ],
  [
    /(?:^|\/)(?:\.claude-plugin|\.agents\/plugins)\/marketplace\.json$/i,
    (config, _, project) =>
      valuesOf(config.plugins).flatMap((plugin) =>
        stringsIn([at(plugin, "source"), at(at(plugin, "source"), "path")]).flatMap((source) =>
          named("tree", resolveFrom(project, source), [PLUGIN_PARTS, PLUGIN_KEYS.map((key) => at(plugin, key))]),
        ),
      ),
  ],
  [/(?:^|\/)\.aider\.conf\.yml$/i, (config, folder) => named("tree", folder, config.read)],
  [
    /(?:^|\/)recipes\/[^/]+\.(?:yaml|json)$/i,
    (config, folder) => {
      const paths = stringsIn(valuesOf(config.sub_recipes).map((recipe) => at(recipe, "path")));
      return named(
        "file",
        folder,
        paths.map((path) => path.replace(/\{\{ *recipe_dir *\}\}/, ".")),
      );
    },
  ],
];

/** The files that a config names: instructions, plugin parts, and the scripts that its hooks and servers run. */
export function configReferences(path: string, bytes: Buffer): Reference[] {
  if (!MAY_BE_CONFIG.test(path) || bytes.length > MAX_CONFIG_BYTES) return [];
  const readers = NAMED_FILES.filter(([pattern]) => pattern.test(path));
  if (readers.length === 0 && !RUNS_COMMANDS.test(path)) return [];
  const config = parseConfig(path, decodeLeniently(bytes));
  if (!config) return [];
  const folder = posix.dirname(path);
  const project = projectFolderOf(path);
  try {
    const plugin = /(?:^|\/)hooks\/hooks\.json$/.test(path) ? [posix.dirname(folder)] : [];
    return [
      ...readers.flatMap(([, read]) => read(config, folder, project)),
      ...commandsIn(config).flatMap((command) => [project, ...plugin].flatMap((base) => scriptsIn(command, base))),
    ];
  } catch (error) {
    // Nested too deeply to follow. The config is a root itself, so whoever made it so is reported.
    if (error instanceof RangeError) return [];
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
function parseConfig(path: string, text: string): Config | undefined {
  // Loading a parser costs more than the rest of a small review.
  if (/\.toml$/i.test(path) && !/_file|command|args|helper|\\[uUx]/.test(text)) return undefined;
  if (/\.yaml$/i.test(path) && !/sub_recipes|cmd:|command:/.test(text)) return undefined;
  if (/\.ya?ml$/i.test(path) && isNestedTooDeeply(text)) return undefined;
  const parse = /\.toml$/i.test(path) ? loadToml().parse : /\.ya?ml$/i.test(path) ? yamlParser() : parseJsonc;
  try {
    const config: unknown = parse(text);
    return isRecord(config) ? config : undefined;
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

function yamlParser(): (text: string) => unknown {
  const { parse } = loadYaml();
  return (text) => parse(text, { logLevel: "error" }) as unknown;
}

function parseJsonc(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    // It may have comments or trailing commas.
  }
  const keepStrings = (token: string): string => (token.startsWith('"') ? token : " ");
  const plain = text.replace(/"(?:[^"\\]|\\.)*"?|\/\/.*|\/\*[^]*?(?:\*\/|$)/g, keepStrings);
  return JSON.parse(plain.replace(/"(?:[^"\\]|\\.)*"?|,(?=\s*[\]}])/g, keepStrings));
}

function commandsIn(value: unknown): string[] {
  if (Array.isArray(value)) return value.flatMap(commandsIn);
  if (!isRecord(value)) return [];
  return Object.entries(value).flatMap(([key, child]) => [
    ...(COMMAND_KEY.test(key) ? stringsIn(child).map((word) => (Array.isArray(child) ? `'${word}'` : word)) : []),
    ...commandsIn(child),
  ]);
}

function named(kind: Reference["kind"], folder: string, value: unknown): Reference[] {
  return stringsIn(value)
    .filter((path) => !/^~|^\w+:\/\//.test(path))
    .map((path) => ({ path: resolveFrom(folder, path), kind }));
}

function fileNames(value: unknown): Reference[] {
  return stringsIn(value).map((path) => ({ path, kind: "name", imports: true }));
}

function stringsIn(value: unknown): string[] {
  return Array.isArray(value) ? value.flatMap(stringsIn) : typeof value === "string" && value !== "" ? [value] : [];
}

function valuesOf(value: unknown): unknown[] {
  return typeof value === "object" && value !== null ? Object.values(value) : [];
}

function at(value: unknown, key: string): unknown {
  return isRecord(value) ? value[key] : undefined;
}

/** Goose loads a recipe from the folder it starts in, under any name, so only the content tells. */
export function isGooseRecipe(bytes: Buffer): boolean {
  if (!bytes.includes("title")) return false;
  const text = decodeLeniently(bytes);
  if (text.trimStart().startsWith("{")) {
    const recipe = parseConfig("recipe.json", text);
    return typeof recipe?.title === "string" && typeof (recipe.instructions ?? recipe.prompt) === "string";
  }
  return /^["']?title["']? *:/m.test(text) && /^["']?(?:instructions|prompt)["']? *:/m.test(text);
}
