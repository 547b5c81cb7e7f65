import type { PluginInfo } from "@ws/harnesses";
import { TEXT_SCHEMA, closedMapSchema } from "@ws/overrides-render/internal";
import { isEmpty, isMap, readFolderPath } from "@ws/repo";
import { list, matching, readList, section, text, type Setting, type Shape } from "./shapes.js";

/** The `plugin` setting. */
export interface PluginConfig extends PluginInfo {
  /** Files and folders of the workspace that go into the plugin, although they are no scripts or no note names them. */
  include?: string[];
  /** Globs of the notes, by kind folder and name, and of the files that stay out. */
  exclude?: string[];
}

/** What every harness accepts. */
const PLUGIN_NAME = /^(?=.{1,64}$)[a-z0-9]+(?:-[a-z0-9]+)*$/;
const PLUGIN_VERSION = /^\d+\.\d+\.\d+(?:-[\w.-]+)?(?:\+[\w.-]+)?$/;

function readAuthor(value: unknown): PluginConfig["author"] {
  const { name, email = "", url = "", ...others } = isMap(value) ? value : { name: value };
  if (typeof name !== "string" || typeof email !== "string" || typeof url !== "string" || !isEmpty(others))
    return undefined;
  return { name, ...(email !== "" && { email }), ...(url !== "" && { url }) };
}

function readPaths(value: unknown): string[] | undefined {
  const paths = readList(value)?.map(readFolderPath);
  return paths?.every((path) => path !== undefined) ? paths : undefined;
}

const { schema, read } = section({
  name: {
    about: "The name that people install it by.",
    ...matching(PLUGIN_NAME, "up to 64 lowercase letters, digits and single hyphens"),
    whenMissing: '"plugin" needs a "name", for example "name: kit".',
    fallback: () => "",
  },
  version: { about: "Such as 1.0.0.", ...matching(PLUGIN_VERSION, "three numbers, such as 1.0.0") },
  description: { about: "What it is for.", ...text },
  author: {
    about: "Who made it.",
    type: 'PluginConfig["author"]',
    schema: {
      anyOf: [TEXT_SCHEMA, closedMapSchema({ name: TEXT_SCHEMA, email: TEXT_SCHEMA, url: TEXT_SCHEMA }, ["name"])],
    },
    expected: "a name, or { name, email, url }",
    read: readAuthor,
  },
  homepage: { about: "The address of its web page.", ...text },
  repository: { about: "The address of its repository.", ...text },
  license: { about: "Such as MIT.", ...text },
  keywords: { about: "Words to find it by.", ...list("a list of words") },
  include: {
    about: "Further files and folders to put in.",
    ...list("a list of paths inside the repository", readPaths),
  },
  exclude: { about: "Globs of the notes and files that stay out.", ...list("a list of globs") },
} satisfies { [K in keyof Required<PluginConfig>]: Setting<PluginConfig[K]> });

export const plugin: Shape<PluginConfig> = {
  type: "PluginConfig",
  schema,
  expected: "a map such as { name: kit, version: 1.0.0 }",
  read,
};
