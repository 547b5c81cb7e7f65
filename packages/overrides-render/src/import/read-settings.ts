import { attempt } from "../errors.js";
import { readSettingsFile } from "../shared/open.js";
import { placesOf } from "../targets/locations.js";
import type { DocumentSpec, Target } from "../targets/types.js";
import { getAt, isMap } from "../values.js";
import { findByTemplate, leave, notImported, type Scan } from "./item.js";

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

/** Names the agents and commands that a settings file defines, and keeps notes of the same name from replacing them. */
export function leaveSettingsEntries(scan: Scan, target: Target): void {
  for (const kind of ["agent", "command"] as const) {
    const spec = target.kinds[kind];
    if (typeof spec !== "object" || !spec.inSettings) continue;
    for (const path of spec.inSettings.paths) {
      const names = withoutFiles(scan, spec, namesIn(scan, path, spec.inSettings.at));
      if (names.length === 0) continue;
      for (const id of names) leave(scan, { target, kind, id });
      const file = spec.path.replace("{path}", "NAME");
      const reason = `ws does not take ${kind}s out of settings (${names.join(", ")}). To share one, move it to ${file}, and import again.`;
      scan.diagnostics.push(notImported(path, reason, target));
    }
  }
}
