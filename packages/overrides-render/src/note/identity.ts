import { KIND_FOLDERS, readKind, withoutSourceFolder, type Kind } from "@ws/harnesses";
import { unique } from "@ws/repo";
import { nameByProgram } from "../kinds/hook/name.js";
import type { Note, ParseOptions } from "./types.js";

/** Whether a SKILL.md makes this vault folder a skill. `hooks/skill.md` is a hook, and must not swallow its neighbours. */
export function canHoldSkill(folder: readonly string[]): boolean {
  const kind = readKind(folder[0] ?? "");
  return kind === undefined ? folder.length > 0 : kind === "skill" && folder.length > 1;
}

/** What a note's path says about it. */
export function readPath({ path, vault }: ParseOptions): { kind: Kind | undefined; steps: string[] } {
  if (path === undefined) return { kind: undefined, steps: [] };
  const below = vault !== undefined && path.startsWith(`${vault}/`) ? path.slice(vault.length + 1) : path;
  const all = below
    .replace(/\.md$/i, "")
    .split(/[\\/]/)
    .filter((step) => !/^\.{0,2}$/.test(step));
  const steps = vault === undefined ? all : withoutSourceFolder(all);
  const nearest = steps.slice(readKind(steps.at(-3) ?? "") === "skill" ? -3 : -2, -1);
  const isSkillFile =
    steps.at(-1)?.toUpperCase() === "SKILL" && canHoldSkill(vault === undefined ? nearest : steps.slice(0, -1));
  if (isSkillFile) return { kind: "skill", steps: steps.slice(-2, -1) };
  const kinds = steps.slice(0, -1).map(readKind);
  // Without a known vault, the path may pass through any folder on its way down.
  const folder = vault === undefined ? kinds.findLastIndex(Boolean) : kinds.findIndex(Boolean);
  return { kind: kinds[folder], steps: steps.slice(folder === -1 ? -1 : folder + 1) };
}

export function noteId(kind: Kind, steps: readonly string[]): string {
  return (kind === "skill" ? steps.slice(-1) : steps).join("/").normalize("NFC");
}

/** The name of a note that gives none. `git/commit` is a command of its own, so its folder is part of the name. */
export function defaultName(kind: Kind, id: string): string {
  return kind === "agent" ? id.slice(id.lastIndexOf("/") + 1) : flatName(id);
}

export function flatName(id: string): string {
  return id.replaceAll("/", "-");
}

/** How `ws.yaml` names a note: its kind's folder, then its name. */
export function qualifiedName({ kind, id }: Pick<Note, "kind" | "id">): string {
  return `${KIND_FOLDERS[kind]}/${id}`;
}

/** Every name by which `ws.yaml` may pick a note. */
export function namesOf(note: Pick<Note, "kind" | "id" | "name"> & Partial<Pick<Note, "fields">>): string[] {
  const ids = [note.id, note.name, ...(note.kind === "hook" && note.fields ? [nameByProgram(note.fields)] : [])];
  return unique(ids).map((id) => qualifiedName({ ...note, id }));
}
