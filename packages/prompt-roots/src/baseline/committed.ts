import { join } from "node:path";
import { writeFileSafely } from "@ws/appdata";
import { isMissing, readDataFile, revealText, sha256 } from "@ws/repo";
import { PromptRootsError } from "../error.js";
import { prepareDataFolder, requireNoLink } from "../safe-write.js";
import { NewerVersion, formatState, parseState, parseVersioned, type State } from "./state.js";

/** The team's copy of the workspace baseline. */
export const BASELINE_FILE = ".ws/prompt-roots.json";

export interface Committed {
  /** Identifies the file's text, whatever its line ends; "" when there is none. */
  id: string;
  /** Parsed on first use: a review with a seal and no changes never needs it. */
  read(): { state?: State; problem?: PromptRootsError };
}

export function openCommitted(root: string, hasSeal: boolean): Committed {
  let bytes: Buffer;
  try {
    bytes = readDataFile(join(root, BASELINE_FILE));
  } catch (error) {
    return { id: "", read: () => (isMissing(error) ? {} : { problem: toProblem(error, hasSeal) }) };
  }
  let result: ReturnType<Committed["read"]> | undefined;
  const parse = (): ReturnType<Committed["read"]> => {
    try {
      const state = parseState(parseVersioned(bytes));
      // Anyone can write this file, so it cannot vouch for what only the seal may say.
      for (const entry of state.entries.values()) {
        if (entry.local) delete entry.local;
        if (entry.foreign !== undefined) delete entry.foreign;
        if (entry.owned) delete entry.owned;
      }
      return { state };
    } catch (error) {
      return { problem: toProblem(error, hasSeal) };
    }
  };
  const id = sha256(bytes.includes(13) ? bytes.toString().replaceAll("\r\n", "\n") : bytes);
  return { id, read: () => (result ??= parse()) };
}

function toProblem(cause: unknown, hasSeal: boolean): PromptRootsError {
  if (cause instanceof NewerVersion) {
    return new PromptRootsError("baseline-too-new", `A newer version of ws wrote ${BASELINE_FILE}. Upgrade ws.`);
  }
  const reason = revealText((cause as Error).message);
  const fix = hasSeal
    ? 'Review with "ws roots diff", then run "ws roots accept" without paths, which rewrites it.'
    : `Run "git checkout HEAD -- ${BASELINE_FILE}", then "ws roots diff" and "ws roots accept".`;
  return new PromptRootsError("baseline-corrupt", `${BASELINE_FILE} cannot be used: ${reason}. ${fix}`, { cause });
}

/** Writes the file unless it already says this, and returns its id. */
export function writeCommitted(root: string, state: State, current: Committed): string {
  const text = formatState(state);
  const id = sha256(text);
  if (id === current.id) return id;
  prepareDataFolder(root);
  requireNoLink(root, BASELINE_FILE);
  writeFileSafely(join(root, BASELINE_FILE), text);
  return id;
}
