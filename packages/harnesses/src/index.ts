export type { FieldName, NoteFields } from "./canon/fields.js";
export {
  KINDS,
  KIND_FOLDERS,
  placeInVault,
  KIND_NOUNS,
  SOURCES_FOLDER,
  readKind,
  withoutSourceFolder,
  type Kind,
} from "./canon/kinds.js";
export { DECISIONS, domainOf, parseRule, type Decision, type PermissionRule } from "./canon/rules.js";
export { CLAUDE_TOOLS, CLAUDE_TOOL_ALIASES, GUARD_EVENTS, TOOL_EVENTS } from "./canon/tools.js";
export { CLAUDE_SETTINGS } from "./claude/settings.js";
export { findRejections, settingsAt, verdictOn, type Rejection } from "./loads/accepted.js";
export { describeFault, judgeFields, judgeJson, showKeys, type SettingsFile } from "./settings/judge.js";
export { filesByTemplate } from "./loads/view.js";
export { listingOf, withListing, type Listing } from "./loads/listing.js";
export { loadPlugin } from "./loads/plugins.js";
export { faultInKeys, loadDocuments, readingOf, searchPathsOf, type DocumentKind } from "./loads/documents.js";
export { loadingOf } from "./loads/loading.js";
export { instructionNames, instructionsLoaded, packageMarkers, whatLoads } from "./loads/model.js";
export { GUARD_NAME, hookEntries, hookOf, loadHooks, loadServers, type FoundHook } from "./loads/settings.js";
export { findSwitch } from "./loads/switches.js";
export { textReader } from "./loads/texts.js";
export { joinedSettings } from "./loads/accepted.js";
export type { Around, OuterFolder, Load, Loaded, Miss, ParsedFile, Search, View } from "./loads/types.js";
export { foldersDownTo, foldersSearched, joinLoaded, parseAt } from "./loads/view.js";
export {
  accepts,
  canonicalEvent,
  defineTarget,
  holdsBack,
  hookListAt,
  hooksByEvent,
  isDefaultTarget,
  keySpec,
  keyedSpec,
  launchersOf,
  scopeKeyOf,
  type TargetDefinition,
} from "./model/define.js";
export type { Harness, HookProtocol, InstalledHook } from "./model/harness.js";
export {
  RULE_TEXT_PATH,
  SHARED_INSTRUCTIONS,
  SHARED_SKILLS,
  attributesBeside,
  conventionsOf,
  ownablePaths,
  placesOf,
  templateFolder,
  templatePattern,
} from "./model/locations.js";
export type { PackedDocument, Packing, PluginFacts, PluginInfo, PluginRoots } from "./model/plugin-facts.js";
export { PACKED_NOTES, PLUGIN_ONLY_PARTS } from "./model/plugin-parts.js";
export { fillPluginTable, readPluginTable } from "./model/plugin-table.js";
export { SCOPE_VARIABLE, isStatusHookCommand, nodeLine, standAsideLine, withoutPreamble } from "./model/preamble.js";
export { resolveFrom, stringsIn, type Reference } from "./model/references.js";
export { ARGUMENTS_IN_WORDS, EDITOR_PLACEHOLDERS } from "./model/shorthand.js";
export type {
  BodySyntax,
  DocumentSpec,
  ExtraKeys,
  Hazard,
  HookSpec,
  KeySpec,
  KeyedSpec,
  McpSpec,
  NativeRule,
  PermissionSpec,
  RuleSpec,
  Target,
  ToolNames,
} from "./model/target.js";
export type { Precedence } from "./model/user.js";
export { OPENCODE_PLUGIN } from "./opencode/plugin/index.js";
export { HARNESSES, findHarness } from "./registry.js";
export {
  HARNESS_COPY_FOLDERS,
  attachesFiles,
  filesNamedBy,
  housekeepingOf,
  importsFiles,
  linksFiles,
  mayHoldSecrets,
  namesOtherFiles,
} from "./roots.js";
export { findSampleAbove, isHarnessFolder, isRootTree, isTableRoot, readersOf } from "./table/table.js";
export { harnessMounts, isHarnessOwnFolder, localPathsOf, placeForUser, placeLocally, userRoots } from "./user.js";
export type { TargetName } from "./canon/targets.js";
export { loadOwnRules } from "./loads/own-rules.js";
export type { OwnRule, Policy } from "./model/policy.js";
export { ownManifest } from "./loads/plugins.js";
