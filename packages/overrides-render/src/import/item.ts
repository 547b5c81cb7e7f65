import { diagnostic, type Diagnostic } from "../diagnostics.js";
import type { Kind, NoteFields } from "../note/fields.js";
import type { Records } from "../publish/ledger.js";
import type { Asset } from "../publish/load-notes.js";
import type { FoundPart } from "../shared/editor.js";
import { templatePattern } from "../targets/locations.js";
import type { Target } from "../targets/types.js";
import type { Fields } from "../values.js";
import type { Disk } from "../workspace/disk.js";
import { listFiles } from "../workspace/walk.js";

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

export interface Scan {
  disk: Disk;
  /** What ws already owns is not imported again. */
  records: Records;
  /** The workspace's targets, once the import is done. */
  enabled: readonly Target[];
  /** What was found and could not be imported. A note of that name must not be published over it. */
  left: Pick<Item, "target" | "kind" | "id">[];
  diagnostics: Diagnostic[];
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
export function findByTemplate({ disk, diagnostics }: Scan, template: string): { path: string; id: string }[] {
  if (!template.includes("{")) return disk.exists(template) ? [{ path: template, id: "" }] : [];
  const pattern = new RegExp(`^${templatePattern(template)}$`, "is");
  return listFiles(disk, template.replace(/\/[^/]*\{.*/, ""), diagnostics).flatMap((path) => {
    const id = pattern.exec(path)?.[1];
    return id === undefined || /(?:^|\/)\./.test(id) ? [] : [{ path, id: id.normalize("NFC") }];
  });
}

export function leave(scan: Scan, item: Scan["left"][number]): [] {
  scan.left.push(item);
  return [];
}
