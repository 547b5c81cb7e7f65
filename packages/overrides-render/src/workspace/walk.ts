import { readdirSync, statSync } from "node:fs";
import type { Diagnostic } from "../diagnostics.js";
import { RenderError, attempt } from "../errors.js";
import { compareText } from "../values.js";
import type { Disk } from "./disk.js";

/** Left by editors, file managers and interpreters; never part of a note or a skill. */
const LITTER =
  /^(?:\.git|\.DS_Store|Thumbs\.db|desktop\.ini|node_modules|\.venv|__pycache__|\._.*|\.#.*|\..*\.sw[op]|.*~)$/;

/** Every file below `folder`, sorted. Links are followed while they stay inside the repository. */
export function listFiles(disk: Disk, folder: string, diagnostics: Diagnostic[]): string[] {
  const files: string[] = [];
  function walk(path: string, above: string[]): void {
    const real = disk.resolve(path);
    if (!disk.hasFolder(real)) return;
    if (above.includes(real)) throw new RenderError("unsafe-path", "This link leads in a circle. Remove it.");
    for (const entry of readdirSync(`${disk.root}/${real}`, { withFileTypes: true })) {
      if (LITTER.test(entry.name)) continue;
      const child = `${path}/${entry.name}`;
      attempt(diagnostics, child, () => {
        const stats = entry.isSymbolicLink() ? statSync(`${disk.root}/${disk.resolve(child)}`) : entry;
        if (stats.isDirectory()) walk(child, [...above, real]);
        else files.push(child);
      });
    }
  }
  attempt(diagnostics, folder, () => walk(folder, []));
  return files.sort(compareText);
}
