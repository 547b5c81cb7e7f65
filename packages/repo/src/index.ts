export { conflictError, conflictSides, findConflict, findConflictInProse, mendCommas } from "./data/conflicts.js";
export { findHiddenBytes, findHiddenText, type HiddenText } from "./data/hidden-text.js";
export { parseJsonc, parseObject, saysTheSame, withoutComments } from "./data/json.js";
export { hasOwnText, importsIn, withoutCodeBlocks, withoutHtmlComments } from "./data/markdown.js";
export { LINE_WIDTH, formatJson, indentUnitOf, printJson, sortedByKey, withEscapedSlashes } from "./data/print-json.js";
export { markdownSourceLine, scriptSourceLine, splitAtSources, withoutSourceLines } from "./data/provenance.js";
export { didYouMean, editDistance, nearest, show } from "./data/suggest.js";
export {
  escapeChar,
  escapeRegExp,
  foldCase,
  lineEndOf,
  lineFinder,
  lineStartAt,
  nextLineAt,
  slugify,
  splice,
  splitList,
  toLf,
  trimLines,
  withLineEnd,
} from "./data/text.js";
export {
  compareText,
  getAt,
  groupBy,
  isEmpty,
  isMap,
  isScalar,
  joinFields,
  listOf,
  mapTexts,
  mapValues,
  merge,
  nest,
  once,
  own,
  pick,
  readFlag,
  remembered,
  sameData,
  saysAll,
  stableJson,
  unique,
  uniqueBy,
  type Fields,
} from "./data/values.js";
export { OPEN, isPrivate, isWiderThan, leastExposure, modeWithin, openExposures, type Exposure } from "./exposure.js";
export {
  FENCE_MARKER,
  fence,
  ownRegions,
  parseRegions,
  textAround,
  unfence,
  type ParsedRegions,
  type Region,
} from "./fences.js";
export { USUAL_HEAD_BYTES, asBuffer, decode, decodeLeniently, isUtf16 } from "./files/decode.js";
export { openDisk, readText, type Disk, type DiskFile } from "./files/disk.js";
export { foldPath, isAbsoluteAnywhere, pathProblem, resolveInside, type ReadLink } from "./files/foreign-paths.js";
export { hashContent, hashData, isSha256, sha256 } from "./files/hash.js";
export { openIgnoreRules, type IgnoreRule } from "./files/ignore-rules.js";

export { hasCrlf, withLineEndings } from "./files/line-ends.js";
export { DEPENDENCY_FOLDERS, INSTALLED_FOLDERS, findSampleFolder, isInertLitter, isLitter } from "./files/litter.js";
export {
  ELSEWHERE,
  absoluteOf,
  asElsewhere,
  asRooted,
  canonicalPath,
  expandHome,
  mountOf,
  pathOf,
  pathOfWritten,
  withTilde,
  type Mount,
  type Rooted,
} from "./files/mounts.js";
export {
  LICENCE,
  SCRIPT_NAME,
  childPath,
  folderOf,
  foldersAbove,
  insidePath,
  isAmong,
  isInside,
  isPlainPath,
  isSafePath,
  nameOf,
  readFolderPath,
  relativePath,
  wayFrom,
} from "./files/paths.js";
export { plainLinkReader } from "./files/plain-links.js";
export {
  hasBrokenName,
  listFolder,
  lstatOrNothing,
  peekText,
  readStart,
  realPathOrNothing,
  realPathSoFar,
  statOrNothing,
} from "./files/probe.js";
export { findProgram } from "./files/programs.js";
export { MAX_CONTENT_BYTES, createReader, readContent, readDataFile, type FileContent } from "./files/read.js";
export { findRoot, findWorkspaceRoot, folderInRepository, homeFolder, homeRefusal, isPlainHome } from "./files/root.js";
export { emptyTree, filesInTree, holdsFiles, openTree, type Planned, type Tree } from "./files/tree.js";
export { listFiles, walkFolders, walkProject } from "./files/walk.js";

export {
  hasErrors,
  positionAt,
  refusal,
  type Diagnostic,
  type Failure,
  type Place,
  type Result,
  type Detail,
  IN_PROJECT,
  finding,
  placed,
  restate,
} from "./findings/diagnostics.js";
export type { Address, Severity } from "./findings/spec.js";
export { CODE_GROUPS, specOf, type FindingId } from "./findings/table.js";
export {
  RenderError,
  attempt,
  errorCode,
  isMissing,
  orNothing,
  toDiagnostic,
  unlessFaulty,
} from "./findings/errors.js";
export { LIMITS, checkNesting, tooDeep, tooLarge } from "./findings/limits.js";

export {
  askGit,
  findInGit,
  isInCheckout,
  isTracked,
  isUnmerged,
  listIgnored,
  listNotCheckedOut,
  listRemoved,
  listTracked,
  otherRepositoryEnv,
  runGit,
  wasRemovedInGit,
} from "./git.js";
export { findSecret, hideSecrets } from "./secrets/find.js";
export { findSecretKey, secretInFile } from "./secrets/in-files.js";
export { findSecretInProse } from "./secrets/shapes.js";
export { maskSecrets } from "./secrets/mask.js";
export { FRONTMATTER, frontmatterOf, secrecyOf, stricter, type Secrecy } from "./secrets/secrecy.js";
export { hideSecretsInLine, hideSecretsInText } from "./secrets/text.js";
export { redactUrls, withoutCredentials } from "./secrets/urls.js";
export { isOwnIgnoreFile, prepareStateFolder } from "./state/ignore-file.js";
export {
  BASELINE_FILE,
  CONFIG_FILE,
  MANIFEST_FILE,
  TEMPLATE_FILE,
  PACKED_MARKER,
  isWorkspaceState,
} from "./state/names.js";
export { codePointName, escapeBlock, escapeJson, escapeText, quote, revealText } from "./terminal.js";
export { BACKUPS, handOverBackups, inertName, startBackup, type Backup } from "./write/backups.js";
export { changeFiles, rewriteFile, type FileEdit } from "./write/change-files.js";
export { openExclusions } from "./write/git-exclude.js";
export { withLockOf } from "./write/lock.js";
export { makeFolder, removeRecordFile, writeRecordFile } from "./write/own-files.js";
export { contentAt, isBehindLink, type Content } from "./write/proof.js";
export { canMakeLinks, inScratchFolder } from "./write/scratch.js";
export { firstOf, formatSize, plural } from "./data/text.js";
export { statusAt, statusBehind } from "./files/disk.js";
export { walkBelow } from "./files/walk.js";
export { factsHold, watchSnapshot, type Facts } from "./snapshot/facts.js";
export { LIVE, takeSnapshot } from "./snapshot/snapshot.js";
export type { GitOptions } from "./snapshot/spawn-git.js";
export { forgetStampTable, openStampTable, type StampTable } from "./snapshot/table.js";
export type { Seen, Snapshot } from "./snapshot/types.js";
export type { PlainLinkReader } from "./files/plain-links.js";
export {
  commitSnapshot,
  isLinkMode,
  isSubmoduleMode,
  openCommit,
  resolveCommit,
  type Commit,
} from "./snapshot/commit.js";
export type { Advice } from "./findings/codes/loading.js";
export { encodeLike } from "./files/decode.js";
