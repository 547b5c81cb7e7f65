import { join } from "node:path";
import {
  BASELINE_FILE,
  conflictSides,
  decodeLeniently,
  findConflict,
  finding,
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
    return new PromptRootsError(finding("baseline-too-new.baseline"));
  }
  const reason = revealText((cause as Error).message);
  return new PromptRootsError(finding("baseline-corrupt.unusable", { reason, hasSeal }), { cause });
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
