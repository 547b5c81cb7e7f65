import { FRONTMATTER, decodeLeniently, groupBy, isSha256, maskSecrets, sameData, stricter } from "@ws/repo";
import { secrecyIn } from "../baseline/record.js";
import { openStore, type Store } from "../baseline/store.js";
import type { Finding } from "../findings.js";
import { stateOfReview, type Review, type ReviewState } from "../review.js";
import { NO_CONTENT } from "../scan/entry.js";
import { isNarrowRule } from "./narrow-rules.js";
import { describeSettings } from "./settings.js";

/** One changed root, for a person who has only a line to read. */
export interface Explanation {
  path: string;
  /** Such as "1 allow rule added". Empty where the findings say all that is known. */
  words: string[];
  /** Why it is enough to announce this change once, if it is. */
  mild?: "accepted-by-team" | "narrow-allow-rule";
}

const PROSE = /\.(?:mdc?|markdown|txt)$|(?:commands|agents)\/.*\.(?:toml|ya?ml)$/i;

/** A key that makes a note or an agent run something, or run it unasked, or that holds one back. */
const DECISIVE_KEY =
  /^\s*["']?(?:\w+-)?(?:hooks|mcp[-_]?servers|command|args|url|env|event|allow\w*|allowed-tools|(?:deny-|disallowed-?)?tools|permission\w*|sandbox_mode|overrides|deny|ask)["']?\s*[:=.\]]|^\[+mcp_servers/im;

/** The stretches of a text that decide what runs: its shell inserts, and its keys if any of them does. */
function whatRuns(path: string, text: string): string[] {
  const keys = /\.(?:toml|ya?ml)$/.test(path) ? text.replace(/"""[^]*?"""/g, "") : (FRONTMATTER.exec(text)?.[0] ?? "");
  const inserts = text.match(/!`[^`]+`|!\{[^]*?\}|^\s*```!\s*\n[^]*?```/gm) ?? [];
  const withoutDescription = keys.replace(/^description\b.*\n/m, "");
  return DECISIVE_KEY.test(keys) || /^---\s*\n\s*\{/.test(keys) ? [withoutDescription, ...inserts] : inserts;
}

/** Both sides of one root as the seal would keep them. Undefined where the accepted one is not on this machine. */
function sidesOf(
  { scan, base, seal }: ReviewState,
  store: Store,
  path: string,
): { masked: [string, string]; written: string } | undefined {
  const [old, now] = [base?.entries.get(path)?.hash, scan.roots.get(path)?.entry.hash];
  const current = isSha256(now) ? (scan.contents.get(now) ?? store.get(now)?.bytes) : Buffer.alloc(0);
  const sealed = isSha256(old) ? store.get(old) : { bytes: Buffer.alloc(0), secrecy: "none" as const };
  if (!current || !sealed) return undefined;
  const secrecy = stricter(sealed.secrecy, secrecyIn(scan, path, current));
  const mask = (bytes: Buffer): string => maskSecrets(bytes, secrecy, seal?.salt ?? "");
  return {
    masked: [sealed.secrecy === "none" ? mask(sealed.bytes) : sealed.bytes.toString(), mask(current)],
    written: decodeLeniently(current),
  };
}

function explainOne(review: Review, store: Store, path: string, findings: readonly Finding[]): Explanation {
  const reviewed = stateOfReview(review);
  const sides = findings.every(({ baseline, part }) => baseline === "workspace" && part !== "settings")
    ? sidesOf(reviewed, store, path)
    : undefined;
  const scanned = reviewed.scan.roots.get(path);
  if (!sides || scanned?.outside) return { path, words: [] };
  const isPulled =
    findings.every(({ acceptedByTeam }) => acceptedByTeam) &&
    !review.hiddenText.some((hidden) => hidden.path === path && hidden.severity === "warning");
  if (PROSE.test(path) || scanned?.entry.hash === NO_CONTENT.folder) {
    const [before = [], after = []] = sides.masked.map((text) => whatRuns(path, text));
    const runsTheSame = scanned ? sameData(before, after) : !before.some((keys) => /-(?:event|deny|ask):/.test(keys));
    const words = after.some((one) => /^\s*(?:!|```)/.test(one) && !before.includes(one))
      ? ["a shell command added"]
      : [];
    return { path, words, ...(isPulled && runsTheSame && { mild: "accepted-by-team" }) };
  }
  const settings = /\.(?:jsonc?|toml)$/.test(path) ? describeSettings(path, sides.masked, sides.written) : undefined;
  if (!settings) return { path, words: [] };
  const { words, newAllows, doesMore } = settings;
  if (doesMore || findings.some(({ part }) => part === "link")) return { path, words };
  if (newAllows.length === 0) return { path, words, ...(isPulled && { mild: "accepted-by-team" }) };
  return {
    path,
    words,
    ...(/\.local\.json$/.test(path) && newAllows.every(isNarrowRule) && { mild: "narrow-allow-rule" }),
  };
}

/** Says in words what has changed in each root. It reads the seal, and starts no process. */
export function explainChanges(review: Review): Explanation[] {
  if (review.findings.length === 0) return [];
  const store = openStore(stateOfReview(review).folder);
  return Array.from(
    groupBy(review.findings, ({ path }) => path),
    ([path, findings]) => explainOne(review, store, path, findings),
  );
}
