import { isUtf8 } from "node:buffer";
import { randomBytes } from "node:crypto";
import { findInGit, groupBy, isSha256, isUtf16, maskSecrets, revealText, stricter } from "@ws/repo";
import { selectPaths } from "./accept.js";
import { secrecyIn } from "./baseline/record.js";
import { openStore, type Sealed, type Store } from "./baseline/store.js";
import type { Finding } from "./findings.js";
import { loadDiff } from "./lazy.js";
import { stateOfReview, type Review, type ReviewState } from "./review.js";
import { entryOf, hashOfPieces } from "./scan/entry.js";
import { hashRoot } from "./scan/fingerprint.js";
import type { RootSettings } from "./settings.js";

/** What changed in one root. */
export interface RootDiff {
  path: string;
  findings: Finding[];
  /** Unified hunks, with control and invisible characters escaped. Empty when there is no text to compare. */
  patch: string;
  /** Why the patch is empty or not the whole truth. */
  note?: string;
}

const MAX_DIFF_BYTES = 4 * 1024 * 1024;
const MAX_EDITS = 2000;
const NOTHING: Sealed = { bytes: Buffer.alloc(0), secrecy: "none" };

/** The exact accepted bytes, from the seal or else from git's history, checked against the accepted hash. */
export function acceptedBytes(
  root: string,
  reviewed: ReviewState,
  store: Store,
  path: string,
  hash: string,
): Buffer | undefined {
  const isAccepted = (bytes: Buffer): boolean =>
    hashRoot(path, bytes) === hash || hashOfPieces(entryOf(path, bytes)) === hash;
  const sealed = store.get(hash);
  if (sealed?.secrecy === "none" && isAccepted(sealed.bytes)) return sealed.bytes;
  return findInGit(root, reviewed.scan.roots.get(path)?.real ?? path, isAccepted, reviewed.env);
}

/** One diff for each changed root among `paths` (default: all). Secret values are masked on both sides. */
export function diffRoots(review: Review, paths?: readonly string[]): RootDiff[] {
  const reviewed = stateOfReview(review);
  const isSelected = selectPaths(review, paths);
  const store = openStore(reviewed.folder);
  const salt = reviewed.seal?.salt ?? randomBytes(16).toString("hex");
  const byPath = groupBy(
    review.findings.filter(({ path }) => isSelected(path)),
    ({ path }) => path,
  );

  function sideOf(path: string, hash: string | undefined): Sealed | undefined {
    if (!isSha256(hash)) return NOTHING;
    const seen = reviewed.scan.contents.get(hash);
    const sealed = seen ? undefined : store.get(hash);
    if (sealed && sealed.secrecy !== "none") return sealed;
    const bytes = seen ?? acceptedBytes(review.root, reviewed, store, path, hash);
    return bytes && { bytes, secrecy: "none" };
  }

  function diffContent(path: string): Pick<RootDiff, "patch" | "note"> {
    const hashes = [reviewed.base?.entries.get(path)?.hash, reviewed.scan.roots.get(path)?.entry.hash];
    if (hashes[0] === hashes[1]) return { patch: "" };
    const [before, after] = hashes.map((hash) => sideOf(path, hash));
    if (!after || Math.max(after.bytes.length, before?.bytes.length ?? 0) > MAX_DIFF_BYTES)
      return { patch: "", note: "The file is too large to compare." };
    const sides = [before ?? NOTHING, after];
    if (sides.some(({ bytes }) => !isUtf16(bytes) && bytes.includes(0) && !isUtf8(bytes)))
      return { patch: "", note: "Binary content." };
    const secrecy = sides
      .map((side) => (side.secrecy === "none" ? secrecyIn(reviewed.scan, path, side.bytes) : side.secrecy))
      .reduce(stricter);
    const [from = "", to = ""] = sides.map((side) =>
      side.secrecy !== "none" || side === NOTHING ? side.bytes.toString() : maskSecrets(side.bytes, secrecy, salt),
    );
    const notes = [
      ...(before ? [] : ["The accepted content is not on this machine, so the whole file is shown."]),
      ...(secrecy === "none" ? [] : ["Values are hidden, as this file may hold secrets. Open it to read them."]),
    ];
    return { patch: patchOf(from, to), ...(notes.length > 0 && { note: notes.join(" ") }) };
  }

  return [...byPath].map(([path, findings]) => {
    if (findings.every(({ baseline }) => baseline === "build-log")) {
      return { path, findings, patch: "", note: "A build log holds hashes only, so there is no text to compare with." };
    }
    const diff = diffContent(path);
    if (diff.patch === "" && findings.some(({ part }) => part === "settings")) {
      const show = ({ include, exclude, unfenced }: RootSettings): string =>
        `include: ${JSON.stringify(include)}\nexclude: ${JSON.stringify(exclude)}\nunfenced: ${unfenced}\n`;
      diff.patch = patchOf(show(reviewed.settings), show(reviewed.requested));
    }
    return { path, findings, ...diff };
  });
}

function patchOf(before: string, after: string): string {
  const hunks = loadDiff().structuredPatch("", "", before, after, "", "", {
    context: 3,
    maxEditLength: MAX_EDITS,
  })?.hunks;
  const marked = (text: string, mark: string): string[] =>
    text === ""
      ? []
      : text
          .replace(/\n$/, "")
          .split("\n")
          .map((line) => mark + line);
  const lines = hunks
    ? hunks.flatMap((hunk) => [
        `@@ -${hunk.oldStart},${hunk.oldLines} +${hunk.newStart},${hunk.newLines} @@`,
        ...hunk.lines,
      ])
    : ["@@ the whole file @@", ...marked(before, "-"), ...marked(after, "+")];
  return lines
    .map(
      (line) =>
        `${line
          .split("\t")
          .map((piece) => revealText(piece))
          .join("\t")}\n`,
    )
    .join("");
}
