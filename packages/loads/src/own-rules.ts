import { filesByTemplate, settingsAt, type PermissionRule, type Target, type View } from "@ws/harnesses";
import type { Tree } from "@ws/repo";
import type { Project } from "@ws/workspace";
import { textAt } from "./surveys.js";

export interface StatedRule {
  rule: PermissionRule;
  path: string;
  at?: string[];
}

/** The permission rules in a harness's own files, less those that it drops. */
export function statedRules(target: Target, view: View, folder = "."): StatedRule[] {
  const { paths = [], rules } = target.kinds.permission?.read ?? {};
  return paths
    .flatMap((template) => filesByTemplate(view, folder, template))
    .flatMap((path) =>
      (rules?.(textAt(view, path), settingsAt(target, view, path) ?? {}) ?? []).map((one) => ({ ...one, path })),
    );
}

export function ownRules(project: Project, tree: Tree, target: Target): PermissionRule[] {
  return statedRules(target, project.view(".", tree)).map(({ rule }) => rule);
}
