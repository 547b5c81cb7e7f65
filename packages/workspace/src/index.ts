export { editConfig, type ConfigEdit } from "./config/edit.js";
export { defaultConfig, parseConfig, placeInConfig, type Config } from "./config/parse.js";
export { configJsonSchema, configSchemaComment, schemaPath, writeConfigSchema } from "./config/schema-file.js";
export { setInConfig } from "./config/set.js";
export { hashSettings } from "./config/settings-hash.js";
export { loadWorkspace, type Workspace } from "./load.js";
export { globTest, isGlob } from "./paths/globs.js";
export { openMirrorList } from "./paths/mirror-list.js";
export { chooseFile, treesOf, type RouteContext } from "./session/context.js";
export { projectDestination, userDestination, usualDestination, type Destination } from "./session/destination.js";
export { findHooks, hookPart } from "./session/hook-entries.js";
export {
  PLAIN_SUBFOLDER,
  describeStart,
  narrowedTo,
  openProject,
  packageOf,
  startFolders,
  type Project,
} from "./session/project.js";
export { asPlaced, missingConfig, openSession, type Session, type SessionOptions } from "./session/session.js";
export { findEdited, readFolder, type Folder } from "./sources/folder.js";
export { changeSources, finishInterrupted, type SourceEdit } from "./sources/journal.js";
export { LOCK_FILE, folderOfSource, formatLock, readLock, type Lock } from "./sources/lock.js";
export { SOURCE_NAME, SOURCE_PREFIX } from "./sources/names.js";
export type { Files, SourceFile, SourceSpec } from "./sources/types.js";
export { detectTargets, targetsInUse } from "./targets-in-use.js";
export { loadUserWorkspace, showPath } from "./user.js";
export { checkConflicts } from "./vault/conflicts.js";
export { findDuplicates } from "./vault/duplicates.js";
export { SKILL_FILE, groupNoteFiles, listNotes, type NoteFiles } from "./vault/files.js";
export {
  isFetched,
  listAll,
  type Asset,
  type LoadedNote,
  type NoteListing,
  type NoteSource,
  type Original,
} from "./vault/listing.js";
export { matchesNote } from "./vault/match.js";
export { loadNote, vaultSource } from "./vault/read.js";
export { findSecretIn, findSecretInNote } from "./vault/secrets.js";
export type { Opening } from "./session/session.js";
export { userAddress } from "./user.js";
export { findPackages } from "./session/packages.js";
export { mergeBaseWith, workspaceAt, type Past } from "./at-commit.js";
export { BARE_SHARE, SHARE_KINDS, type ShareKind } from "./config/share.js";
export { withoutIgnored } from "./session/project.js";
