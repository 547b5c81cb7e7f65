import * as z from "zod/mini";
import { defineTarget } from "./define.js";
import { text, textMap, textUpTo } from "./schemas.js";

export const portable = defineTarget({
  id: "portable",
  label: "Agent Skills",
  version: "2026 specification",
  verified: false,
  aliases: ["agent-skills"],
  markers: [".agents/skills"],
  kinds: {
    skill: {
      path: ".agents/skills/{name}/SKILL.md",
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
  },
});
