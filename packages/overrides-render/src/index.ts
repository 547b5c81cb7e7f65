export type { Diagnostic, Failure, Result, Severity } from "./diagnostics.js";
export { RenderError } from "./errors.js";
export { editOverride, parseValue, type OverrideEdit } from "./note/edit-override.js";
export {
  FIELD_SPECS,
  KINDS,
  SPEC_KEYS,
  type FieldName,
  type FieldSpec,
  type FieldType,
  type Kind,
  type NoteFields,
} from "./note/fields.js";
export { parseNote } from "./note/parse.js";
export type { Note, ParseOptions } from "./note/types.js";
export { writeNote, type NoteChange, type NoteChanges } from "./note/write.js";
export type { RenderedFile } from "./render/document.js";
export type { RenderOptions } from "./render/job.js";
export {
  renderCommandToml,
  renderFrontmatter,
  renderHooksJson,
  renderNote,
  type OutputFile,
} from "./render/renderers.js";
export { defineTarget, type TargetDefinition } from "./targets/define.js";
export { describeKind, type KeyDescription, type KindDescription } from "./targets/describe.js";
export { configJsonSchema, noteJsonSchema } from "./targets/json-schema.js";
export { TARGETS, canonicalTarget, canonicalTargets } from "./targets/registry.js";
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
  ToolNames,
} from "./targets/types.js";
export type { Fields } from "./values.js";
