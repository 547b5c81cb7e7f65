import { readFileSync, rmSync, statSync } from "node:fs";
import { basename } from "node:path";
import { decodeText, encodeText, withFileLock, writeFileSafely, type DecodedText } from "@ws/appdata";
import { editHookFile } from "@ws/overrides-render/publish";
import { isStatusHookCommand, type HookTarget } from "@ws/status-checks";
import { TIMEOUT_SECONDS } from "../publish/status-hook.js";

export type HookChange = "installed" | "removed" | "unchanged";

const MAX_BYTES = 64 * 1024 * 1024;

/** Makes `command` the one status hook in a user's file, or with `undefined` takes it out. Other hooks stay. */
export function setUserHook(path: string, target: HookTarget, command: string | undefined): HookChange {
  // The lock would create the harness's folder.
  if (command === undefined && !statSync(path, { throwIfNoEntry: false })) return "unchanged";
  return withFileLock(path, () => {
    const { text, encoding } = readHookFile(path);
    const isPlugin = path.endsWith(".js");
    const isInstalled = isStatusHookCommand(text);
    if (command === undefined) {
      if (!isInstalled) return "unchanged";
      const rest = isPlugin ? "" : editHookFile({ target, text, remove: isStatusHookCommand });
      if (rest === text) return "unchanged";
      if (basename(path).startsWith("ws-status.") && holdsNothing(rest)) rmSync(path);
      else writeFileSafely(path, encodeText(rest.trim() === "" ? "{}\n" : rest, encoding));
      return "removed";
    }

    if (isPlugin && text.trim() !== "" && !isInstalled) throw refusal(`${path} was not written by ws. Rename it.`);
    // An entry that moves in its list needs a new approval in Codex, so a current one is left where it is.
    if (!isPlugin && text.includes(JSON.stringify(command))) return "unchanged";
    const add = { event: "SessionStart", command, timeout: TIMEOUT_SECONDS };
    const next = editHookFile({ target, text: isPlugin ? "" : text, add, remove: isStatusHookCommand });
    if (next === text) return "unchanged";
    writeFileSafely(path, encodeText(next, encoding));
    return "installed";
  });
}

function holdsNothing(json: string): boolean {
  return /^[\s{}[\]:,]*$/.test(json.replace(/"version"\s*:\s*1|"hooks"|"sessionStart"/gi, ""));
}

function readHookFile(path: string): DecodedText {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) return { text: "", encoding: "utf8" };
  if (!stats.isFile()) throw refusal(`${path} is not a regular file.`);
  if (stats.size > MAX_BYTES) throw refusal(`${path} is over the 64 MiB limit for a JSON file.`);
  const decoded = decodeText(readFileSync(path));
  if (!decoded) throw refusal(`${path} is not valid text. Save it as UTF-8.`);
  return decoded;
}

function refusal(message: string): Error {
  return Object.assign(new Error(message), { code: "hook-file-refused" });
}
