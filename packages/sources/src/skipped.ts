// Nothing in a source is passed over without a word.
import { finding, firstOf, type Diagnostic } from "@ws/repo";
import type { SourceFile } from "@ws/workspace";
import type { Candidate } from "./convert.js";
import { findUnlistedSkills, type Bundle } from "./discover.js";
import type { Download } from "./download.js";

/** `picked` are the notes that are taken, and `bundles` those that were asked for. */
export function describeSkipped(
  { files, absent }: Download,
  bundles: readonly Bundle[],
  picked: readonly Candidate[],
  picksAll: boolean,
): Diagnostic[] {
  const say = (paths: readonly string[], reason: string, severity: "info" | "warning" = "info"): Diagnostic[] =>
    paths.length > 0 ? [finding("source-skipped", { paths: firstOf(paths), reason }, { severity })] : [];
  const isWanted = (path: string): boolean =>
    picked.some(({ files: own }) => [...own.values()].some(({ bytes }) => files.get(path)?.bytes.equals(bytes)));
  return [
    ...say(absent.submodules, "ws fetches no submodule. Add its repository by itself", picksAll ? "warning" : "info"),
    ...say(absent.large.filter(isWanted), "Git LFS keeps the content elsewhere", "warning"),
    ...say(
      bundles.flatMap(({ plugin, unread = [] }) => unread.map((key) => `"${key}" of ${plugin}`)),
      "only an installed plugin can have that",
    ),
    ...say(picksAll ? findUnlistedSkills(files, bundles) : [], "it is a skill that the source does not list"),
  ];
}

export function withoutPointers({ files, absent }: Download, candidate: Candidate): Candidate {
  const isPointer = ({ bytes }: SourceFile): boolean =>
    absent.large.some((path) => files.get(path)?.bytes.equals(bytes));
  return { ...candidate, files: new Map([...candidate.files].filter(([, file]) => !isPointer(file))) };
}
