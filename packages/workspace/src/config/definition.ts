// The one definition of `ws.yaml`. Its checks, its type and its JSON Schema follow from it.
import * as z from "zod/mini";
import { SOURCE_NAME } from "../sources/names.js";
import { SHARE_KINDS } from "./share.js";
import {
  about,
  acknowledgements,
  author,
  check,
  flag,
  folder,
  glob,
  kind,
  list,
  matching,
  oneOf,
  source,
  stem,
  target,
  text,
} from "./values.js";

const NAMES = "a list of names";

function optional<T>(
  schema: z.ZodMiniType<T>,
  expected: string,
  description: string,
): z.ZodMiniOptional<z.ZodMiniType<T>> {
  return about(z.optional(schema), { expected, description });
}

function usually<T>(
  value: NoInfer<z.core.util.NoUndefined<T>>,
  schema: z.ZodMiniType<T>,
  expected: string,
  description?: string,
): z.ZodMiniDefault<z.ZodMiniType<T>> {
  return about(z._default(schema, value), { expected, ...(description && { description }) });
}

function section<Shape extends z.core.$ZodShape>(
  description: string,
  shape: Shape,
): z.ZodMiniPrefault<z.ZodMiniObject<Shape, z.core.$strict>> {
  return about(z.prefault(z.strictObject(shape), {} as never), { expected: "a map", description });
}

/** What every harness accepts. */
const PLUGIN_NAME = /^(?=.{1,64}$)[a-z0-9]+(?:-[a-z0-9]+)*$/;
const PLUGIN_VERSION = /^\d+\.\d+\.\d+(?:-[\w.-]+)?(?:\+[\w.-]+)?$/;

const PLUGIN = z.strictObject({
  name: usually(
    "",
    matching(PLUGIN_NAME),
    "up to 64 lowercase letters, digits and single hyphens",
    "The name that people install it by.",
  ),
  version: optional(matching(PLUGIN_VERSION), "three numbers, such as 1.0.0", "Such as 1.0.0."),
  description: optional(text, "text", "What it is for."),
  author: optional(author, "a name, or { name, email, url }", "Who made it."),
  homepage: optional(text, "text", "The address of its web page."),
  repository: optional(text, "text", "The address of its repository."),
  license: optional(text, "text", "Such as MIT."),
  keywords: optional(list(text), "a list of words", "Words to find it by."),
  include: optional(list(folder), "a list of paths inside the repository", "Further files and folders to put in."),
  exclude: optional(list(text), "a list of globs", "Globs of the notes and files that stay out."),
});

export const CONFIG = z.strictObject({
  targets: usually([], list(target), NAMES, "The coding agents that ws writes files for. `ws matrix` lists them."),
  vault: usually("vault", folder, "a folder inside the repository", "The folder that holds your notes."),
  stem: usually("ap", stem, "a short word", "The prefix of ws's own keys in a note, as in `ap-tools`."),
  extraKeys: usually(
    {},
    z.record(target, usually({}, z.record(kind, usually([], list(text), NAMES)), "a map")),
    "a map",
    "By target and then by kind of note: override keys to accept besides those that ws knows.",
  ),
  roots: section("Which files `ws roots` watches for changes.", {
    include: usually([], list(text), NAMES, "Globs of further files to watch."),
    exclude: usually([], list(text), NAMES, "Globs of files not to watch."),
    unfenced: usually(
      "report",
      oneOf("report", "ignore"),
      '"report" or "ignore"',
      "Whether to report changes outside the generated regions of a file that has some.",
    ),
  }),
  status: section("The checks that run when a coding agent starts.", {
    hook: usually(false, flag, "true or false", "Whether `ws publish` installs the hook that runs them."),
    disable: usually([], list(text), NAMES, "The ids of checks to turn off."),
    checks: usually(
      [],
      z.array(check),
      "a list",
      "Your own checks. Each names a `file`, an `env` variable or a `program` that must be there.",
    ),
  }),
  layout: optional(
    oneOf("shared", "separate"),
    '"shared" or "separate"',
    "`shared` writes the fewest copies. The default is `separate`: each target in its own folder.",
  ),
  links: optional(
    flag,
    "true or false",
    "Whether a symbolic link stands in for an identical copy. The default is false.",
  ),
  mirror: optional(
    list(glob, (one) => [one]),
    'a list of paths or globs inside the repository, with quotes around one that starts with "!" or "*"',
    "Globs of the agent files that ws reads and never writes. One that starts with `!` leaves files out.",
  ),
  share: optional(
    list(oneOf(...SHARE_KINDS)),
    `a list of some of ${SHARE_KINDS.join(", ")}`,
    "The kinds of mirrored file that go to other harnesses. The default is all.",
  ),
  amend: optional(
    z.record(text, usually({}, z.record(text, z.unknown()), "a map")),
    "a map",
    "ws's own keys for notes that are not yours to edit, by a glob such as `agents/*`.",
  ),
  sources: optional(
    z.record(matching(SOURCE_NAME), source),
    "a map of plain names to { from, ref, path, only, exclude, prefix }",
    "By name: the other repositories that you take notes from. `ws add` writes this.",
  ),
  otherTargets: optional(
    list(matching(/^[a-z][a-z0-9-]*$/)),
    "a list of ids in lowercase letters, digits and hyphens",
    "The ids of targets that another publisher serves. Notes may name them, and ws leaves their overrides alone.",
  ),
  acknowledge: optional(
    acknowledgements,
    "a list of entries such as { code: withheld, target: codex, note: agents/* }",
    "The warnings that the team has read. `note` is a glob, such as `agents/*` or a file's path.",
  ),
  plugin: optional(
    about(PLUGIN, { required: ["name"] }),
    "a map such as { name: kit, version: 1.0.0 }",
    "What `ws pack` calls the plugin, and what goes into it.",
  ),
});

/** `ws.yaml`, with defaults filled in. */
export type Config = z.output<typeof CONFIG>;
