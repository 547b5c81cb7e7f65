export { FetchError, refuseUnsafe, type FetchErrorCode } from "./errors.js";
export { checkLimits } from "./limits.js";
export { isLocal, isRemote } from "./location.js";
export { withArchive, type ArchiveReader } from "./open.js";
export type { Archive, ArchiveEntry, Location, OpenOptions } from "./types.js";
export { listRefs } from "./git.js";
