// The copy of ws.yaml's schema that lies in a workspace, so that an editor needs neither ws nor a network.
import { KINDS } from "@ws/harnesses";
import { $schema, targetName } from "@ws/overrides-render/internal";
import {
  CONFIG_FILE,
  LIMITS,
  absoluteOf,
  isMap,
  isScalar,
  listOf,
  lstatOrNothing,
  openDisk,
  parseObject,
  readText,
  rewriteFile,
  unlessFaulty,
  type Fields,
} from "@ws/repo";
import { toJSONSchema } from "zod/mini";
import type { Workspace } from "../load.js";
import { CONFIG } from "./definition.js";
import { ABOUT } from "./values.js";

/**
 * The name does not end in `.json`, or a team's formatter would spread the file over hundreds of lines. A person's own
 * `.ws/` is not beside their `ws.yaml`, so a relative path could not reach it.
 */
export function schemaPath({ isUser }: Pick<Workspace, "isUser">): string {
  return isUser ? "ws.schema" : ".ws/ws.schema";
}

/** The line of `ws.yaml` that leads an editor to the file which `writeConfigSchema` keeps. */
export function configSchemaComment(workspace: Pick<Workspace, "isUser"> = {}): string {
  return `# yaml-language-server: $schema=./${schemaPath(workspace)}\n`;
}

/** JSON with one setting on each line. */
function formatSchema({ properties, definitions, ...head }: Fields): string {
  const lines = (map: unknown): string =>
    Object.entries(map as Fields)
      .map(([key, value]) => `  ${JSON.stringify(key)}: ${JSON.stringify(value)}`)
      .join(",\n");
  const opening = JSON.stringify(head).slice(0, -1);
  return `${opening}, "properties": {\n${lines(properties)}\n}, "definitions": {\n${lines(definitions)}\n}}\n`;
}

/** The keys and the choices that a schema offers. */
function offeredBy(schema: unknown): string[] {
  if (Array.isArray(schema)) return schema.flatMap(offeredBy);
  if (!isMap(schema)) return [];
  const keys = isMap(schema.properties) ? Object.keys(schema.properties) : [];
  return [...keys, ...listOf(schema.enum).map(String), ...Object.values(schema).flatMap(offeredBy)];
}

/**
 * Writes the schema that `ws.yaml` names in its `configSchemaComment`, and says where. A copy that offers all that this
 * version knows stays, so that teammates with different versions do not write it back and forth.
 */
export function writeConfigSchema(workspace: Pick<Workspace, "root" | "mounts" | "isUser">): string | undefined {
  const disk = openDisk(workspace);
  const path = schemaPath(workspace);
  if (!readText(disk, CONFIG_FILE, LIMITS.configBytes)?.includes(configSchemaComment(workspace).trimEnd()))
    return undefined;
  // A link here would lead the write to a file that is not ws's.
  if (lstatOrNothing(absoluteOf(disk, path))?.isFile() === false) return undefined;
  const schema = configJsonSchema();
  // A copy that cannot be read, such as one with a merge conflict, is made anew.
  const offered = offeredBy(parseObject(unlessFaulty(() => readText(disk, path))));
  if (offeredBy(schema).every((name) => offered.includes(name))) return undefined;
  rewriteFile(disk, path, formatSchema(schema));
  return path;
}

/** A JSON Schema for `ws.yaml`. */
export function configJsonSchema(): Fields {
  const schema: Fields = toJSONSchema(CONFIG, {
    io: "input",
    target: "draft-7",
    metadata: ABOUT,
    override({
      zodSchema: {
        _zod: { def },
      },
      jsonSchema,
    }) {
      delete jsonSchema.expected;
      // An empty default would only clutter an editor's suggestions.
      const usual = def.type === "default" ? def.defaultValue : undefined;
      jsonSchema.default = isScalar(usual) && usual !== "" ? usual : undefined;
    },
  });
  return {
    $schema,
    title: "ws.yaml",
    ...schema,
    required: ["targets"],
    definitions: { target: targetName(), kind: { enum: [...KINDS] } },
  };
}
