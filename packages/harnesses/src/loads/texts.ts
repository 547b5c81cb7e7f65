import { decodeLeniently, importsIn, withoutHtmlComments } from "@ws/repo";
import type { InstructionText, View } from "./types.js";

/** Reads each file's text once, since routing asks about the same files from many start folders. */
export function textReader(): View["textOf"] {
  const known = new WeakMap<Buffer, InstructionText>();
  const read = (text: string): InstructionText => {
    const visible = withoutHtmlComments(text);
    const imports = importsIn(text);
    return {
      text,
      isBlank: visible.trim() === "",
      imports,
      importsOutsideComments: visible === text ? imports : importsIn(visible),
    };
  };
  return (bytes) => {
    if (!bytes) return read("");
    const found = known.get(bytes) ?? read(decodeLeniently(bytes));
    known.set(bytes, found);
    return found;
  };
}
