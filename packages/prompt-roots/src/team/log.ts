import { join } from "node:path";
import { decodeLeniently, finding, isMap, isMissing, quote, readDataFile, revealText } from "@ws/repo";
import { PromptRootsError } from "../error.js";
import { BUILD_LOG_KEY, buildLogPath } from "./layout.js";

/** A team's `build-log.json`, or `undefined` when it has none. */
export function readBuildLog(projectRoot: string, teamDir: string): Record<string, unknown> | undefined {
  const path = buildLogPath(teamDir);
  try {
    const log: unknown = JSON.parse(decodeLeniently(readDataFile(join(projectRoot, path))));
    if (!isMap(log)) throw new Error("it is not a JSON object");
    return log;
  } catch (cause) {
    if (isMissing(cause)) return undefined;
    const reason = revealText((cause as Error).message);
    throw new PromptRootsError(finding("build-log-corrupt", { path: quote(path), reason }), { cause });
  }
}

export function hashMapOf(log: Record<string, unknown> | undefined): Record<string, unknown> | undefined {
  const map = log?.[BUILD_LOG_KEY];
  return isMap(map) ? map : undefined;
}
