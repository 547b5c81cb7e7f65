import type { Load, View } from "@ws/harnesses";
import { DEPENDENCY_FOLDERS, isAmong, isPlainPath, listNotCheckedOut, once, uniqueBy } from "@ws/repo";
import type { Session } from "@ws/workspace";
import { harnessesJudged, withoutSamples, type HarnessLoads } from "../surveys.js";

/** What the checks look at. */
export interface Inspection {
  session: Session;
  view: View;
  /** The harnesses whose own faults count. */
  judged: HarnessLoads[];
  /** With the usual harnesses too, for the files that all of them share. */
  surveys: HarnessLoads[];
  /** The instructions, skills, agents and commands that people wrote, each file once. */
  documents: Load[];
  /** ws wrote all of this file. */
  isOutput: (path: string) => boolean;
  /** Git would ignore it, so a build or a person may yet put it there. */
  mayComeLater: (path: string) => boolean;
}

export function inspect(session: Session, view: View, all: readonly HarnessLoads[]): Inspection {
  const surveys = withoutSamples(all, view.start);
  const judged = harnessesJudged(session);
  const isOutput = (path: string): boolean => session.records.files.has(path) || session.records.links.has(path);
  const absent = once(() => listNotCheckedOut(session.disk));
  const documents = surveys
    .flatMap(({ loads }) => loads)
    .filter(({ kind, path, entry }) => !entry && kind !== "permission" && isPlainPath(path) && !isOutput(path));
  return {
    session,
    view,
    surveys,
    judged: surveys.filter(({ target }) => judged.includes(target)),
    documents: uniqueBy(documents, ({ path }) => path),
    isOutput,
    mayComeLater: (path) =>
      [path, `${path}/any`].some((one) => session.ignoringRule(one) !== undefined) ||
      path.split("/").some((step) => DEPENDENCY_FOLDERS.includes(step)) ||
      (session.disk.hasGit && isAmong(absent(), path)),
  };
}
