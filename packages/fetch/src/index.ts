export { FetchError, refuseUnsafe, type FetchErrorCode } from "./errors.js";
export { checkLimits } from "./limits.js";
export { isLocal, isRemote } from "./location.js";
export { withArchive } from "./open.js";
export type { Archive, ArchiveEntry } from "./types.js";
