// No harness follows an `@path` in a plugin's rule, so the text that it stands for is put into the rule.
import { isUtf8 } from "node:buffer";
import { posix } from "node:path";
import { folderOf, importsIn, toLf } from "@ws/repo";
import type { Whereabouts } from "./locate.js";
import type { CarriedFile } from "./packable.js";

/** A file that may be handed out as part of a rule. */
export function importable({ packable, noteFiles }: Whereabouts, source: string): CarriedFile | undefined {
  const file = noteFiles.has(source) ? undefined : packable.file(source);
  return file && isUtf8(file.bytes) && !packable.obstacleTo(file) ? file : undefined;
}

/** What goes at the end of a rule that imports these files, with what they import in turn. */
export function importedText(whereabouts: Whereabouts, imported: readonly CarriedFile[]): string {
  const all = new Set(imported);
  const sections: string[] = [];
  for (const { source, bytes } of all) {
    let text = toLf(bytes.toString()).trim();
    for (const written of /\.md$/i.test(source) ? importsIn(text) : []) {
      const file = importable(whereabouts, posix.join(folderOf(source), written));
      if (!file) continue;
      all.add(file);
      text = text.replaceAll(`@${written}`, () => `\`${file.source}\``);
    }
    sections.push(`\nThe text of \`${source}\`:\n\n${text}\n`);
  }
  return sections.join("");
}
