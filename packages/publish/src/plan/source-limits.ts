// A source's limits stay. Whoever lifts one, by an edit or under `amend`, is told so by each check.
import { parseNote, type Note } from "@ws/overrides-render";
import { emitMarkdown, isGuard } from "@ws/overrides-render/internal";
import { findLostRules, findWidenings } from "@ws/readers";
import { finding, findInGit, hashContent, once, own, unlessFaulty, type Diagnostic } from "@ws/repo";
import { findEdited, folderOfSource, readFolder, readLock, type Lock, type Session } from "@ws/workspace";

/** The notes that held something back when they were delivered. An older lock does not say, and git may know. */
function deliveredLimits({ workspaceDisk: disk, options }: Session, folder: string, lock: Lock): Note[] {
  const textOf = (path: string): string | undefined => {
    const keys = own(lock.limits, path);
    if (keys) return emitMarkdown({ description: "-", ...keys }, "-");
    if (!/^(?:permissions|hooks|agents)\/.+\.md$/.test(path) || (lock.limits && path.startsWith("agents/")))
      return undefined;
    const isDelivered = (bytes: Buffer): boolean => hashContent(bytes) === lock.files[path];
    const present = disk.read(`${folder}/${path}`)?.bytes;
    return (present && isDelivered(present) ? present : findInGit(disk, `${folder}/${path}`, isDelivered))?.toString();
  };
  return Object.keys(lock.files).flatMap((path) => {
    const text = textOf(path);
    const parsed = text === undefined ? undefined : parseNote(text, { ...options, path: `${folder}/${path}` });
    return parsed?.ok ? parsed.note : [];
  });
}

/** `notes` are the workspace's, as amended. */
export function findLiftedLimits(session: Session, notes: readonly Note[]): Diagnostic[] {
  const { workspace, workspaceDisk: disk, options } = session;
  const lists = notes.filter(({ kind }) => kind === "permission");
  return Object.keys(workspace.config.sources ?? {}).flatMap((name) => {
    const folder = folderOfSource(workspace, name);
    const lock = unlessFaulty(() => readLock(disk, folder));
    const edited = once(() => findEdited(readFolder(disk, folder).files, lock));

    function phrasesOf(before: Note): string[] {
      const after = notes.find(({ path }) => path === before.path);
      if (before.kind === "permission") return findLostRules(before, lists).map((rule) => `the rule ${rule} is gone`);
      if (!isGuard(before)) return after ? findWidenings(before, after, options) : [];
      if (!after) return ["the guard is gone"];
      const command = before.fields.command?.replaceAll('"', "") ?? "";
      const isOther =
        after.fields.command !== before.fields.command ||
        edited().some((path) => command.includes(`${folder}/${path}`));
      return [...(isOther ? ["the guard runs something else"] : []), ...findWidenings(before, after, options)];
    }

    return (lock ? deliveredLimits(session, folder, lock) : []).flatMap((before) => {
      const phrases = phrasesOf(before);
      return phrases.length > 0 ? finding("source-limit-lifted", { name, phrases }, { file: before.path }) : [];
    });
  });
}
