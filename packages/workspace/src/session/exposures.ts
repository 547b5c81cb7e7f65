import { RenderError, findProgram, finding, isInCheckout, openExposures, type Disk, type Exposure } from "@ws/repo";
import { ignoringRuleFinder } from "../paths/ignored.js";

/** Who can see each file of a workspace. Without git, it stops at a file that `.gitignore` may cover. */
export function exposuresIn(disk: Disk, ignored: () => ReadonlySet<string>): (path: string) => Exposure {
  const exposureAt = openExposures(disk, ignored);
  if (!disk.hasGit || findProgram("git", process.env) !== undefined || !isInCheckout(disk.root)) return exposureAt;
  const ignoringRule = ignoringRuleFinder(disk);
  return (path) => {
    const rule = ignoringRule(path);
    if (!rule) return exposureAt(path);
    throw new RenderError(finding("git-failed.absent", { pattern: rule.pattern, file: rule.file }, { file: path }));
  };
}
