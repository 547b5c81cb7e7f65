import { sha256 } from "@ws/repo";
import { hashPart, isListed, type FoundPart } from "../editors/editor.js";
import { commandOf } from "../editors/grouped-entry.js";
import type { PartOutput } from "../wanted.js";
import type { PartRecord } from "./manifest.js";

export function hashComments({ comments = [] }: FoundPart): string | undefined {
  return comments.length > 0 ? sha256(comments.join("\n")) : undefined;
}

export function recordPart(part: PartOutput): PartRecord {
  const { file, type, at, note, notes, targets } = part;
  const command = commandOf(part);
  return {
    file,
    type,
    at,
    hash: hashPart(part),
    note,
    notes,
    targets,
    command: command === undefined ? undefined : sha256(command),
  };
}

export function recordKey({ file, type, at, hash }: PartRecord): string {
  return `${file}#${at.map(encodeURIComponent).join("/")}${isListed(type) ? `@${hash.slice(0, 12)}` : ""}`;
}
