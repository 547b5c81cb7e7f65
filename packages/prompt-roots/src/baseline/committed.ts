import { join } from "node:path";
import {
  conflictSides,
  decodeLeniently,
  findConflict,
  indentUnitOf,
  isMissing,
  mendCommas,
  once,
  openDisk,
  readDataFile,
  revealText,
  saysTheSame,
  sha256,
  writeRecordFile,
  type Rooted,
} from "@ws/repo";
import { PromptRootsError } from "../error.js";
import { prepareDataFolder, requireNoLink } from "../safe-write.js";
import { NewerVersion, type State } from "./state.js";
import { formatBaseline, parseBaseline } from "./team-format.js";

/** The team's copy of the workspace baseline. */
export const BASELINE_FILE = ".ws/prompt-roots.json";

export interface Committed {
  /** Identifies the file's text, whatever its line ends; "" when there is none. */
  id: string;
  /** Parsed on first use: a review with a seal and no changes never needs it. */
  read(): { state?: State; problem?: PromptRootsError };
  /** Both sides, if the file has git's conflict markers. `read` then gives ours, or what `settle` has made of the two. */
  sides(): State[] | undefined;
  text?: string;
}

export function openCommitted({ root, mounts }: Rooted, hasSeal: boolean): Committed {
  // A person's own files have no team.
  if (mounts) return { id: "", sides: () => undefined, read: () => ({}) };
  let bytes: Buffer;
  try {
    bytes = readDataFile(join(root, BASELINE_FILE));
  } catch (error) {
    return {
      id: "",
      sides: () => undefined,
      read: () => (isMissing(error) ? {} : { problem: toProblem(error, hasSeal) }),
    };
  }
  const text = decodeLeniently(bytes);
  const parse = once((): { states: State[]; problem?: PromptRootsError } => {
    try {
      const sides = conflictSides(text);
      return { states: sides.map((side) => parseBaseline(Buffer.from(sides.length > 1 ? mendCommas(side) : side))) };
    } catch (error) {
      return { states: [], problem: toProblem(error, hasSeal) };
    }
  });
  const id = sha256(bytes.includes(13) ? bytes.toString().replaceAll("\r\n", "\n") : bytes);
  return {
    id,
    text,
    sides: () => (findConflict(text) !== undefined && parse().states.length > 1 ? parse().states : undefined),
    read: () => ({ state: parse().states[0], problem: parse().problem }),
  };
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
  const text = formatBaseline(state, indentUnitOf(current.text));
  const id = sha256(text);
  if (saysTheSame(current.text, text)) return current.id;
  prepareDataFolder(root);
  requireNoLink(root, BASELINE_FILE);
  writeRecordFile(openDisk(root), BASELINE_FILE, text);
  return id;
}
