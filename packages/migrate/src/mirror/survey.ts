import { findSampleAbove, keyedSpec, placesOf, templateFolder } from "@ws/harnesses";
import { formatOf } from "@ws/outputs";
import { groupItems, readInPlaceItems, shareKindOf, type Item, type Reading } from "@ws/readers";
import { childPath, compareText, isInside, placed, unique, wayFrom, type Diagnostic } from "@ws/repo";
import {
  findDuplicates,
  globTest,
  SHARE_KINDS,
  SKILL_FILE,
  vaultSource,
  type Session,
  type ShareKind,
} from "@ws/workspace";
import { buildNote } from "../import/build-note.js";
import { suggestAdds } from "../import/installers.js";
import { describeLeftAlone } from "../import/left-alone.js";

/** What a repository has that `mirror:` does not list yet. */
export interface MirrorSurvey {
  /** To add to the list. */
  entries: string[];
  /** What those bring in. */
  found: { path: string; id: string; kind: ShareKind }[];
  diagnostics: Diagnostic[];
}

/** The entry that stands for an item and for its like: its kind's folder, or its name at any depth. */
function entryFor({ kind, foundAs, path, part, target, fields }: Item, isUser = false): string {
  const folder = fields.dir ?? ".";
  if (part?.type === "text") {
    const name = wayFrom(folder, path);
    return isUser || (name.includes("/") && folder === ".") ? path : `**/${name}`;
  }
  const spec = keyedSpec(target, foundAs ?? kind);
  const templates = [...(spec ? placesOf(spec) : []), ...(target.kinds.skill?.commandsAt ?? [])];
  return (
    templates.map((template) => childPath(folder, templateFolder(template))).find((place) => isInside(path, place)) ??
    path
  );
}

function describeFault({ message, line }: Diagnostic): string {
  return `ws cannot read it${line === undefined ? "" : ` at line ${line}`}. ${message.replace(/\.$/, "")}`;
}

/** Why each file that was read cannot be mirrored, if it cannot. */
function findObjections(session: Session, reading: Reading): Map<string, string> {
  const inVault = vaultSource.list(session).notes;
  const built = groupItems(reading.items, []).groups.map((group) => ({
    group,
    ...buildNote(group, { ...session, left: reading.left }),
  }));
  const reasons = built.flatMap(({ group: { items }, built: one }): [string, string][] => {
    const files = items.filter(({ part }) => !part || part.type === "text");
    const refusal = one ? undefined : "a publish would refuse it as a note";
    const clash = one && inVault.find(({ note }) => findDuplicates([note, one.note]).length > 0);
    const reason = clash ? `${clash.note.path} has its name` : refusal;
    return reason === undefined ? [] : (clash ? items : files).map(({ path }) => [path, reason]);
  });
  const withRegions = reading.items.filter(
    ({ part, path }) => part?.type === "text" && session.records.parts.some(({ file }) => file === path),
  );
  const broken = reading.diagnostics.filter(({ severity, code }) => severity === "error" && code !== "dangling-link");
  return new Map([
    ...reasons,
    ...withRegions.map(({ path }) => [path, "ws publishes rules into it"] as const),
    ...broken.map((fault) => [fault.file ?? "", describeFault(fault)] as const),
  ]);
}

/** What the readers said of the files, and the entries in them, that they did not take. */
function findDeclined({ diagnostics }: Reading): Map<string, Diagnostic> {
  const isRefusal = ({ code }: Diagnostic): boolean => code === "not-imported" || code === "literal-secret";
  return new Map(diagnostics.filter(isRefusal).map((found) => [found.file ?? "", found]));
}

/** Reads every agent file that could be mirrored, and says why each of the others is left. */
export function surveyMirror(session: Session, kinds: readonly ShareKind[]): MirrorSurvey {
  const { disk, mirror, workspace } = session;
  const mayBeListed = (path: string): boolean =>
    mirror?.has(path) === true || !(findSampleAbove(path) ?? mirror?.excludes(path));
  const reading = readInPlaceItems(session, mayBeListed, kinds);
  // These are offered, and not left alone.
  const unshared = readInPlaceItems(
    session,
    mayBeListed,
    SHARE_KINDS.filter((kind) => !kinds.includes(kind)),
  );
  const objections = findObjections(session, reading);
  const declined = findDeclined(reading);
  const usable = reading.items.filter(({ path }) => !objections.has(path));
  // A link to a file that is listed under its own name needs no entry.
  const paths = new Set(usable.map(({ path }) => path));
  const own = usable.filter(({ path }) => disk.resolve(path) === path || !paths.has(disk.resolve(path)));
  const fresh = own.filter(({ path }) => !mirror?.has(path));
  const included = unique(fresh.map((item) => entryFor(item, workspace.isUser)));

  const leftAlone = describeLeftAlone(
    session,
    [
      ...[...usable, ...unshared.items].map(({ path }) => path),
      ...unshared.diagnostics.flatMap(({ file }) => file ?? []),
    ],
    (path) =>
      objections.get(path) ?? (mirror?.excludes(path) && !findSampleAbove(path) ? '"mirror" leaves it out' : undefined),
  ).filter(({ file = "" }) => !declined.has(file));
  const isListed = globTest(
    [...(session.workspace.config.mirror ?? []), ...included].filter((entry) => !entry.startsWith("!")),
  );
  const exclusionFor = (path: string): string => findSampleAbove(path)?.folder ?? path.replace(SKILL_FILE, "");
  const samples = leftAlone.flatMap(({ file = "" }) => (findSampleAbove(file) ? file : []));
  const excluded = [
    ...objections.keys(),
    ...[...declined.keys()].filter((path) => formatOf(path) === "markdown"),
    ...samples,
  ]
    .filter((path) => isListed(path) && !mirror?.excludes(path))
    .map((path) => `!${exclusionFor(path)}`);
  return {
    entries: [...included.sort(compareText), ...unique(excluded).sort(compareText)],
    found: fresh.map((item) => ({ path: item.path, id: item.id, kind: shareKindOf(item) })),
    diagnostics: [
      ...leftAlone,
      ...suggestAdds(session.project.tree),
      ...Array.from(declined, ([file, found]): Diagnostic => ({
        ...placed(found, { file }),
        severity: "info",
        code: "left-alone",
      })),
    ],
  };
}
