import { formatOf } from "@ws/outputs";
import {
  conflictError,
  decodeLeniently,
  findConflict,
  findConflictInProse,
  isUnmerged,
  toDiagnostic,
  type Diagnostic,
  type Disk,
} from "@ws/repo";

/** An unresolved merge in a file that a person wrote. Inside a code block it may be an example, so there git is asked. */
export function checkConflicts(disk: Disk, { path, bytes }: { path: string; bytes: Buffer }): Diagnostic[] {
  if (!bytes.includes("<<<<<<<")) return [];
  const text = decodeLeniently(bytes);
  const inProse = /\.mdc?$/i.test(path) ? findConflictInProse(text) : undefined;
  const anywhere = findConflict(text);
  const isSettings = formatOf(path) !== "markdown";
  const at = inProse ?? (anywhere !== undefined && (isSettings || isUnmerged(disk, path)) ? anywhere : undefined);
  return at === undefined ? [] : [toDiagnostic(conflictError(text, at), path)];
}
