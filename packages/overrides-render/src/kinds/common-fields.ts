import { KINDS } from "@ws/harnesses";
import { defineField } from "../note/fields.js";

// The fields that several kinds have.

export const NOTE_FIELDS = [
  defineField(
    "name",
    "text",
    "What harnesses call it. Default: the file's name, or the skill folder's. Output paths follow the file, not this.",
  ),
  defineField(
    "description",
    "text",
    "What it does and when to use it. Skills and agents need one; a command's defaults to its first line where a harness needs one.",
  ),
  defineField("kind", "text", `One of ${KINDS.join(", ")}. Default: from the note's folder.`, { mistakenFor: [] }),
  defineField("targets", "list", "Where it goes. Default: every target in ws.yaml."),
  defineField("overrides", "map", "Per target, a map in that harness's own key names, merged last."),
  defineField(
    "native",
    "map",
    "Per target, keys that ws passes on unchecked. Import puts those here that ws does not know.",
    { mistakenFor: [] },
  ),
  defineField("allow-secret", "flag", "What looks like a secret in it is none, and may be copied.", {
    mistakenFor: [],
  }),
];

export const DOCUMENT_FIELDS = [
  defineField("license", "text", "Its licence."),
  defineField("compatibility", "text", "What it needs from its environment."),
  defineField("metadata", "map", "Free-form data."),
];

export const PROMPT_FIELDS = [
  defineField(
    "allowed-tools",
    "text-or-list",
    "Tools that run without asking while it is active. This grants; it does not restrict.",
  ),
  defineField(
    "argument-hint",
    "text",
    "Shown beside the name when a person types it. `$ARGUMENTS` in the body is translated per target.",
  ),
];

export const LINKS_FROM = defineField(
  "links-from",
  "text",
  "The folder that the body's relative links and imports count from. Default: the note's own, then the workspace's top.",
  { mistakenFor: [] },
);

export const ALLOW_WIDENING = defineField(
  "allow-widening",
  "list",
  "Targets that may have the note although they cannot enforce its limits, or would expand some of its text.",
);

export const COMMAND = defineField("command", "text", "A hook's shell line, or the program that is an MCP server.");
