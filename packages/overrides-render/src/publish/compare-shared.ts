import { encodeText } from "@ws/appdata";
import { diagnostic } from "../diagnostics.js";
import { attempt } from "../errors.js";
import { listItem } from "../render/hook.js";
import { hashPart, isListed, type Editor, type Part } from "../shared/editor.js";
import type { HookValue } from "../shared/json-editor.js";
import { unfencedText } from "../shared/markdown-editor.js";
import { formatOf, openEditor } from "../shared/open.js";
import { maskSecrets } from "../shared/secrets.js";
import { SHARED_INSTRUCTIONS, conventionsOf } from "../targets/locations.js";
import { toLf } from "../text.js";
import { groupBy, isEmpty, pick, unique, type Fields } from "../values.js";
import { decode } from "../workspace/disk.js";
import { sha256 } from "../workspace/hash.js";
import type { PartRecord, Scaffold } from "../workspace/manifest.js";
import { IMPORTED_TEXT } from "./changes.js";
import { checkDestination } from "./compare-files.js";
import { isSelected, mayRemove, type Ledger } from "./ledger.js";
import { matchParts, recordKey, recordPart, type Match } from "./match-parts.js";
import type { PartOutput } from "./outputs.js";
import { warnOfStrayRegions, warnOfTwinHooks } from "./unowned.js";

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

export function showPart(part: Part | undefined, mask = false): string | undefined {
  if (!part) return undefined;
  const value = part.type === "hook" ? listItem(part.value as HookValue) : part.value;
  return `${typeof value === "string" ? value : JSON.stringify(mask ? maskSecrets(value) : value, undefined, 2)}\n`;
}

function hashForeign(
  path: string,
  text: string,
  scaffold: Scaffold,
  parts: readonly Part[],
  base: Fields | undefined,
): string {
  const rest = attempt([], path, () => {
    if (formatOf(path) === "markdown") return unfencedText(text, new Set(parts.flatMap(({ at }) => at)));
    const editor = openEditor(path, text, structuredClone(scaffold), base);
    for (const part of parts) editor.remove(part);
    return editor.isVacant() ? "" : toLf(editor.text()).trimEnd();
  });
  return rest === "" ? "" : sha256(rest ?? text);
}

/** Two notes, or two paths to one file, may ask for the same part. */
function withoutRepeats(ledger: Ledger, parts: readonly PartOutput[]): PartOutput[] {
  const groups = groupBy(parts, (part) => JSON.stringify([part.type, part.at, isListed(part.type) && hashPart(part)]));
  return [...groups.values()].map(([first, ...others]) => {
    for (const other of others.filter((part) => hashPart(part) !== hashPart(first))) {
      const message = `${first.note} and ${other.note} both write "${first.at.join(".")}" in ${first.file}, with different content.`;
      ledger.diagnostics.push(diagnostic("error", "output-collision", message, { file: other.note }));
    }
    return { ...first, targets: unique([first, ...others].flatMap(({ targets }) => targets)) };
  });
}

/** Imported text goes first, so that the region that replaces it starts the file. Additions precede removals. */
function applyMatches(editor: Editor, matches: readonly Match[]): void {
  const rank = ({ wanted, found }: Match): number => (found?.type === "text" ? 0 : wanted ? 1 : 2);
  for (const { wanted, found } of matches.toSorted((a, b) => rank(a) - rank(b))) {
    if (wanted && found) editor.replace(found, wanted);
    else if (wanted) editor.add(wanted);
    else if (found) editor.remove(found);
  }
}

function checkReadable(ledger: Ledger, path: string, bytes: Buffer, parts: readonly PartOutput[]): void {
  const { strictFor } = conventionsOf(path, ledger.targets);
  try {
    if (strictFor && formatOf(path) === "json") JSON.parse(bytes.toString().replace(/^\ufeff/, ""));
  } catch {
    const message = `${strictFor?.label} ignores this whole file unless it is plain UTF-8 JSON, without comments or trailing commas.`;
    ledger.diagnostics.push(diagnostic("warning", "unreadable-output", message, { file: path, target: strictFor?.id }));
  }
  for (const { id, label, kinds } of parts.some(({ file }) => file === SHARED_INSTRUCTIONS) ? ledger.targets : []) {
    const budget = kinds.rule?.budgetBytes ?? Infinity;
    const message = `${label} reads only the first ${budget} bytes of this file's ${bytes.length}. Shorten the rules, or scope some by path.`;
    if (bytes.length > budget)
      ledger.diagnostics.push(
        diagnostic("warning", "instruction-budget", message, { file: SHARED_INSTRUCTIONS, target: id }),
      );
  }
}

