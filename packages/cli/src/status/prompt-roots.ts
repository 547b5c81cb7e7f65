import { existsSync } from "node:fs";
import { join, relative } from "node:path";
import type { Workspace } from "@ws/overrides-render/workspace";
import type { Review } from "@ws/prompt-roots";
import { ok, warn, type Check } from "@ws/status-checks";
import { reviewRoots } from "../roots/review.js";
import { firstFew } from "./first-few.js";

/** Names paths only, and only to the person: a changed file is exactly what the model should not be handed. */
export function promptRootsCheck(workspace: Workspace, onReview: (review: Review) => void): Check {
  return {
    id: "prompt-roots",
    mandatory: true,
    check(context) {
      if (isPlainHomeFolder(workspace, context.home)) return ok("Not in a workspace.");
      const review = reviewRoots(context, workspace);
      onReview(review);
      const { findings, hiddenText, problems, baseline, rootCount } = review;
      const changed = new Set(findings.map(({ path }) => path));
      if (changed.size > 0) {
        const subject =
          changed.size === 1 ? "1 file that agents obey has" : `${changed.size} files that agents obey have`;
        const hidden = hiddenText.some(({ path }) => changed.has(path)) ? ", with hidden text" : "";
        const pulled = findings.every(({ acceptedByTeam }) => acceptedByTeam) ? " to match the committed baseline" : "";
        return warn(
          `${subject} changed${pulled}${hidden}: ${firstFew([...changed])}.`,
          "Review with `ws roots diff`, then run `ws roots accept` or `ws roots restore PATH`.",
        );
      }
      if (problems[0]) return warn(problems[0].message, "Run `ws roots diff` for details.");
      return ok(baseline === "none" ? "No baseline yet; `ws roots accept` makes one." : `${rootCount} unchanged.`);
    },
  };
}

/** The user-level hook also runs when a harness is started in the home folder, where a scan would take minutes. */
function isPlainHomeFolder({ root, configured }: Workspace, home: string): boolean {
  return !configured && !relative(root, home).startsWith("..") && !existsSync(join(root, ".ws"));
}
