export { AGENT_FIELDS } from "./kinds/agent/fields.js";
export { grantsPluginFor, withGrantsInPlace } from "./kinds/agent/grants.js";
export { readToolLimit } from "./kinds/agent/read-tools.js";
export { COMMAND_FIELDS } from "./kinds/command/fields.js";
export { emitDocument, fillPath, splitSidecars, summarise } from "./kinds/documents/render.js";
export { alternatives, isMatchedBy, isServerAlone, namesMatchedBy } from "./kinds/hook/matcher.js";
export { nameHook } from "./kinds/hook/name.js";
export { emitHookPlugin, readHookPlugin } from "./kinds/hook/plugin.js";
export { asShellLine, conditionOf } from "./kinds/hook/protocol.js";
export { GROUP_KEY, PROJECT_DIR, hooksFile } from "./kinds/hook/render.js";
export { printingLines, type HookPlace } from "./kinds/hook/runner-lines.js";
export {
  adapted,
  dataName,
  guardEntry,
  isAdaptable,
  runnerFiles,
  warnOfOwnProtocol,
  withoutSpareTime,
  type PlacedHook,
} from "./kinds/hook/runner.js";
export { EDITOR_KEY, editorOf, forEditor } from "./kinds/mcp/editor.js";
export { clientIdPath, findNeededKey, withoutClientId } from "./kinds/mcp/needs.js";
export { REFERENCE, renderServer } from "./kinds/mcp/render.js";
export { findFault, rulesOf } from "./kinds/permission/fields.js";
export { guardData, needsGuard } from "./kinds/permission/guard-data.js";
export { enforcementOf, entriesOf, renderOneRule, ruleFileOf, type Enforcement } from "./kinds/permission/render.js";
export { KIND_DEFINITIONS, fieldSpec } from "./kinds/registry.js";
export { RULE_FIELDS } from "./kinds/rule/fields.js";
export { folderOfRule, nameInFolder, visibleName } from "./kinds/rule/names.js";
export { SKILL_FIELDS } from "./kinds/skill/fields.js";
export { findLifted, isGuard, keysHoldingBack } from "./limits/compare.js";
export { DEFAULT_STEM, hasStem, keyOf, type FieldDefinition } from "./note/fields.js";
export { canHoldSkill, defaultName, flatName, namesOf, qualifiedName, readPath } from "./note/identity.js";
export { placeInBody, placeOfField, placeOfKey } from "./note/locate.js";
export { fieldOfKey, limitMeantBy } from "./note/read-keys.js";
export { FIELD_TYPES, asList } from "./note/read-value.js";
export { findFrontmatter, readMarkdown } from "./note/split.js";
export { addComments } from "./note/write.js";
export { $schema, targetName } from "./reference/json-schema.js";
export {
  findings,
  mayWiden,
  report,
  reportDropped,
  startDraft,
  withhold,
  withholdUnlessAllowed,
  type Draft,
} from "./render/draft.js";
export { isExtraKey, overrideBlockPath, readOverride } from "./render/overrides.js";
export { render } from "./render/render.js";
export {
  amended,
  isDelivered,
  isMeantFor,
  type HookEntry,
  type RenderedDocument,
  type Rendering,
} from "./render/rendering.js";
export { renderedKeys } from "./render/render.js";
export { readMcpTool, readTool, splitTools } from "./render/tool-names.js";
export { findKeyOffset, yamlComments } from "./yaml/document.js";
export { editYaml, editYamlList } from "./yaml/edit.js";
export { emitInline, emitMarkdown, emitYaml } from "./yaml/emit.js";
export { readYaml, withQuotedGlobs } from "./yaml/read.js";
export { protocolOf } from "./kinds/hook/protocol.js";
export { NOTE_NAME, respellNotes, tableFor, type NameTable } from "./note/mentions.js";
