import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { writeFileSafely } from "@ws/appdata";
import {
  askGit,
  BASELINE_FILE,
  formatJson,
  hashContent,
  hashData,
  listOf,
  once,
  orNothing,
  parseObject,
  peekText,
} from "@ws/repo";
import { stateOfReview, type Review } from "../review.js";
import { explainChanges, type Explanation } from "./explain.js";

const SHOWN_FILE = "shown.json";

/** Anyone can write the working copy of the baseline, so the team's word counts only once it is in a commit. */
function isBaselineCommitted(review: Review): boolean {
  const { committed, env } = stateOfReview(review);
  // Without one, that word was a commit in the first place.
  if (committed.id === "") return true;
  const atHead = askGit(review.root, ["cat-file", "blob", `HEAD:./${BASELINE_FILE}`], { env, timeoutMs: 2000 });
  return atHead !== undefined && hashContent(atHead) === committed.id;
}

/**
 * The changes that a banner should name now: all but the mild ones that an earlier banner has. Those that it gives
 * are remembered beside the seal, as exactly this content. They stay findings until they are accepted.
 */
export function takeAnnouncements(review: Review): Explanation[] {
  const { scan, folder } = stateOfReview(review);
  const all = explainChanges(review);
  if (!all.some(({ mild }) => mild)) return all;
  const markOf = ({ path }: Explanation): string =>
    hashData([path, scan.roots.get(path)?.entry.hash, scan.roots.get(path)?.entry.link]).slice(0, 32);
  const shown = new Set(listOf(parseObject(peekText(join(folder, SHOWN_FILE)))?.marks));
  const fresh = all.filter((change) => !change.mild || !shown.has(markOf(change)));
  const isCommitted = once(() => isBaselineCommitted(review));
  const remembered = all.filter(
    (change) => change.mild && (shown.has(markOf(change)) || change.mild !== "accepted-by-team" || isCommitted()),
  );
  if (remembered.some((change) => fresh.includes(change))) {
    // Where the seal cannot be written, as in a sandbox, the banner repeats.
    orNothing(() => {
      mkdirSync(folder, { recursive: true, mode: 0o700 });
      writeFileSafely(join(folder, SHOWN_FILE), formatJson({ version: 1, marks: remembered.map(markOf) }), {
        mode: 0o600,
        sync: false,
      });
    });
  }
  return fresh;
}
