import { findSwitch, templateFolder, templatePattern, type Kind, type NoteFields, type Target } from "@ws/harnesses";
import type { FoundPart, Records } from "@ws/outputs";
import { finding, isPrivate, listFiles, type Diagnostic, type Disk, type Fields } from "@ws/repo";
import type { Asset, RouteContext } from "@ws/workspace";

/** One skill, agent, command, hook, rule or server as one harness has it. */
export interface Item {
  target: Target;
  /** The target as its editor has it, for an item from the editor's own file. */
  editor?: Target;
  kind: Kind;
  /** What it is to its own harness, where that is another kind. */
  foundAs?: Kind;
  id: string;
  /** The file that it was found in. */
  path: string;
  /** What it says in canonical terms. */
  fields: NoteFields;
  /** Its keys as the harness has them. */
  native: Fields;
  /** The native keys that a canonical field carries in full, if the note takes this item's value for it. */
  carried: Record<string, keyof NoteFields>;
  /** Its body in the harness's own syntax, and candidates for the note's, the better first. */
  body: string;
  noteBodies: string[];
  comments: string[];
  assets: Asset[];
  /** The only targets that it may go to, and why. */
  pinned?: { targets: string[]; reason: string };
  /** What becomes ws's once the note exists. */
  files: { path: string; bytes: Buffer }[];
  /** Further files that its text comes from. */
  reads?: string[];
  part?: FoundPart;
  /** Further entries, where it is made of several. */
  moreParts?: FoundPart[];
  /** It is an entry in the harness's main settings, and a publish gives it a place of its own. */
  isInSettings?: boolean;
}

/** What the readers work from. */
export interface ReadContext {
  disk: Disk;
  /** What ws already owns is not read again. */
  records: Records;
  /** The workspace's targets, once the import is done. */
  enabled: readonly Target[];
  /** Whether a file is to be read at all. */
  wants: (path: string) => boolean;
  /** Whether a whole file is one of ws's, under any of its names. */
  isOutput: (path: string) => boolean;
  /** The folders whose instructions and rules are read. `.` is the top. */
  folders: readonly string[];
  /** What is read will be moved by a publish. A mirrored file stays, so what it refers to stays right. */
  moves: boolean;
  /** Whether a file beside a skill comes along. Default: each does. */
  copies?: (path: string) => boolean;
  /** Whether the copies of a file stay as private as it is, so that it may hold a secret. */
  staysPrivate: (path: string) => boolean;
  /** The team's settings file that switches an item off in its own harness, if one does. */
  findSwitch: (item: Item) => string | undefined;
}

export function readContextOf(
  { disk, records, targets, project, base, team, exposureAt }: RouteContext,
  how: Pick<ReadContext, "wants" | "moves" | "copies">,
): ReadContext {
  const isOutput = (path: string): boolean =>
    records.files.has(path) || (project.tree.kindOf(path) === "file" && base().kindOf(path) !== "file");
  const staysPrivate = (path: string): boolean =>
    disk.hasGit ? exposureAt(path).isIgnored : isPrivate(exposureAt(path));
  const switchOf = ({ target, kind, id, path, native }: Item): string | undefined =>
    findSwitch(target, project.view(".", team()), { kind, path, name: String(native.name ?? id), keys: native });
  const folders = [".", ...project.packages()];
  return { disk, records, enabled: targets, ...how, isOutput, staysPrivate, findSwitch: switchOf, folders };
}

/** What a reader found. */
export interface Reading {
  items: Item[];
  /** What was found and could not be taken. A note of that name must not be published over it. */
  left: Pick<Item, "target" | "kind" | "id">[];
  diagnostics: Diagnostic[];
}

/** One reader's work in progress. It belongs to that reader alone. */
export interface Scan extends ReadContext, Omit<Reading, "items"> {}

export function runScan(context: ReadContext, find: (scan: Scan) => Item[]): Reading {
  const scan: Scan = { ...context, left: [], diagnostics: [] };
  const items = find(scan);
  return { items, left: scan.left, diagnostics: scan.diagnostics };
}

export function joinReadings(readings: readonly Reading[]): Reading {
  return {
    items: readings.flatMap(({ items }) => items),
    left: readings.flatMap(({ left }) => left),
    diagnostics: readings.flatMap(({ diagnostics }) => diagnostics),
  };
}

export function filesBelow({ disk, diagnostics, wants }: Scan, folder: string): string[] {
  const listed = listFiles(disk, folder);
  diagnostics.push(...listed.diagnostics.filter(({ file }) => wants(file ?? folder)));
  return listed.files;
}

export function newItem(base: Pick<Item, "target" | "kind" | "id" | "path"> & Partial<Item>): Item {
  return {
    fields: {},
    native: {},
    carried: {},
    body: "",
    noteBodies: [base.body ?? ""],
    comments: [],
    assets: [],
    files: [],
    ...base,
  };
}

export function notImported(file: string, reason: string, target?: Target): Diagnostic {
  return finding("not-imported.item", { reason }, { file, target: target?.id });
}

/** The files that match a path template, with the id that each gives. */
export function findByTemplate(scan: Scan, template: string): { path: string; id: string }[] {
  if (!template.includes("{"))
    return scan.disk.exists(template) && scan.wants(template) ? [{ path: template, id: "" }] : [];
  const pattern = new RegExp(`^${templatePattern(template)}$`, "is");
  return filesBelow(scan, templateFolder(template)).flatMap((path) => {
    const id = pattern.exec(path)?.[1];
    return id === undefined || /(?:^|\/)\./.test(id) || !scan.wants(path) ? [] : [{ path, id: id.normalize("NFC") }];
  });
}

export function leave(scan: Scan, item: Scan["left"][number]): [] {
  scan.left.push(item);
  return [];
}
