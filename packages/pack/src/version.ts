import { askGit, finding, type Diagnostic } from "@ws/repo";

/** Whether `places` have changed since the commit that gave `manifest` this version. Paths count from `folder`. */
export function findSameVersion(
  folder: string,
  manifest: string,
  version: unknown,
  places: readonly string[],
): Diagnostic[] {
  if (typeof version !== "string") return [];
  const ask = (...args: string[]): string => String(askGit(folder, args) ?? "").trim();
  const isCommitted = ask("cat-file", "blob", `HEAD:./${manifest}`).includes(`"${version}"`);
  const since =
    isCommitted &&
    ask("log", "-1", "--format=%H", "--no-show-signature", "--no-textconv", `-S"${version}"`, "--", manifest);
  const changed =
    since &&
    (ask("diff", "--name-only", "--no-ext-diff", since, "--", ...places) ||
      ask("ls-files", "--others", "--exclude-standard", "--", ...places));
  return changed ? [finding("same-version", { version })] : [];
}
