export { SentinelError, type SentinelErrorCode } from "./error.js";
export { parseSentinel, type SentinelFields } from "./format.js";
export { isOverrideWorkspace, readOverrideMetadata, SENTINEL_PATH, writeSentinel } from "./sentinel.js";
