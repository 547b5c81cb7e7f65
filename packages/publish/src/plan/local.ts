import { finding, groupBy, unique, type Diagnostic, type IgnoreRule } from "@ws/repo";
import type { Session } from "@ws/workspace";

// An output that git ignores is local: no clone has it, and its record stays out of git too.

/** The rule that ignores each of these paths. */
export function findLocalOutputs(session: Session, paths: readonly string[]): Map<string, IgnoreRule> {
  const { base, ignoringRule } = session;
  return new Map(
    unique(paths).flatMap((path) => {
      const rule = ignoringRule(base().real(path) ?? path);
      return rule ? [[path, rule] as const] : [];
    }),
  );
}

/** Names each ignore rule once, when it first keeps an output out of git. */
export function describeLocalOutputs({ history }: Session, local: ReadonlyMap<string, IgnoreRule>): Diagnostic[] {
  const { files = {}, parts = {} } = history.local?.manifest ?? {};
  const known = new Set([...Object.keys(files), ...Object.values(parts).map(({ file }) => file)]);
  return [...groupBy(local, ([, { file, pattern }]) => `${file} ${pattern}`).values()]
    .filter((same) => !same.some(([path]) => known.has(path)))
    .map(([[path, { file, pattern }], ...others]) => {
      return finding("ignored-output.published", { pattern, file, path, count: others.length }, { file });
    });
}
