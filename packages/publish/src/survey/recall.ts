// How the outputs stand, from an earlier run. This loads none of the planner, since the status hook asks at every start.
import type { Drift } from "@ws/outputs";
import {
  factsHold,
  folderInRepository,
  isInCheckout,
  listIgnored,
  openStampTable,
  plainLinkReader,
  sameData,
  type Diagnostic,
  type Facts,
  type StampTable,
} from "@ws/repo";
import { findPackages, type Workspace } from "@ws/workspace";
import type { HomeOptions } from "../roots/review.js";

/** How the outputs stand to the notes. */
export interface Survey {
  /** Each output that is not as the notes say is an error here. */
  diagnostics: Diagnostic[];
  /** What the harnesses reject or cannot reach, whoever wrote it. */
  faults: Diagnostic[];
  /** The findings that `acknowledge:` has taken out of `diagnostics`. */
  acknowledged?: Diagnostic[];
  drift: Omit<Drift, "before" | "after">[];
  noteCount: number;
  /** How many files hold an output. */
  fileCount: number;
}

export interface TableOptions extends HomeOptions {
  /**
   * Tells this build of the calling program from any other. With it, ws keeps a table of file stamps in the person's state
   * folder, and reads only what has changed since. Default: it keeps nothing, and reads everything.
   */
  build?: string;
}

/** A survey, with all that it rests on. */
export interface KeptSurvey {
  survey: Survey;
  conditions: string;
  facts: Facts;
  markers: string[];
  packages: readonly string[];
}

export const SURVEY = "survey";

export function tableFor({ root }: Workspace, { build, env, home }: TableOptions): StampTable | undefined {
  return build === undefined ? undefined : openStampTable({ root, env, home }, build);
}

/** What a plan depends on that no snapshot is asked for. Undefined where that is too much to list. */
export function conditionsOf({ root, isUser, config, diagnostics }: Workspace): string | undefined {
  if (isUser || plainLinkReader(root)) return undefined;
  return JSON.stringify([config, diagnostics, isInCheckout(root), folderInRepository(root)]);
}

/** The last survey, if the disk and git still give each answer that they gave then. */
export function recallSurvey(workspace: Workspace, { kept, snapshot, stampOf }: StampTable): Survey | undefined {
  const last = kept(SURVEY) as KeptSurvey | undefined;
  const seen = { root: workspace.root, snapshot };
  if (!last || last.conditions !== conditionsOf(workspace) || !factsHold({ ...seen, stampOf }, last.facts))
    return undefined;
  const packages = findPackages(seen, new Set(last.markers), listIgnored(seen) ?? new Set());
  return sameData(packages, last.packages) ? last.survey : undefined;
}
