import { placesOf, type DocumentSpec } from "@ws/harnesses";
import { readSettingsFile } from "@ws/outputs";
import { attempt, getAt, isMap } from "@ws/repo";
import { findByTemplate, leave, notImported, type Scan } from "../../import/item.js";
import type { DocumentReader } from "./read.js";

function namesIn({ disk, diagnostics }: Scan, path: string, at: string[]): string[] {
  const entries = attempt(diagnostics, path, () => getAt(readSettingsFile(disk, path), at));
  return isMap(entries) ? Object.keys(entries).filter((name) => isMap(entries[name])) : [];
}

/** An entry named like a file only tunes that file. */
function withoutFiles(scan: Scan, spec: DocumentSpec, names: string[]): string[] {
  if (names.length === 0) return names;
  const files = new Set(placesOf(spec).flatMap((template) => findByTemplate(scan, template).map(({ id }) => id)));
  return names.filter((name) => !files.has(name));
}

/** Names the entries of this kind that a settings file defines, and keeps notes of the same name from replacing them. */
export function leaveSettingsEntries(scan: Scan, { target, kind, spec }: DocumentReader): void {
  const { paths = [], at = [] } = spec.inSettings ?? {};
  for (const path of paths.filter(scan.wants)) {
    const names = withoutFiles(scan, spec, namesIn(scan, path, at));
    if (names.length === 0) continue;
    for (const id of names) leave(scan, { target, kind, id });
    const file = spec.path.replace("{path}", "NAME");
    const reason = `ws does not take ${kind}s out of settings (${names.join(", ")}). To share one, move it to ${file}, and import again.`;
    scan.diagnostics.push(notImported(path, reason, target));
  }
}