function compareFile(
  ledger: Ledger,
  real: string,
  outputs: readonly PartOutput[],
  records: readonly PartRecord[],
): SharedFile | undefined {
  const path = outputs[0]?.file ?? records[0]?.file ?? real;
  const { next } = ledger;
  const keep = (record: PartRecord | undefined): unknown => record && (next.parts[recordKey(record)] = record);
  const known = ledger.records.scaffolds.get(real);
  if (![...outputs, ...records].some(({ targets }) => isSelected(ledger, targets))) {
    records.forEach(keep);
    if (known) next.shared[real] = known;
    return undefined;
  }
  checkDestination(ledger, path, real);
  const file = ledger.disk.read(real);
  const { text, encoding } = file ? decode(file.bytes) : { text: "", encoding: "utf8" as const };
  const scaffold: Scaffold = file ? structuredClone(known ?? {}) : { created: true };
  const { base } = conventionsOf(path, ledger.allTargets);
  const editor = openEditor(path, text, scaffold, base);
  const all = matchParts(editor, withoutRepeats(ledger, outputs), records);
  // Imported text goes as soon as its note is published anywhere, or the two would be read side by side.
  const isActedOn = ({ wanted, record }: Match): boolean =>
    wanted || record?.type === "text"
      ? isSelected(ledger, (wanted ?? record)?.targets ?? [])
      : mayRemove(ledger, record?.targets ?? []);
  const pending = all.filter((match) => match.state && isActedOn(match));
  const owned = all.flatMap((match) => (match.wanted && (isActedOn(match) || !match.state) ? [match.wanted] : []));
  const kept = all.filter((match) => !isActedOn(match) && match.record);
  for (const { record } of kept) keep(record);
  for (const { wanted, state, record } of all.filter(isActedOn)) {
    if (wanted) keep({ ...recordPart(wanted), comments: state ? undefined : record?.comments });
  }

  warnOfTwinHooks(ledger, editor, all);
  applyMatches(editor, pending);
  const stillOwns = owned.length + kept.length > 0;
  const edited = !stillOwns && scaffold.noFinalNewline ? editor.text().replace(/\r?\n$/, "") : editor.text();
  const isLinked = [...outputs, ...records].some((part) => part.file !== real);
  const vanishes = !stillOwns && scaffold.created === true && editor.isVacant() && !(isLinked && file);
  const after = pending.length === 0 ? file?.bytes : vanishes ? undefined : encodeText(edited, encoding);
  const worthKeeping = pick(
    { ...scaffold },
    (_key, value) => value !== undefined && !(typeof value === "object" && isEmpty(value as object)),
  );
  if (stillOwns && !isEmpty(worthKeeping)) next.shared[real] = worthKeeping;
  if (after && stillOwns) checkReadable(ledger, path, after, owned);

  for (const { state, wanted, found, record } of pending) {
    const { note, targets, at, type } = (wanted ?? record) as PartOutput | PartRecord;
    const part = type === "text" ? IMPORTED_TEXT : at.join(".");
    if (state)
      ledger.drift.push({
        state,
        path,
        part,
        note,
        targets,
        before: showPart(found, true),
        after: showPart(wanted, true),
      });
  }
  if (pending.length > 0) {
    const backUp = pending.some(({ state }) => state === "edited" || state === "foreign");
    const targets = unique(pending.flatMap(({ wanted, record }) => (wanted ?? record)?.targets ?? []));
    ledger.changes.push({
      action: !after ? "remove" : file ? "update" : "create",
      path,
      real,
      before: file?.bytes,
      after,
      shared: true,
      backUp,
      targets,
    });
  }
  const regions = [...owned, ...pending.flatMap(({ found }) => found ?? [])].flatMap(({ type, at }) =>
    type === "region" ? at : [],
  );
  return {
    path: real,
    before: file?.bytes,
    after,
    regions: unique(regions),
    foreignHash: after ? hashForeign(path, edited, scaffold, owned, base) : "",
  };
}

/** Holds ws's regions and entries against each shared file. Paths that are one file through a link count as one. */
export function compareShared(ledger: Ledger, outputs: readonly PartOutput[]): SharedFile[] {
  warnOfStrayRegions(ledger, outputs);
  const paths = unique([...outputs, ...ledger.records.parts].map(({ file }) => file));
  const reals = new Map(
    paths.map((path) => [path, attempt(ledger.diagnostics, path, () => ledger.disk.resolve(path))]),
  );
  const realOf = ({ file }: { file: string }): string => reals.get(file) ?? "";
  const [wanted, records] = [groupBy(outputs, realOf), groupBy(ledger.records.parts, realOf)];
  return unique(reals.values()).flatMap((real) =>
    real === undefined
      ? []
      : (attempt(ledger.diagnostics, real, () =>
          compareFile(ledger, real, wanted.get(real) ?? [], records.get(real) ?? []),
        ) ?? []),
  );
}
