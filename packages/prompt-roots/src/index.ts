export { acceptChanges, acceptWritten, type AcceptOptions } from "./accept.js";
export { acceptedVersion } from "./baseline/accepted-version.js";
export { findSealedAncestor, forgetSeal, hasSeal, type SealOptions } from "./baseline/seal.js";
export { diffRoots, type RootDiff } from "./diff.js";
export { PromptRootsError, type PromptRootsErrorCode } from "./error.js";
export { takeAnnouncements } from "./explain/announce.js";
export { explainChanges, type Explanation } from "./explain/explain.js";
export { describeFinding, type Finding, type TextSink } from "./findings.js";
export { findHiddenText, type HiddenText } from "@ws/repo";
export { findUnsharedChanges } from "./team-gaps.js";
export { listRoots, type Root } from "./list.js";
export { formatRebaseline, formatWarning, strictFailure } from "./notices.js";
export { recordPublish } from "./publish/record-publish.js";
export type { Footprint, Recorded, SharedFile } from "./publish/footprint.js";
export { parseRegions, type ParsedRegions, type Region } from "@ws/repo";
export { restoreRoots, type Restored } from "./restore.js";
export { reviewWorkspace, type Review, type ReviewOptions } from "./review.js";
export { readersOf } from "@ws/harnesses";
export type { RootSettings } from "./settings.js";
export { detectPromptRootChanges, findPromptRootChanges, printPromptRootWarnings } from "./team/detect.js";
export { computePromptRootHashes, regionHashes, type PromptRootHashes, type RegionHashes } from "./team/hashes.js";
export {
  BUILD_LOG_KEY,
  PROMPT_ROOTS,
  SHARED_ROOT_FILES,
  SNAPSHOT_DIRS,
  TEAM_AGENT_GLOBS,
  WHOLE_FILE,
  isPromptRoot,
  teamProjectRoot,
  type TeamLocation,
} from "./team/layout.js";
export {
  addToBuildLog,
  recordTeam,
  type BuildLogOptions,
  type RecordTeamOptions,
  type RecordedTeam,
} from "./team/record.js";

export { strictVerdict, type Verdict } from "./verdict.js";
