import { existsSync, realpathSync } from "node:fs";
import { join, relative } from "node:path";
import { loadWorkspace, type Workspace } from "@ws/overrides-render/workspace";
import { findSealedAncestor, type Review } from "@ws/prompt-roots";
import { ok, warn, type Check, type CheckContext, type CheckResult } from "@ws/status-checks";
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
      const own = judge(review);
      const above = review.baseline === "seal" ? undefined : judgeAncestor(context, review.root);
      if (above?.status !== "warn") return own;
      return own.status === "warn" ? { ...above, message: `${above.message} Here: ${own.message}` } : above;
    },
  };
}

function judge({ root, findings, hiddenText, problems, baseline, rootCount }: Review): CheckResult {
  const changed = new Set(findings.map(({ path }) => path));
  if (changed.size > 0) {
    const subject = changed.size === 1 ? "1 file that agents obey has" : `${changed.size} files that agents obey have`;
    const hidden = hiddenText.some(({ path }) => changed.has(path)) ? ", with hidden text" : "";
    const pulled = findings.every(({ acceptedByTeam }) => acceptedByTeam) ? " to match the committed baseline" : "";
    return warn(
      `${subject} changed${pulled}${hidden}: ${firstFew([...changed])}.`,
      "Review with `ws roots diff`, then run `ws roots accept` or `ws roots restore PATH`.",
    );
  }
  if (problems[0]) return warn(problems[0].message, "Run `ws roots diff` for details.");
  if (baseline !== "none") return ok(`${rootCount} unchanged.`);
  if (!existsSync(join(root, ".ws/published.json"))) return ok("No baseline yet; `ws roots accept` makes one.");
  return warn(
    "This workspace has published files but no baseline, so changes to what agents obey go unseen.",
    "Take .ws/prompt-roots.json from git, or review `ws roots list` and run `ws roots accept`.",
  );
}

/** A planted `ws.yaml` or `.git` makes any subfolder look like a workspace of its own. */
function judgeAncestor(context: CheckContext, root: string): CheckResult | undefined {
  const ancestor = findSealedAncestor(root, context);
  // A sealed home folder must not be scanned at the start of every new project below it.
  if (ancestor === undefined || (existsSync(context.home) && ancestor === realpathSync(context.home))) return undefined;
  const result = judge(reviewRoots(context, { ...loadWorkspace(ancestor), root: ancestor }));
  const where = relative(root, ancestor);
  return { ...result, message: `In the workspace above (${where}): ${result.message}`, fix: `Go there. ${result.fix}` };
}

/** The user-level hook also runs when a harness is started in the home folder, where a scan would take minutes. */
function isPlainHomeFolder({ root, configured }: Workspace, home: string): boolean {
  return !configured && !relative(root, home).startsWith("..") && !existsSync(join(root, ".ws"));
}
