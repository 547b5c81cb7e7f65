import { encodeText } from "@ws/appdata";
import {
  attempt,
  decode,
  diagnostic,
  groupBy,
  hideSecrets,
  isEmpty,
  isMap,
  pick,
  sha256,
  toLf,
  unique,
  unlessFaulty,
  type Diagnostic,
  type Fields,
} from "@ws/repo";
import { hashPart, isListed, type Editor, type Part } from "../editors/editor.js";
import { commandOf, listItem, type GroupedEntry } from "../editors/grouped-entry.js";
import { unfencedText } from "../editors/markdown-editor.js";
import { formatOf, openEditor } from "../editors/open.js";
import type { PartRecord, Scaffold } from "../record/manifest.js";
import { recordPart } from "../record/parts.js";
import type { PartOutput } from "../wanted.js";
import { IMPORTED_TEXT, type Change, type Drift, type OutputState } from "./changes.js";
import { matchParts, type Match } from "./match-parts.js";
import { holdsOthersWork, isSelected, mayRemove, orFault, type Differences, type Scope } from "./scope.js";

/** A shared file before and after the publish, for those who must tell ws's writes from other changes. */
export interface SharedFile {
  path: string;
  before: Buffer | undefined;
  after: Buffer | undefined;
  /** The regions that ws owns there, or has just removed. */
  regions: string[];
  /** A hash of all that is not ws's in the file. Empty when there is nothing else. */
  foreignHash: string;
}

/** One shared file, compared. */
export interface SharedComparison extends Partial<Differences> {
  /** What the manifest is to say of it. */
  records?: PartRecord[];
  scaffold?: [real: string, scaffold: Scaffold];
  /** Absent when the file is not among those being published. */
  outcome?: SharedOutcome;
}

export interface SharedOutcome {
  /** As the outputs name it, which may be a link. */
  path: string;
  file: SharedFile;
  /** The wanted parts that will be in the file. */
  owned: PartOutput[];
  /** New list entries whose command is already run there by an entry that is not ws's. */
  twins: PartOutput[];
}

export function showPart(part: Part | undefined, mask = false): string | undefined {
  if (!part) return undefined;
  const value = part.type === "hook" ? listItem(part.value as GroupedEntry) : part.value;
  return `${typeof value === "string" ? value : JSON.stringify(mask ? hideSecrets(value) : value, undefined, 2)}\n`;
}

function hashForeign(
  path: string,
  text: string,
  scaffold: Scaffold,
  parts: readonly Part[],
  base: Fields | undefined,
): string {
  // A file that the editor cannot take apart counts as someone else's from end to end.
  const rest = unlessFaulty(() => {
    if (formatOf(path) === "markdown") return unfencedText(text, new Set(parts.flatMap(({ at }) => at)));
    const editor = openEditor(path, text, structuredClone(scaffold), base);
    for (const part of parts) editor.remove(part);
    return editor.isVacant() ? "" : toLf(editor.text()).trimEnd();
  });
  return rest === "" ? "" : sha256(rest ?? text);
}

/** Two origins, or two paths to one file, may ask for the same part. */
function joinRepeats(parts: readonly PartOutput[]): { parts: PartOutput[]; diagnostics: Diagnostic[] } {
  const keyOf = (part: Part): string => JSON.stringify([part.type, part.at, isListed(part.type) && hashPart(part)]);
  const groups = [...groupBy(parts, keyOf).values()];
  const collision = (first: PartOutput, other: PartOutput): Diagnostic => {
    const message = `${first.note} and ${other.note} both write "${first.at.join(".")}" in ${first.file}, with different content.`;
    return diagnostic("error", "output-collision", message, { file: other.note });
  };
  return {
    parts: groups.map((same) => ({ ...same[0], targets: unique(same.flatMap(({ targets }) => targets)) })),
    diagnostics: groups.flatMap(([first, ...others]) =>
      others.filter((other) => hashPart(other) !== hashPart(first)).map((other) => collision(first, other)),
    ),
  };
}

/** Imported text goes first, so that the region that replaces it starts the file. Additions precede removals. */
function applyMatches(editor: Editor, matches: readonly Match[]): void {
  const rank = ({ wanted, found }: Match): number => {
    if (found?.type === "text") return 0;
    return wanted ? 1 : 2;
  };
  for (const { wanted, found } of matches.toSorted((a, b) => rank(a) - rank(b))) {
    if (wanted && found) editor.replace(found, wanted);
    else if (wanted) editor.add(wanted);
    else if (found) editor.remove(found);
  }
}

/** Call before the edits are made. */
function findTwins(editor: Editor, matches: readonly Match[]): PartOutput[] {
  const claimed = new Set(matches.flatMap(({ found }) => (found ? hashPart(found) : [])));
  const hasTwin = (part: PartOutput): boolean =>
    commandOf(part) !== undefined &&
    editor.find("hook", part.at).some((other) => commandOf(other) === commandOf(part) && !claimed.has(hashPart(other)));
  return matches.flatMap(({ wanted, found }) => (wanted && !found && hasTwin(wanted) ? wanted : []));
}

