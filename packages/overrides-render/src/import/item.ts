import { templatePattern, type Kind, type NoteFields, type Target } from "@ws/harnesses";
import type { FoundPart, Records } from "@ws/outputs";
import { diagnostic, listFiles, type Diagnostic, type Disk, type Fields } from "@ws/repo";
import type { Asset } from "../sources/source.js";

/** One skill, agent, command, hook, rule or server as one harness has it. */
export interface Item {
  target: Target;
  kind: Kind;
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
  part?: FoundPart;
}

/** What the readers work from. */
export interface ReadContext {
  disk: Disk;
  /** What ws already owns is not read again. */
  records: Records;
  /** The workspace's targets, once the import is done. */
  enabled: readonly Target[];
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

export function runScan({ disk, records, enabled }: ReadContext, find: (scan: Scan) => Item[]): Reading {
  const scan: Scan = { disk, records, enabled, left: [], diagnostics: [] };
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

export function filesBelow({ disk, diagnostics }: Scan, folder: string): string[] {
  const listed = listFiles(disk, folder);
  diagnostics.push(...listed.diagnostics);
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
  return diagnostic("warning", "not-imported", `Left as it is: ${reason}`, { file, target: target?.id });
}

/** The files that match a path template, with the id that each gives. */
export function findByTemplate(scan: Scan, template: string): { path: string; id: string }[] {
  if (!template.includes("{")) return scan.disk.exists(template) ? [{ path: template, id: "" }] : [];
  const pattern = new RegExp(`^${templatePattern(template)}$`, "is");
  return filesBelow(scan, template.replace(/\/[^/]*\{.*/, "")).flatMap((path) => {
    const id = pattern.exec(path)?.[1];
    return id === undefined || /(?:^|\/)\./.test(id) ? [] : [{ path, id: id.normalize("NFC") }];
  });
}

export function leave(scan: Scan, item: Scan["left"][number]): [] {
  scan.left.push(item);
  return [];
}
