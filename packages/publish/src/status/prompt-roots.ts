import { existsSync, realpathSync } from "node:fs";
import { join, relative } from "node:path";
import { findSealedAncestor, hasSeal, type Explanation, type Review } from "@ws/prompt-roots";
import { BASELINE_FILE, IN_PROJECT } from "@ws/repo";
import { ok, warn, type Check, type CheckContext, type CheckResult } from "@ws/status-checks";
import { loadUserWorkspace, loadWorkspace, showPath, userAddress, type Workspace } from "@ws/workspace";
import { reviewRoots, type ReadOptions } from "../roots/review.js";
import { tableFor, type TableOptions } from "../survey/recall.js";
import { firstFew } from "./first-few.js";

/** Gives the changes to name. */
export type Explain = (review: Review) => Explanation[];

/** Names paths only, and only to the person: a changed file is exactly what the model should not be handed. */
export function promptRootsCheck(
  workspace: Workspace,

  explain: Explain,
  options: ReadOptions,
): Check {
  return {
    id: "prompt-roots",
    mandatory: true,
    check(context) {
      if (isPlainHomeFolder(workspace, context.home)) return ok("Not in a workspace.");
      const review = reviewRoots(workspace, { ...context, ...options, isReadOnly: true });
      const own = judge(review, explain);
      const above = review.baseline === "seal" ? undefined : judgeAncestor(context, review.root, explain);
      if (above?.status !== "warn") return own;
      return own.status === "warn" ? { ...above, message: `${above.message} Here: ${own.message}` } : above;
    },
  };
}

/** A person's own files hold in every project, so once they have a seal every start reviews them. */
export function userRootsChecks({ env, home, build }: TableOptions, explain: Explain): Check[] {
  const context = { env, home };
  const workspace = loadUserWorkspace(context);
  if (!hasSeal(workspace.root, { ...context, mounts: workspace.mounts })) return [];
  const shown: Explain = (review) =>
    explain(review).map((change) => ({ ...change, path: showPath(workspace, change.path) }));
  function check(): CheckResult {
    const table = tableFor(workspace, { ...context, build });
    const review = reviewRoots(workspace, { ...context, snapshot: table?.snapshot, isReadOnly: true });
    table?.save();
    return judge(review, shown, userAddress(workspace));
  }
  return [{ id: "user-prompt-roots", mandatory: true, check }];
}

function judge(review: Review, explain: Explain, { ws } = IN_PROJECT): CheckResult {
  const { root, findings, hiddenText, problems, baseline, rootCount } = review;
  // What has words to it comes first, since only a few are named.
  const changes = explain(review).sort(
    (a, b) => Number(a.mild !== undefined) - Number(b.mild !== undefined) || b.words.length - a.words.length,
  );
  const changed = new Set(changes.map(({ path }) => path));
  if (changed.size > 0) {
    const subject = changed.size === 1 ? "1 file that agents obey has" : `${changed.size} files that agents obey have`;
    const hidden = hiddenText.some(({ path }) => findings.some((finding) => finding.path === path))
      ? ", with hidden text"
      : "";
    const pulled =
      findings.some(({ acceptedByTeam }) => acceptedByTeam) &&
      findings.every(({ path, acceptedByTeam }) => acceptedByTeam ?? !changed.has(path))
        ? ` to match ${existsSync(join(root, BASELINE_FILE)) ? "the committed baseline" : "the upstream branch"}`
        : "";
    return warn(
      `${subject} changed${pulled}${hidden}: ${firstFew(changes.map(({ path, words }) => (words.length > 0 ? `${path} (${words.join(", ")})` : path)))}.`,
      `Run \`${ws("roots review")}\`. Or see \`${ws("roots diff")}\`, then run \`${ws("roots accept")}\` or \`${ws("roots restore")} PATH\`.`,
    );
  }
  if (problems[0]) return warn(problems[0].message, `Run \`${ws("roots diff")}\` for details.`);
  if (baseline !== "none") return ok(`${rootCount} unchanged.`);
  if (!existsSync(join(root, ".ws/published.json"))) return ok("Nothing is recorded yet; `ws roots accept` does that.");
  return warn(
    "This workspace has published files but no baseline, so changes to what agents obey go unseen.",
    "Review `ws roots list`, and run `ws roots accept`.",
  );
}

/** A planted `ws.yaml` or `.git` makes any subfolder look like a workspace of its own. */
function judgeAncestor(context: CheckContext, root: string, explain: Explain): CheckResult | undefined {
  const ancestor = findSealedAncestor(root, context);
  // A sealed home folder must not be scanned at the start of every new project below it.
  if (ancestor === undefined || (existsSync(context.home) && ancestor === realpathSync(context.home))) return undefined;
  const result = judge(reviewRoots({ ...loadWorkspace(ancestor), root: ancestor }, context), explain);
  const where = relative(root, ancestor);
  return { ...result, message: `In the workspace above (${where}): ${result.message}`, fix: `Go there. ${result.fix}` };
}

/** The user-level hook also runs when a harness is started in the home folder, where a scan would take minutes. */
function isPlainHomeFolder({ root, configured }: Workspace, home: string): boolean {
  return !configured && !relative(root, home).startsWith("..") && !existsSync(join(root, ".ws"));
}
