import { templatePattern, type PermissionRule, type Target } from "@ws/harnesses";
import { childPath, decodeLeniently, folderOf, type Tree } from "@ws/repo";
import type { Project } from "@ws/workspace";

/** The files in one folder that a path template gives. */
export function filesOf(tree: Tree, template: string): string[] {
  if (!template.includes("{")) return [template];
  const pattern = new RegExp(`^${templatePattern(template)}$`);
  return tree
    .list(folderOf(template))
    .map((name) => childPath(folderOf(template), name))
    .filter((path) => pattern.test(path));
}

/** The permission rules in a harness's own files. */
export function ownRules({ parse }: Project, tree: Tree, { kinds: { permission } }: Target): PermissionRule[] {
  const { paths = [], rules } = permission?.read ?? {};
  return paths
    .flatMap((template) => filesOf(tree, template))
    .flatMap((path) => {
      const bytes = tree.read(path);
      return (bytes && rules?.(decodeLeniently(bytes), parse(path, bytes).fields ?? {})) ?? [];
    })
    .map(({ rule }) => rule);
}
