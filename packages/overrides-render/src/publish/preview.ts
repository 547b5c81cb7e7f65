import { posix } from "node:path";
import { encodeText } from "@ws/appdata";
import { findTargets } from "@ws/harnesses/targets";
import { showPart } from "@ws/outputs";
import {
  attempt,
  decode,
  didYouMean,
  foldCase,
  hasErrors,
  openDisk,
  refusal,
  unique,
  withWorkspaceLock,
  writeInside,
  type Disk,
  type Result,
} from "@ws/repo";
import { editOverride, type OverrideEdit } from "../note/edit-override.js";
import { routeNotes } from "../route/route.js";
import { loadNote } from "../sources/vault.js";
import type { Workspace } from "../workspace/load.js";
import { SKILL_FILE, listNotes, type NoteFiles } from "../workspace/vault.js";
import { openSession } from "./session.js";
import { readSettings } from "./settings.js";
import type { PublishOptions } from "./types.js";

export interface PreviewedOutput {
  path: string;
  /** The region or entry, in a shared file. */
  part?: string;
  targets: string[];
  /** Undefined for a file beside a skill, which is copied as it is. */
  text: string | undefined;
}

/** Finds a note by its path from the root, by its path in the vault, or by its name alone. */
function findNote(disk: Disk, vault: string, query: string): Result<{ files: NoteFiles }> {
  const shorten = (path: string): string => foldCase(path.replace(SKILL_FILE, "").replace(/\.md$|\/$/i, ""));
  const wanted = shorten(query.replaceAll("\\", "/"));
  // Faults elsewhere in the vault are for a publish to report.
  const { notes } = listNotes(disk, vault);
  const exact = notes.filter(({ path }) => path === query);
  const [files, ...others] =
    exact.length > 0 ? exact : notes.filter(({ path }) => `/${shorten(path)}`.endsWith(`/${wanted}`));
  if (files && others.length === 0) return { ok: true, files, diagnostics: [] };
  if (files)
    return refusal(
      "ambiguous-note",
      `"${query}" could be ${[files, ...others].map(({ path }) => path).join(" or ")}. Give the path.`,
    );
  return refusal(
    "no-such-note",
    `There is no note "${query}" in ${vault}/.${didYouMean(
      posix.basename(wanted),
      notes.map(({ path }) => posix.basename(shorten(path))),
    )}`,
  );
}

/** What one note becomes, for the workspace's targets or for `only`, which may name any target. Writes nothing. */
export function previewNote(
  workspace: Workspace,
  query: string,
  options: Pick<PublishOptions, "only" | "targets"> = {},
): Result<{ note: string; outputs: PreviewedOutput[] }> {
  const opened = openSession(workspace, options);
  const { session } = opened;
  if (!session) return { ok: false, diagnostics: opened.diagnostics };
  const named = findTargets(options.only ?? [], options.targets);
  const only = options.only && named.targets;
  const found = findNote(session.workspaceDisk, workspace.config.vault, query);
  if (!found.ok) return found;
  const listing = loadNote({ disk: session.workspaceDisk, options: session.options }, found.files);
  const routing = routeNotes(listing.notes, { ...session, targets: unique([...session.targets, ...named.targets]) });
  const diagnostics = [opened, named, listing, routing].flatMap((step) => step.diagnostics);
  const isShown = (ids: readonly (string | undefined)[]): boolean => !only || only.some(({ id }) => ids.includes(id));
  const shown = diagnostics.filter(({ target }) => target === undefined || isShown([target]));
  if (hasErrors(shown)) return { ok: false, diagnostics: shown };
  const outputs: PreviewedOutput[] = [
    ...routing.files.map(({ path, targets: ids, bytes, mode }) => ({
      path,
      targets: ids,
      text: mode === undefined ? bytes.toString() : undefined,
    })),
    ...routing.parts.map((part) => ({
      path: part.file,
      part: part.at.join("."),
      targets: part.targets,
      text: showPart(part),
    })),
  ];
  return {
    ok: true,
    note: found.files.path,
    outputs: outputs.filter(({ targets: ids }) => isShown(ids)),
    diagnostics: shown,
  };
}

/** Sets or removes one override in a vault note on disk. Its encoding and every other byte stay. */
export function editNoteOverride(
  workspace: Workspace,
  query: string,
  edit: OverrideEdit,
  options: Pick<PublishOptions, "targets"> = {},
): Result<{ note: string; changed: boolean }> {
  const disk = openDisk(workspace.root);
  const settings = readSettings(workspace, disk, options.targets);
  const diagnostics = [...workspace.diagnostics, ...settings.diagnostics];
  if (hasErrors(diagnostics)) return { ok: false, diagnostics };
  const found = findNote(disk, workspace.config.vault, query);
  if (!found.ok) return found;
  const { path } = found.files;
  return withWorkspaceLock(workspace.root, () => {
    const source = attempt(diagnostics, path, () => decode(disk.read(path)?.bytes ?? Buffer.alloc(0)));
    if (!source) return { ok: false, diagnostics };
    const edited = editOverride(source.text, edit, { ...settings.render, path });
    if (!edited.ok) return edited;
    const changed = edited.text !== source.text;
    if (changed) writeInside(disk, path, encodeText(edited.text, source.encoding));
    return { ok: true, note: path, changed, diagnostics: edited.diagnostics };
  });
}
