// The one definition of `ws.yaml`. Its checks and its schema follow from it, and `npm run docs` writes its type.
import { TEXT_SCHEMA, closedMapSchema, listSchema } from "@ws/overrides-render/internal";
import { isEmpty, isMap, isPlainPath, isScalar, listOf, readFolderPath, splitList, type Fields } from "@ws/repo";
import type { Config } from "./config-type.js";
import { plugin } from "./plugin-config.js";
import { flag, list, mapOf, oneOf, section, text, withDefault, type WithFallback } from "./shapes.js";

/** `configJsonSchema` supplies these lists, so that reading the file does not load the harnesses' formats. */
const TARGET = { $ref: "#/definitions/target" };
const KIND = { $ref: "#/definitions/kind" };

const SCALAR = { type: ["string", "number"] };
const SOURCE = closedMapSchema({ from: TEXT_SCHEMA, ref: SCALAR, path: SCALAR, only: listSchema() }, ["from"]);
const ACKNOWLEDGEMENT = closedMapSchema({ code: TEXT_SCHEMA, target: TARGET, note: TEXT_SCHEMA }, ["code"]);
const CHECK_KEYS = ["id", "file", "env", "program", "message", "fix"];
const CHECK = { type: "object", properties: Object.fromEntries(CHECK_KEYS.map((key) => [key, TEXT_SCHEMA])) };

const names: WithFallback<string[]> = { ...list("a list of names"), fallback: () => [] };

const anyMap: WithFallback<Fields> = {
  type: "Record<string, unknown>",
  schema: { type: "object" },
  expected: "a map",
  read: (value) => (isMap(value) ? value : undefined),
  fallback: () => ({}),
};

export const CONFIG = section({
  targets: {
    about: "The coding agents that ws writes files for. `ws matrix` lists them.",
    ...names,
    schema: listSchema(TARGET),
    whenMissing: '"targets" is required, for example "targets: [claude, codex]".',
  },
  vault: {
    about: "The folder that holds your notes.",
    ...withDefault({ ...text, expected: "a folder inside the repository", read: readFolderPath }, "vault"),
  },
  stem: {
    about: "The prefix of ws's own keys in a note, as in `ap-tools`.",
    ...withDefault({ ...text, expected: "a short word", read: readStem }, "ap"),
  },
  extraKeys: {
    about: "By target and then by kind of note: override keys to accept besides those that ws knows.",
    ...mapOf({ ...mapOf(names, KIND), fallback: () => ({}) }, TARGET),
    fallback: () => ({}),
  },
  roots: {
    about: "Which files `ws roots` watches for changes.",
    ...section({
      include: { about: "Globs of further files to watch.", ...names },
      exclude: { about: "Globs of files not to watch.", ...names },
      unfenced: {
        about: "Whether to report changes outside the generated regions of a file that has some.",
        ...withDefault(oneOf("report", "ignore"), "report"),
      },
    }),
  },
  status: {
    about: "The checks that run when a coding agent starts.",
    ...section({
      hook: { about: "Whether `ws publish` installs the hook that runs them.", ...withDefault(flag, false) },
      disable: { about: "The ids of checks to turn off.", ...names },
      checks: {
        about: "Your own checks. Each names a `file`, an `env` variable or a `program` that must be there.",
        type: "unknown[]",
        schema: { type: "array", items: CHECK },
        expected: "a list",
        // `@ws/status-checks` judges the entries.
        read: (value): unknown[] | undefined => (Array.isArray(value) ? value : undefined),
        fallback: () => [],
      },
    }),
  },
  layout: {
    about: "`shared` writes the fewest copies. The default is `separate`: each target in its own folder.",
    ...oneOf("shared", "separate"),
  },
  links: { about: "Whether a symbolic link stands in for an identical copy. The default is false.", ...flag },
  mirror: {
    about: "Globs of the agent files that ws reads and never writes. One that starts with `!` leaves files out.",
    ...list(
      'a list of paths or globs inside the repository, with quotes around one that starts with "!" or "*"',
      readGlobs,
    ),
  },
  amend: {
    about: "ws's own keys for notes that are not yours to edit, by a glob such as `agents/*`.",
    ...mapOf(anyMap),
  },
  sources: {
    about: "By name: the other repositories that you take notes from. `ws add` writes this.",
    type: "Record<string, { from: string; ref?: string; path?: string; only?: string[] }>",
    schema: { type: "object", additionalProperties: { anyOf: [SOURCE, TEXT_SCHEMA] } },
    expected: "a map of plain names to { from, ref, path, only }",
    read: readSources,
  },
  otherTargets: {
    about:
      "The ids of targets that another publisher serves. Notes may name them, and ws leaves their overrides alone.",
    ...list("a list of ids in lowercase letters, digits and hyphens", readIds),
  },
  acknowledge: {
    about: "The warnings that the team has read. `note` is a glob, such as `agents/*` or a file's path.",
    type: "{ code: string; target?: string; note?: string }[]",
    schema: listSchema({ anyOf: [ACKNOWLEDGEMENT, TEXT_SCHEMA] }),
    expected: "a list of entries such as { code: withheld, target: codex, note: agents/* }",
    read: readAcknowledgements,
  },
  plugin: { about: "What `ws pack` calls the plugin, and what goes into it.", ...plugin },
});

function readStem(value: unknown): string | undefined {
  return /^[a-z][a-z0-9_]*(?=-?$)/i.exec(typeof value === "string" ? value : "")?.[0];
}

function readIds(value: unknown): string[] | undefined {
  const ids = typeof value === "string" ? splitList(value) : [value].flat();
  return ids.every((id): id is string => typeof id === "string" && /^[a-z][a-z0-9-]*$/.test(id)) ? ids : undefined;
}

function readGlobs(value: unknown): string[] | undefined {
  const globs = [value]
    .flat()
    .map((item) => (typeof item === "string" ? item.replace(/^(!?)\.?\//, "$1").replace(/\/$/, "") : ""));
  return globs.every((glob) => isPlainPath(glob.replace(/^!/, ""))) ? globs : undefined;
}

/** A misspelt key would make an entry cover more than was meant, so it is refused. */
function readAcknowledgements(value: unknown): Config["acknowledge"] {
  const entries = [value].flat().map((entry) => (typeof entry === "string" ? { code: entry } : entry));
  const isEntry = (entry: unknown): boolean =>
    isMap(entry) &&
    "code" in entry &&
    Object.entries(entry).every(([key, item]) => ["code", "target", "note"].includes(key) && typeof item === "string");
  return entries.every(isEntry) ? (entries as Config["acknowledge"]) : undefined;
}

function readSources(value: unknown): Config["sources"] {
  const read = (entry: unknown): NonNullable<Config["sources"]>[string] | undefined => {
    const { from, ref, path, only, ...others } = isMap(entry) ? entry : { from: entry };
    const globs = typeof only === "string" ? splitList(only) : listOf(only).map(String);
    if (
      typeof from !== "string" ||
      !isEmpty(others) ||
      ![ref, path].every((text) => text === undefined || isScalar(text))
    )
      return undefined;
    return {
      from,
      ...(ref !== undefined && { ref: String(ref) }),
      ...(path !== undefined && { path: String(path) }),
      ...(globs.length > 0 && { only: globs }),
    };
  };
  const entries = Object.entries(isMap(value) ? value : { "": value }).map(
    ([name, entry]) => [name, read(entry)] as const,
  );
  return entries.every(([name, entry]) => entry && /^\w[\w.-]*$/.test(name))
    ? (Object.fromEntries(entries) as Config["sources"])
    : undefined;
}