/** Sorts the matches of one file by what this publish does about them. */
function triage(
  scope: Scope,
  matches: readonly Match[],
): { pending: Match[]; owned: PartOutput[]; records: PartRecord[] } {
  // Imported text goes as soon as its note is published anywhere, or the two would be read side by side.
  // The region that replaces it then comes too.
  const leaving = matches.flatMap(({ record }) =>
    record?.type === "text" && isSelected(scope, record.targets) ? record.note : [],
  );
  const isActedOn = ({ wanted, record }: Match): boolean => {
    if (wanted) return isSelected(scope, wanted.targets) || leaving.includes(wanted.note);
    return record?.type === "text" ? leaving.includes(record.note) : mayRemove(scope, record?.targets ?? []);
  };
  const actedOn = matches.filter(isActedOn);
  const leftAlone = matches.filter((match) => !isActedOn(match));
  const renewed = actedOn.flatMap(({ wanted, state, record }) =>
    wanted ? { ...recordPart(wanted), comments: state ? undefined : record?.comments } : [],
  );
  return {
    pending: actedOn.filter(({ state }) => state),
    owned: matches.flatMap((match) => (match.wanted && (isActedOn(match) || !match.state) ? match.wanted : [])),
    records: [...leftAlone.flatMap(({ record }) => record ?? []), ...renewed],
  };
}

function toDrift(path: string, { state, wanted, found, record }: Match): Drift {
  const { note, targets, at, type } = (wanted ?? record) as PartOutput | PartRecord;
  const part = type === "text" ? IMPORTED_TEXT : at.join(".");
  return {
    state: state as OutputState,
    path,
    part,
    note,
    targets,
    before: showPart(found, true),
    after: showPart(wanted, true),
  };
}

function toChange({ path, file }: SharedOutcome, drift: readonly Drift[]): Change {
  const { path: real, before, after } = file;
  const written = before ? "update" : "create";
  const backUp = drift.some(({ state }) => holdsOthersWork(state));
  const targets = unique(drift.flatMap((item) => item.targets));
  return { action: after ? written : "remove", path, real, before, after, shared: true, backUp, targets };
}

function withoutBlanks(scaffold: Scaffold): Scaffold | undefined {
  const kept = pick({ ...scaffold }, (_key, value) => value !== undefined && !(isMap(value) && isEmpty(value)));
  return isEmpty(kept) ? undefined : kept;
}

function compareFile(
  scope: Scope,
  real: string,
  outputs: readonly PartOutput[],
  known: PartRecord[],
): SharedComparison {
  const claims = [...outputs, ...known];
  const oldScaffold = scope.records.scaffolds.get(real);
  if (!claims.some(({ targets }) => isSelected(scope, targets)))
    return { records: known, scaffold: oldScaffold && [real, oldScaffold] };

  const path = claims[0]?.file ?? real;
  scope.checkPlace(path, real);
  const before = scope.disk.read(real)?.bytes;
  const { text, encoding } = decode(before ?? Buffer.alloc(0));
  const scaffold: Scaffold = before ? structuredClone(oldScaffold ?? {}) : { created: true };
  const base = scope.baseOf(path);
  const editor = openEditor(path, text, scaffold, base);
  const { parts, diagnostics } = joinRepeats(outputs);
  const matches = matchParts(editor, parts, known);
  const { pending, owned, records } = triage(scope, matches);
  const twins = findTwins(editor, matches);

  applyMatches(editor, pending);
  const stillOwns = owned.length + records.length > 0;
  const edited = !stillOwns && scaffold.noFinalNewline ? editor.text().replace(/\r?\n$/, "") : editor.text();
  const isBehindLink = before !== undefined && claims.some(({ file }) => file !== real);
  const vanishes = !stillOwns && scaffold.created === true && editor.isVacant() && !isBehindLink;
  const rewritten = (): Buffer | undefined => (vanishes ? undefined : encodeText(edited, encoding));
  const after = pending.length > 0 ? rewritten() : before;

  const touched = [...owned, ...pending.flatMap(({ found }) => found ?? [])];
  const regions = unique(touched.flatMap(({ type, at }) => (type === "region" ? at : [])));
  const foreignHash = after ? hashForeign(path, edited, scaffold, owned, base) : "";
  const outcome = { path, file: { path: real, before, after, regions, foreignHash }, owned, twins };
  const drift = pending.map((match) => toDrift(path, match));
  const newScaffold = stillOwns ? withoutBlanks(scaffold) : undefined;
  const changes = drift.length > 0 ? [toChange(outcome, drift)] : [];
  return { drift, changes, diagnostics, records, scaffold: newScaffold && [real, newScaffold], outcome };
}

/** Holds ws's regions and entries against each shared file. Paths that are one file through a link count as one. */
export function compareShared(scope: Scope, outputs: readonly PartOutput[]): SharedComparison[] {
  const diagnostics: Diagnostic[] = [];
  const paths = unique([...outputs, ...scope.records.parts].map(({ file }) => file));
  const reals = new Map(paths.map((path) => [path, attempt(diagnostics, path, () => scope.disk.resolve(path))]));
  const realOf = ({ file }: { file: string }): string => reals.get(file) ?? "";
  const [wanted, records] = [groupBy(outputs, realOf), groupBy(scope.records.parts, realOf)];
  const compared = unique(reals.values())
    .filter((real) => real !== undefined)
    .map((real) => orFault(real, () => compareFile(scope, real, wanted.get(real) ?? [], records.get(real) ?? [])));
  return [{ diagnostics }, ...compared];
}
