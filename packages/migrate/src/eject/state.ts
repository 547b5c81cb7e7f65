// What is left of ws when its outputs have been dealt with: its records, and `ws.yaml`.
import { LOCAL_FILES } from "@ws/outputs";
import {
  CONFIG_FILE,
  MANIFEST_FILE,
  absoluteOf,
  changeFiles,
  childPath,
  contentAt,
  folderOf,
  handOverBackups,
  isOwnIgnoreFile,
  openDisk,
  peekText,
  removeRecordFile,
  walkFolders,
  type Disk,
} from "@ws/repo";
import { schemaPath, type Workspace } from "@ws/workspace";

const STATE = folderOf(MANIFEST_FILE);
const IGNORE_FILE = `${STATE}/.gitignore`;
const RECORDS = [
  MANIFEST_FILE,
  ...LOCAL_FILES,
  ...["prompt-roots.json", "template.json", "ws.schema"].map((name) => `${STATE}/${name}`),
];
/** Copies that ws keeps for merges, under their hashes, what a killed run has staged, and the records of the status hooks. */
const KEPT_BY_WS =
  /^\.ws\/(?:(?:template-base|workspace\.lock-source-base)\/[\da-f]{64}$|workspace\.lock-staging\/|status-hook\/[^/]+\/(?!backups\/))/;

function filesBelow(disk: Disk, top: string): string[] {
  return [...walkFolders(absoluteOf(disk, disk.resolve(top)), ".", (_path, name) => name !== "workspace.lock")].flatMap(
    ({ folder, entries }) =>
      entries.flatMap((entry) => (entry.isDirectory() ? [] : `${top}/${childPath(folder, entry.name)}`)),
  );
}

/** The files in `.ws/` that a person has put there. `going` are the real paths of the outputs that are removed. */
export function findOwnFiles(disk: Disk, going: ReadonlySet<string>): string[] {
  const isWs = (path: string): boolean =>
    RECORDS.includes(path) ||
    KEPT_BY_WS.test(path) ||
    /^\.ws\/(?:status-hook\/[^/]+\/)?backups\//.test(path) ||
    going.has(disk.resolveFolderOf(path)) ||
    (path === IGNORE_FILE && isOwnIgnoreFile(peekText(absoluteOf(disk, path)) ?? ""));
  return filesBelow(disk, STATE).filter((path) => !isWs(path));
}

/** Hold the workspace's lock. `ws.yaml` goes last, so that a run which was cut short can be repeated. */
export function removeState(workspace: Workspace, keepIn: string): void {
  const disk = openDisk(workspace);
  const config = disk.read(CONFIG_FILE)?.bytes ?? Buffer.alloc(0);
  handOverBackups(disk, keepIn, { [CONFIG_FILE]: config });
  for (const path of [...filesBelow(disk, STATE).filter((one) => KEPT_BY_WS.test(one)), ...RECORDS])
    removeRecordFile(disk, path);
  if (!findOwnFiles(disk, new Set()).includes(IGNORE_FILE)) removeRecordFile(disk, IGNORE_FILE);
  const last = [...(workspace.isUser ? [schemaPath(workspace)] : []), CONFIG_FILE];
  changeFiles(
    disk,
    last.flatMap((real) => {
      const before = contentAt(disk, real);
      return before ? { real, before, after: undefined } : [];
    }),
  );
}
