import { SHARED_SKILLS } from "../model/locations.js";
import type { Target } from "../model/target.js";
import type { Schemas } from "../targets/schemas.js";

export function portableFormats(schemas: Schemas): Target["kinds"] {
  const { text, textMap, textUpTo, z } = schemas;

  return {
    skill: {
      path: SHARED_SKILLS,
      format: "markdown",
      required: ["name", "description"],
      keys: {
        name: text.check(z.maxLength(64), z.regex(/^[\p{Ll}\p{Lo}\p{N}]+(?:-[\p{Ll}\p{Lo}\p{N}]+)*$/u)),
        description: textUpTo(1024),
        license: text,
        compatibility: textUpTo(500),
        metadata: textMap,
        "allowed-tools": text,
      },
      omitFields: ["argument-hint"],
      joinLists: { "allowed-tools": " " },
    },
  };
}
