import { hashData } from "@ws/repo";
import type { PartType } from "../record/types.js";

/** A region or entry of a shared file. */
export interface Part {
  type: PartType;
  /** A region's id, a key's path, or the path of the list that holds an item or a hook. */
  at: string[];
  value: unknown;
}

export interface FoundPart extends Part {
  /** The comments that people put inside it, which would go with it. Each is a line that starts with `#`. */
  comments?: string[];
}

/** Edits one shared file in memory. Adding a part and removing it again restores the text. */
export interface Editor {
  text(): string;
  /** What stands at this place now: at most one part, except in lists. */
  find(type: PartType, at: string[]): FoundPart[];
  add(part: Part): void;
  replace(old: Part, next: Part): void;
  remove(part: Part): void;
  /** Nothing is left but what ws put there when it made the file. */
  isVacant(): boolean;
}

export function hashPart({ value }: Part): string {
  return hashData(value);
}

export function isListed(type: PartType): boolean {
  return type === "item" || type === "hook";
}

export function placeKey({ type, at }: Pick<Part, "type" | "at">): string {
  return JSON.stringify([type, at]);
}
