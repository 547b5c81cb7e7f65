import { instructionNames, KIND_NOUNS, parseAt, type Load, type Miss } from "@ws/harnesses";
import { diffOf } from "@ws/outputs";
import {
  escapeRegExp,
  finding,
  groupBy,
  isPlainPath,
  isPrivate,
  nameOf,
  once,
  slugify,
  toLf,
  uniqueBy,
  withoutHtmlComments,
  type Diagnostic,
} from "@ws/repo";
import { packageOf } from "@ws/workspace";
import { textAt } from "../surveys.js";
import type { Inspection } from "./inspection.js";

const DIFF_LINES = 12;
/** Two main instruction files are twins only where they share this much of their lines. */
const SHARED_PART = 0.6;

interface Copy extends Pick<Load, "kind" | "path"> {
  /** The harness's folder that holds it, such as `.claude`. */
  home: string;
  identity: string;
}

function copyOf({ session, view }: Inspection, { kind, path, name }: Load | Miss): Copy {
  const folder = packageOf(session.project, path);
  const inPackage = folder === "." ? path : path.slice(folder.length + 1);
  const isMain = kind === "rule" && instructionNames(view.targets).some((main) => nameOf(main) === nameOf(path));
  const stem = kind === "rule" ? nameOf(path).replace(/(?:\.instructions)?\.\w+$/, "") : name;
  return {
    kind,
    path,
    home: isMain ? inPackage : (inPackage.split("/")[0] ?? ""),
    identity: `${folder} ${kind} ${isMain ? "/" : slugify(stem)}`,
  };
}

export function findDriftedTwins(inspection: Inspection): Diagnostic[] {
  const { session, view, surveys, isOutput } = inspection;
  const items = surveys
    .flatMap(({ loads, misses }) => [...loads.filter(({ entry, importedBy }) => !entry && !importedBy), ...misses])
    .filter(({ kind, path }) => kind !== "hook" && kind !== "mcp" && isPlainPath(path) && !isOutput(path));
  const copies = uniqueBy(items, ({ path }) => path).map((item) => copyOf(inspection, item));
  const bodyOf = (path: string): string => {
    const { fields, body } = parseAt(view, path) ?? {};
    return path.endsWith(".toml") ? String(fields?.developer_instructions ?? fields?.prompt ?? "") : toLf(body ?? "");
  };
  // A copy may differ in layout, and in which harness and folder it names.
  const names = once(
    () =>
      new RegExp(
        `\\.?\\b(?:${view.targets
          .flatMap(({ label, id }) => [label, id])
          .map(escapeRegExp)
          .join("|")}|gemini|agents|github)\\b`,
        "gi",
      ),
  );
  const linesOf = (path: string): string[] =>
    withoutHtmlComments(bodyOf(path))
      .replace(names(), "")
      .split("\n")
      .map((line) => line.replace(/\s+/g, ""))
      .filter(Boolean);
  const pointsTo = (from: string, to: string): boolean =>
    textAt(view, from).includes(to) && linesOf(from).length <= linesOf(to).length / 2 + 2;
  const differ = (first: Copy, other: Copy): boolean => {
    const [ours, theirs] = [linesOf(first.path), linesOf(other.path)];
    if (
      first.home === other.home ||
      ours.join("") === theirs.join("") ||
      pointsTo(first.path, other.path) ||
      pointsTo(other.path, first.path)
    )
      return false;
    const known = new Set(ours);
    return (
      !first.identity.endsWith(" /") ||
      theirs.filter((line) => known.has(line)).length >= SHARED_PART * Math.max(ours.length, theirs.length)
    );
  };
  return [...groupBy(copies, ({ identity }) => identity).values()].flatMap((same) =>
    same.flatMap((copy, index) => {
      const first = same.slice(0, index).find((earlier) => differ(earlier, copy));
      if (!first) return [];
      const isShown = ![first, copy].some(({ path }) => isPrivate(session.exposureAt(path)));
      const diff =
        isShown &&
        diffOf({ before: `${bodyOf(first.path).trim()}\n`, after: `${bodyOf(copy.path).trim()}\n` }, DIFF_LINES);
      return {
        ...finding("drifted-twin", { noun: KIND_NOUNS[copy.kind], other: first.path }, { file: copy.path }),
        ...(diff && { diff }),
      };
    }),
  );
}
