import { canHoldSkill } from "@ws/overrides-render/internal";
import { LIMITS, finding, folderOf, listFiles, type Diagnostic, type Disk } from "@ws/repo";

export interface NoteFiles {
  path: string;
  /** The other files in a skill's folder. */
  assets: string[];
}

export const SKILL_FILE = /\/SKILL\.md$/i;

/** Sorts files into notes and what lies beside a skill. A `SKILL.md` inside another skill is only an asset. */
export function groupNoteFiles(
  files: readonly string[],
  top: string,
  isSkillFolder = (folder: string): boolean => folder !== top,
): NoteFiles[] {
  const skillFolders = new Map<string, NoteFiles>();
  for (const path of files) {
    const folder = folderOf(path);
    if (SKILL_FILE.test(path) && isSkillFolder(folder) && !skillFolders.has(folder))
      skillFolders.set(folder, { path, assets: [] });
  }
  const notes: NoteFiles[] = [];
  for (const path of files) {
    let skill: NoteFiles | undefined;
    for (let slash = path.indexOf("/", top.length); slash !== -1 && !skill; slash = path.indexOf("/", slash + 1)) {
      skill = skillFolders.get(path.slice(0, slash));
    }
    if (skill && skill.path !== path) skill.assets.push(path);
    else if (/\.md$/i.test(path) && !path.includes("/.", top.length)) notes.push(skill ?? { path, assets: [] });
  }
  return notes;
}

/** The vault's notes, unread. Hidden files and folders (`.obsidian`, `.trash`) hold none. */
export function listNotes(disk: Disk, vault: string): { notes: NoteFiles[]; diagnostics: Diagnostic[] } {
  const { files, diagnostics } = listFiles(disk, vault);
  const notes = groupNoteFiles(files, vault, (folder) => canHoldSkill(folder.slice(vault.length).split("/").slice(1)));
  if (notes.length <= LIMITS.notes) return { notes, diagnostics };
  return {
    notes: [],
    diagnostics: [
      ...diagnostics,
      finding("limit-exceeded.notes", { limit: LIMITS.notes.toLocaleString("en") }, { file: vault }),
    ],
  };
}
