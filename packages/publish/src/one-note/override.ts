import { encodeText } from "@ws/appdata";
import { editOverride, type OverrideEdit } from "@ws/overrides-render";
import { emitMarkdown, keyOf, qualifiedName, readMarkdown } from "@ws/overrides-render/internal";
import { listMirrored, type MirroredNote } from "@ws/readers";
import {
  CONFIG_FILE,
  attempt,
  decode,
  foldCase,
  hasErrors,
  isEmpty,
  isMap,
  own,
  pick,
  placed,
  rewriteFile,
  sameData,
  unique,
  withLockOf,
  type Diagnostic,
  type Result,
} from "@ws/repo";
import { editConfig, openSession, type Session, type Workspace } from "@ws/workspace";
import type { PlanOptions } from "../plan/types.js";
import { findNote } from "./find-note.js";

type Edited = Result<{ note: string; changed: boolean }>;

function editInVault({ workspaceDisk: disk, options }: Session, path: string, edit: OverrideEdit): Edited {
  const diagnostics: Diagnostic[] = [];
  const source = attempt(diagnostics, path, () => decode(disk.read(path)?.bytes ?? Buffer.alloc(0)));
  if (!source) return { ok: false, diagnostics };
  const edited = editOverride(source.text, edit, { ...options, path });
  if (!edited.ok) return edited;
  const changed = edited.text !== source.text;
  if (changed) rewriteFile(disk, path, encodeText(edited.text, source.encoding));
  return { ok: true, note: path, changed, diagnostics: edited.diagnostics };
}

/** The paths at which two values differ, each with what it holds now. */
function differences(before: unknown, after: unknown, path: string[]): { path: string[]; value: unknown }[] {
  if (sameData(before, after)) return [];
  if (!isMap(before) || !isMap(after)) return [{ path, value: after }];
  return unique([...Object.keys(after), ...Object.keys(before)]).flatMap((key) =>
    differences(own(before, key), own(after, key), [...path, key]),
  );
}

/** A mirrored file is never written, so its override goes under `amend`. It is checked against the whole note. */
function editInConfig(session: Session, { note, virtualPath }: MirroredNote, edit: OverrideEdit): Edited {
  const { workspace, workspaceDisk: disk } = session;
  const options = { ...session.options, path: virtualPath };
  const key = qualifiedName(note);
  const written = own(workspace.config.amend, key);
  const inConfig = (found: Diagnostic): Diagnostic => placed(found, { file: CONFIG_FILE, target: found.target });
  const checked = editOverride(note.text, edit, options);
  const diagnostics = checked.diagnostics.map(inConfig);
  if (!checked.ok) return { ok: false, diagnostics };

  // The entry is edited as a note of its own, with just the fields that this kind cannot do without.
  const needed = pick(
    note.frontmatter,
    (name) => foldCase(name) !== keyOf("overrides", note.stem) && own(written, name) === undefined,
  );
  const edited = editOverride(emitMarkdown({ ...needed, ...written }, note.body), edit, options);
  if (!edited.ok) return { ok: false, diagnostics: edited.diagnostics.map(inConfig) };
  const parsed = readMarkdown(edited.text);
  const next = pick(parsed.ok ? parsed.data : {}, (name) => !(name in needed));
  const edits = differences(written, isEmpty(next) ? undefined : next, ["amend", key]);
  if (edits.length > 0) rewriteFile(disk, CONFIG_FILE, editConfig(disk, edits));
  return { ok: true, note: CONFIG_FILE, changed: edits.length > 0, diagnostics };
}

/** Sets or removes one override of a note: in its file, or in `ws.yaml` for a mirrored one. Every other byte stays. */
export function editNoteOverride(
  workspace: Workspace,
  query: string,
  edit: OverrideEdit,
  options: Pick<PlanOptions, "targets"> = {},
): Result<{ note: string; changed: boolean }> {
  const { session, diagnostics } = openSession(workspace, options);
  if (!session || hasErrors(diagnostics)) return { ok: false, diagnostics };
  const lookup = findNote(session.workspaceDisk, workspace.config.vault, listMirrored(session).notes, query);
  if (!lookup.ok) return lookup;
  const { found } = lookup;
  return withLockOf(workspace, () =>
    "files" in found ? editInVault(session, found.path, edit) : editInConfig(session, found.mirrored, edit),
  );
}
