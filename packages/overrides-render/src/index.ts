export type { Diagnostic, Failure, Result, Severity } from "@ws/repo";
export { RenderError } from "@ws/repo";
export { editOverride, parseValue, type OverrideEdit } from "./note/edit-override.js";
export { FIELD_SPECS } from "./kinds/registry.js";
export { KINDS, type FieldName, type Kind, type NoteFields } from "@ws/harnesses";
export { SPEC_KEYS, type FieldSpec, type FieldType } from "./note/fields.js";
export { parseNote } from "./note/parse.js";
export type { Note, ParseOptions } from "./note/types.js";
export { writeNote, type NoteChange, type NoteChanges } from "./note/write.js";
export type { RenderedFile } from "./render/rendering.js";
export type { RenderOptions } from "./render/draft.js";
export { renderCommandToml, renderFrontmatter, renderHooksJson, renderNote } from "./render/renderers.js";
export type { OutputFile } from "./render/rendering.js";
export { defineTarget, type TargetDefinition } from "@ws/harnesses";
export { describeKind, type KeyDescription, type KindDescription } from "./reference/describe.js";
export { noteJsonSchema } from "./reference/json-schema.js";
export { TARGETS, canonicalTarget, canonicalTargets } from "@ws/harnesses/targets";
export type {
  BodySyntax,
  DocumentSpec,
  ExtraKeys,
  Hazard,
  HookSpec,
  KeySpec,
  McpSpec,
  RuleSpec,
  Target,
  TargetName,
  ToolNames,
} from "@ws/harnesses";
export type { Fields } from "@ws/repo";
