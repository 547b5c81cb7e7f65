export { applyChanges, applyOutputs, type Commitment } from "./apply/apply.js";

export { IMPORTED_TEXT, type Change, type Drift, type OutputState } from "./compare/changes.js";
export { diffOf } from "./compare/diff.js";
export type { RestyledFile } from "./compare/files.js";
export { hashSettingsText } from "./compare/foreign.js";
export { meansTheSame } from "./compare/judge.js";
export { findEarlierPart, type Match } from "./compare/match-parts.js";
export { holdsOthersWork, isSelected, type Differences, type Scope } from "./compare/scope.js";
export { showPart, toDrift, type SharedOutcome } from "./compare/shared.js";
export { hashPart, isListed, type Editor, type FoundPart, type Part } from "./editors/editor.js";
export { commandOf, listItem, type GroupedEntry } from "./editors/grouped-entry.js";
export { unfencedText } from "./editors/markdown-editor.js";
export {
  findRemovable,
  formatOf,
  openEditor,
  parseSettings,
  readSettingsFile,
  readSettingsText,
} from "./editors/open.js";
export { parseToml, scanToml } from "./editors/toml-read.js";
export { emitToml, emitTomlKey } from "./editors/toml-write.js";
export { planOutputs, type OutputPlan } from "./plan.js";
export { amendRecords, joinManifests, writeRecords } from "./record/amend.js";
export { publishedSources, readHistory } from "./record/history.js";
export type { History } from "./record/types.js";
export { FORMAT_VERSION, emptyManifest, pathsOnRecord } from "./record/manifest.js";
export type { Manifest, Origin, PartRecord } from "./record/types.js";
export type { FileRecord } from "./record/types.js";
export { LOCAL_FILES, pathsIn } from "./record/local.js";
export { realOnRecord, wasWrittenAt, type Surroundings } from "./record/places.js";
export { hashComments, keyRecords, recordPart } from "./record/parts.js";
export { recordedNotes, trustedRecords, type Ownable } from "./record/records.js";
export type { Records } from "./record/types.js";
export { gistOf } from "./record/stamps.js";
export { placeIn, withChanges, withOutputs, withoutOutputs } from "./trees.js";
export {
  linkTo,
  placesWanted,
  textFile,
  type FileOutput,
  type LinkOutput,
  type PartOutput,
  type Wanted,
} from "./wanted.js";
export { nodeValue, parseJsonTree } from "./editors/json-read.js";
export { lineOfSetting } from "./editors/lines.js";
export { formatManifest } from "./record/manifest.js";
