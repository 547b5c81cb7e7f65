export const KINDS = ["skill", "agent", "command", "hook", "rule", "mcp"] as const;
export type Kind = (typeof KINDS)[number];

/** The vault folder that gives each kind by default. */
export const KIND_FOLDERS: Readonly<Record<Kind, string>> = {
  skill: "skills",
  agent: "agents",
  command: "commands",
  hook: "hooks",
  rule: "rules",
  mcp: "mcp",
};

export const DEFAULT_STEM = "ap";

/** The Agent Skills keys. They stand bare; every other key of ws sits under the stem. */
export const SPEC_KEYS = ["name", "description", "license", "compatibility", "metadata", "allowed-tools"] as const;

/** What a note says, whatever its spelling: lists are lists, flags are booleans. Names carry no stem. */
export interface NoteFields {
  name?: string;
  description?: string;
  license?: string;
  compatibility?: string;
  metadata?: Record<string, unknown>;
  "allowed-tools"?: string | string[];
  tools?: string[];
  "deny-tools"?: string[];
  manual?: boolean;
  "allow-widening"?: string[];
  "argument-hint"?: string;
  event?: string;
  matcher?: string;
  command?: string;
  timeout?: number;
  paths?: string[];
  args?: string[];
  env?: Record<string, string>;
  url?: string;
  headers?: Record<string, string>;
}

export type FieldName = keyof NoteFields | "kind" | "targets" | "overrides";

export type FieldType = "text" | "flag" | "seconds" | "list" | "words" | "text-or-list" | "text-map" | "map";

export interface FieldSpec {
  name: FieldName;
  /** Whether the key is written under the stem: `ap-tools`. */
  stemmed: boolean;
  kinds: readonly Kind[];
  type: FieldType;
  description: string;
  /** Losing this field would widen what an agent may do, so a mistake in it is refused rather than warned of. */
  limit?: boolean;
  /** Bare keys that people write when they mean this field. */
  mistakenFor?: readonly string[];
}

const PROMPTS: readonly Kind[] = ["skill", "command"];
const DOCUMENTS: readonly Kind[] = ["skill", "agent", "command"];

function field(
  name: FieldName,
  kinds: readonly Kind[],
  type: FieldType,
  description: string,
  more?: Partial<FieldSpec>,
): FieldSpec {
  const stemmed = !(SPEC_KEYS as readonly string[]).includes(name);
  return { name, stemmed, kinds, type, description, mistakenFor: stemmed ? [name] : [], ...more };
}

/** Every field that ws models. The parser, the reference page and the JSON Schema are all made from this list. */
export const FIELD_SPECS: readonly FieldSpec[] = [
  field(
    "name",
    KINDS,
    "text",
    "What harnesses call it. Default: the file's name, or the skill folder's. Output paths follow the file, not this.",
  ),
  field(
    "description",
    KINDS,
    "text",
    "What it does and when to use it. Skills and agents need one; a command's defaults to its first line where a harness needs one.",
  ),
  field("license", DOCUMENTS, "text", "Its licence."),
  field("compatibility", DOCUMENTS, "text", "What it needs from its environment."),
  field("metadata", DOCUMENTS, "map", "Free-form data."),
  field(
    "allowed-tools",
    PROMPTS,
    "text-or-list",
    "Tools that run without asking while it is active. This grants; it does not restrict.",
  ),
  field("kind", KINDS, "text", `One of ${KINDS.join(", ")}. Default: from the note's folder.`, { mistakenFor: [] }),
  field("targets", KINDS, "list", "Where it goes. Default: every target in ws.yaml."),
  field("overrides", KINDS, "map", "Per target, a map in that harness's own key names, merged last."),
  field("tools", ["agent"], "list", "The only tools it may use, in Claude Code's names. An empty list means none.", {
    limit: true,
    mistakenFor: ["tools", "allowed-tools", "allowedTools", "permission", "permissions"],
  }),
  field("deny-tools", ["agent"], "list", "Tools it may not use, in Claude Code's names.", {
    limit: true,
    mistakenFor: ["deny-tools", "disallowedTools", "disallowed-tools"],
  }),
  field("manual", ["skill"], "flag", "Only a person may invoke it.", {
    limit: true,
    mistakenFor: ["manual", "disable-model-invocation"],
  }),
  field(
    "allow-widening",
    ["skill", "agent", "command", "mcp"],
    "list",
    "Targets that may have the note although they cannot enforce its limits, or would expand some of its text.",
  ),
  field(
    "argument-hint",
    PROMPTS,
    "text",
    "Shown beside the name when a person types it. `$ARGUMENTS` in the body is translated per target.",
  ),
  field(
    "event",
    ["hook"],
    "text",
    "When it runs, by Claude Code's event name. An event that only one harness has goes by that harness's name.",
  ),
  field(
    "matcher",
    ["hook"],
    "text",
    "Claude Code's tool names joined by `|`; on other events, what that event matches.",
  ),
  field("command", ["hook", "mcp"], "text", "A hook's shell line, or the program that is an MCP server."),
  field("timeout", ["hook"], "seconds", "How long it may run, in seconds."),
  field("paths", ["rule"], "list", "Globs that scope it. Without them it always applies.", {
    mistakenFor: ["paths", "globs", "applyTo"],
  }),
  field("args", ["mcp"], "words", "The program's arguments."),
  field("env", ["mcp"], "text-map", "The program's environment. `${VAR}` stays a reference, in each harness's syntax."),
  field("url", ["mcp"], "text", "The address of a remote server, in place of a command."),
  field("headers", ["mcp"], "text-map", "HTTP headers for a remote server. `${VAR}` stays a reference."),
];

const SPECS_BY_NAME = new Map<string, FieldSpec>(FIELD_SPECS.map((spec) => [spec.name, spec]));

export function fieldSpec(name: string): FieldSpec | undefined {
  return SPECS_BY_NAME.get(name);
}

/** The frontmatter key of a field: `description`, `ap-tools`. */
export function keyOf(name: FieldName, stem: string): string {
  return fieldSpec(name)?.stemmed ? `${stem}-${name}` : name;
}

/** A kind from its name or its folder's, in any letter case. */
export function readKind(word: string): Kind | undefined {
  const folded = word.trim().toLowerCase();
  return KINDS.find((kind) => folded === kind || folded === `${kind}s`);
}
