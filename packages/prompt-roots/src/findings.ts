import { compareText, quote } from "@ws/repo";

/** One difference between a prompt root and its baseline. */
export interface Finding {
  /** Project-relative POSIX path, unescaped. */
  path: string;
  change: "added" | "removed" | "changed";
  /** `unfenced` is the text outside fences; `settings` is the `roots` section of `ws.yaml`. */
  part: "file" | "link" | "frontmatter" | "region" | "unfenced" | "settings";
  /** The region's id, when `part` is `region`. */
  region?: string;
  baseline: "workspace" | "build-log";
  /** The folder of the team whose build log disagrees. */
  team?: string;
  /** The file matches the committed baseline, but not the user's seal: usually a pull. */
  acceptedByTeam?: true;
}

/** Where a warning goes. `process.stderr` fits. */
export interface TextSink {
  write(text: string): unknown;
}

/** One line, safe to print: `'PATH': what happened`. */
export function describeFinding(finding: Finding): string {
  return `${quote(finding.path)}: ${describeChange(finding)}`;
}

function describeChange({ part, change, region }: Finding): string {
  switch (part) {
    case "file":
      return { added: "added", removed: "removed or unreadable", changed: "content changed" }[change];
    case "link":
      return `symbolic link ${change}`;
    case "frontmatter":
      return `frontmatter ${change}`;
    case "region":
      return `fenced region ${quote(region ?? "")} ${change}`;
    case "unfenced":
      return "text outside fences changed";
    case "settings":
      return "'roots' settings changed (the accepted ones stay in force)";
  }
}

/** Sorted, unique lines. Strings are taken as already described. */
export function describeFindings(findings: readonly (Finding | string)[]): string[] {
  const lines = findings.map((finding) => (typeof finding === "string" ? finding : describeFinding(finding)));
  return [...new Set(lines)].sort(compareText);
}

export function sortFindings(findings: Finding[]): Finding[] {
  return findings.sort(
    (a, b) => compareText(a.path, b.path) || compareText(a.part, b.part) || compareText(a.region ?? "", b.region ?? ""),
  );
}

/** The ids whose hashes differ between two maps, and how. Both kinds of baseline compare through this. */
export function compareHashes(
  before: Readonly<Record<string, unknown>>,
  after: Readonly<Record<string, unknown>>,
): [id: string, change: Finding["change"]][] {
  const changes: [string, Finding["change"]][] = [];
  for (const id of Object.keys(before)) {
    if (!Object.hasOwn(after, id)) changes.push([id, "removed"]);
    else if (before[id] !== after[id]) changes.push([id, "changed"]);
  }
  for (const id of Object.keys(after)) if (!Object.hasOwn(before, id)) changes.push([id, "added"]);
  return changes;
}
