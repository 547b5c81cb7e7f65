// A file that a note names is replaced by a token, which each harness's plugin spells in its own way.
import { mapTexts } from "@ws/repo";
import type { CarriedFile } from "./packable.js";

export interface Reference {
  /** As the note has it. */
  written: string;
  /** From the plugin's folder. */
  path: string;
  /** `link`: the address of a Markdown link. `import`: what follows an `@`. */
  type: "path" | "link" | "import";
  /** In a shell line: what must stand around it. */
  quotes?: [before: string, after: string];
  /** What must be in the plugin for it to work. */
  files: CarriedFile[];
}

// Plain letters, which no renderer takes for a variable or a placeholder.
const TOKEN = /wspackedfile(\d+)x/g;

export const tokenOf = (index: number): string => `wspackedfile${index}x`;

export function spellReferences<T>(
  value: T,
  references: readonly Reference[],
  spell: (reference: Reference) => string,
): T {
  return mapTexts(value, (text) =>
    text.replace(TOKEN, (token, index: string) => {
      const reference = references[Number(index)];
      return reference ? spell(reference) : token;
    }),
  );
}

/** The reference, from something that stands for the plugin's folder. */
export function fromRoot(root: string, { path, type, quotes: [before, after] = ["", ""] }: Reference): string {
  return `${before}${root}/${type === "link" ? asAddress(path) : path}${after}`;
}

export function asAddress(path: string): string {
  return path.replace(/[ %()<>#?]/g, (char) => `%${char.charCodeAt(0).toString(16).toUpperCase()}`);
}
