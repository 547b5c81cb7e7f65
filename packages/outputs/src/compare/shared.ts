import { encodeText } from "@ws/appdata";
import {
  attempt,
  decode,
  groupBy,
  hideSecrets,
  isEmpty,
  isMap,
  isWiderThan,
  leastExposure,
  modeWithin,
  pick,
  unique,
  type Diagnostic,
} from "@ws/repo";
import type { Editor, Part } from "../editors/editor.js";
import { listItem, type GroupedEntry } from "../editors/grouped-entry.js";
import { openEditor } from "../editors/open.js";
import { wasWrittenAt } from "../record/places.js";
import type { PartRecord, Scaffold } from "../record/types.js";
import type { PartOutput } from "../wanted.js";
import { IMPORTED_TEXT, type Change, type Drift, type OutputState } from "./changes.js";
import { hashForeign, settleConflicts } from "./foreign.js";
import { matchParts, withStandIns, type Match } from "./match-parts.js";
import { holdsOthersWork, isSelected, orFault, type Differences, type Scope } from "./scope.js";
import { applyMatches, findTwins, joinRepeats, triage } from "./triage.js";

/** A shared file before and after the publish, for those who must tell ws's writes from other changes. */
export interface SharedFile {
  /** For settings: a hash of the data and comments that are not ws's, which a formatter does not change. */
  foreignData?: string;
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
  /** Those of ws's parts that someone has edited. */
  edited: Match[];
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

export function toDrift(path: string, { state, wanted, found, record }: Match): Drift {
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

function toChange(
  { path, file }: SharedOutcome,
  before: Buffer | undefined,
  pending: readonly Match[],
  targets: string[],
): Change {
  const { path: real, after } = file;
  const written = before ? "update" : "create";
  // A region's fences prove whose it is. An entry that has come here behind a link has nothing of the kind.
  const isUnproven = ({ found, record }: Match): boolean =>
    found !== undefined && record !== undefined && record.type !== "region" && !wasWrittenAt(record.file, real, record);
  const backUp = pending.some((match) => holdsOthersWork(match.state) || match.needsCopy === true || isUnproven(match));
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
  const present = scope.disk.read(real);
  const before = present?.bytes;
  const { text: written, encoding } = decode(before ?? Buffer.alloc(0));
  const { parts: asked, diagnostics } = joinRepeats(outputs);
  const ownParts = (side: Editor): Part[] =>
    matchParts(scope, side, withStandIns(side, asked, known), known).flatMap(({ found, state }) =>
      found && state !== "foreign" ? found : [],
    );
  const text = settleConflicts(path, written, ownParts);
  const isConflicted = text !== written;
  const scaffold: Scaffold = before ? structuredClone(oldScaffold ?? {}) : { created: true };
  const base = scope.baseOf(path);
  const editor = openEditor(path, text, scaffold, base, scope.escapesSlashes(path));
  const matches = matchParts(scope, editor, withStandIns(editor, asked, known), known);
  const { pending, owned, records } = triage(scope, real, matches);
  const twins = findTwins(editor, matches);

  applyMatches(editor, pending);
  const stillOwns = owned.length + records.length > 0;
  const edited = !stillOwns && scaffold.noFinalNewline ? editor.text().replace(/\r?\n$/, "") : editor.text();
  const isBehindLink = before !== undefined && claims.some(({ file }) => file !== real);
  const vanishes = !stillOwns && scaffold.created === true && editor.isVacant() && !isBehindLink;
  const rewritten = (): Buffer | undefined => (vanishes ? undefined : encodeText(edited, encoding));
  const isRewritten = pending.length > 0 || isConflicted;
  const after = isRewritten ? rewritten() : before;
  const touched = [...owned, ...pending.flatMap(({ found }) => found ?? [])];
  const regions = unique(touched.flatMap(({ type, at }) => (type === "region" ? at : [])));
  const foreign = after ? hashForeign(path, edited, scaffold, owned, base) : { foreignHash: "" };
  const file = { path: real, before: isConflicted ? encodeText(text, encoding) : before, after, regions, ...foreign };
  const outcome = { path, file, owned, twins, edited: pending.filter(({ state }) => state === "edited") };
  const { note = "", targets = [] } = claims[0] ?? {};
  const conflict: Drift[] = isConflicted
    ? [{ state: "stale", path, note, targets, isConflicted, before: undefined, after: undefined }]
    : [];
  const exposure = leastExposure(owned.map(scope.exposureOf));
  const isTooOpen = present !== undefined && isWiderThan(exposure, present.mode);
  const ofFile: Drift[] = isTooOpen
    ? [...conflict, { state: "stale", path, note, targets, isTooOpen, before: undefined, after: undefined }]
    : conflict;
  const drift = [...ofFile, ...pending.flatMap((match) => (match.state ? toDrift(path, match) : []))];
  const newScaffold = stillOwns ? withoutBlanks(scaffold) : undefined;
  const served = unique(
    [...ofFile, ...pending.flatMap(({ wanted, record }) => wanted ?? record ?? [])].flatMap((item) => item.targets),
  );
  const usualMode = present?.mode ?? (scope.isPrivate?.(path) ? 0o600 : undefined);
  const mode = isTooOpen || !present ? modeWithin(exposure, usualMode) : undefined;
  const changes =
    isRewritten || isTooOpen ? [{ ...toChange(outcome, before, pending, served), ...(mode && { mode }) }] : [];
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
