import { isMap } from "@ws/repo";
import type { Kind } from "../canon/kinds.js";
import type { Target } from "./target.js";

type Kinds = Target["kinds"];

/** What differs from a project's cell. A kind that is left out is the same, and one that is `null` has no place. */
export type KindChanges = {
  [K in keyof Kinds]?:
    (Partial<Exclude<Kinds[K], string | undefined>> & (K extends "rule" ? RuleFileChange : unknown)) | null;
};

interface RuleFileChange {
  /** Another path for its rule files. */
  fileAt?: string;
}

/** Which of two items with one name a harness takes. `merged`: it joins their keys. `either`: that cannot be predicted. */
export type Precedence = "user" | "project" | "both" | "neither" | "either" | "merged";

/** Where a harness keeps what applies to all of a person's projects. Paths count from the home folder. */
export interface UserFacts {
  folder: string;
  /** The variable that moves the folder: to its value, or to `below` in that. */
  movedBy?: { variable: string; below?: string };
  /** Files beside the folder, which lie inside it once it is moved. */
  filesBeside?: string[];
  /** Further folders of its own, which never move. */
  otherFolders?: string[];
  /** `isMoved` says of any harness whether its folder is not in the usual place. */
  kinds: (isMoved: (id: string) => boolean) => KindChanges;
  /** The files that it obeys, and with a closing slash the folders of them. Nothing else in the home folder is looked at. */
  roots: string[];
  /** Folders among those that the harness fills and updates by itself. */
  ownFolders?: string[];
  /** Instructions, hooks and permission rules always add up. */
  wins?: Partial<Record<Kind, Precedence>>;
}

export function changedKinds(original: Kinds, changes: KindChanges): Kinds {
  const cells = Object.entries(original).flatMap(([kind, cell]: [string, unknown]) => {
    const change = changes[kind as Kind];
    if (change === null) return [];
    return [[kind, change && isMap(cell) ? { ...cell, ...change } : cell]];
  });
  const kinds = Object.fromEntries(cells) as Kinds;
  const path = changes.rule?.fileAt;
  if (path && kinds.rule?.file) kinds.rule = { ...kinds.rule, file: { ...kinds.rule.file, path, alsoAt: undefined } };
  return kinds;
}

/** A target with other paths. */
export function withKindChanges(target: Target, changes: KindChanges): Target {
  return { ...target, kinds: changedKinds(target.kinds, changes) };
}

/** For `roots`: these paths below a folder. */
export function below(folder: string, names: string): string[] {
  return names.split(" ").map((name) => `${folder}/${name}`);
}
