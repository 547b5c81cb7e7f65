import { isEmpty, isMap, orNothing, parseObject, pick, type Fields } from "@ws/repo";
import type { Housekeeping } from "../model/harness.js";
import { keyIn, namedPaths, resolveFrom, stringsIn, type Reference } from "../model/references.js";

export const CONFIG_NAME = /opencode\.jsonc?/;

const SCHEMA_LINE = /^\s*\{(?:\s*"\$schema": ?"https:\/\/opencode\.ai\/config\.json",?)?/;
const OWN_PACKAGE = "@opencode-ai/plugin";

export function namedByConfig(config: Fields, folder: string, project: string): Reference[] {
  const plugins = stringsIn(config.plugin).map((plugin) => plugin.replace(/^file:\/\//, ""));
  const inserted = Array.from(JSON.stringify(config).matchAll(/\{file:([^{}"]+)\}/g), ([, path = ""]): Reference => {
    const reference = { path: resolveFrom(folder, path), kind: "file" } as const;
    return /\.md$/i.test(path) ? reference : { ...reference, secret: true };
  });
  return [
    ...namedPaths("glob", project, config.instructions),
    ...namedPaths("tree", project, keyIn(config.skills, "paths")),
    ...namedPaths("file", folder, plugins),
    ...inserted,
  ];
}

/** OpenCode adds its own plugin package, at its own version. Any other source for that name is a real change. */
function withoutOwnDependency(bytes: Buffer): Buffer {
  const manifest = parseObject(bytes.toString());
  if (!manifest) return bytes;
  const { dependencies } = manifest;
  if (isMap(dependencies)) {
    const isOwn = /^[\^~]?\d+\.\d+\.\d+(?:-[\w.]+)?$/.test(String(dependencies[OWN_PACKAGE]));
    const others = pick(dependencies, (name) => name !== OWN_PACKAGE || !isOwn);
    manifest.dependencies = isEmpty(others) ? undefined : others;
  }
  // JSON that is nested too deeply to print counts as it stands.
  return orNothing(() => Buffer.from(JSON.stringify(manifest))) ?? bytes;
}

export const HOUSEKEEPING: Housekeeping[] = [
  { file: CONFIG_NAME, strip: (bytes) => Buffer.from(bytes.toString("latin1").replace(SCHEMA_LINE, "{"), "latin1") },
  { file: /\.opencode\/package\.json/, strip: withoutOwnDependency, empty: "{}" },
];
