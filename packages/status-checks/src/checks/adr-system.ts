import { join, posix } from "node:path";
import { listFolder, peekText, statOrNothing } from "@ws/repo";
import { note, ok, warn, type Check } from "../result.js";

const DOC_FOLDERS = ["docs", "doc"];
const PARENTS = [...DOC_FOLDERS, ".", "architecture", "contributing"];
/** The name reaches the model, so only a short, plain path inside the project is taken. */
const PLAIN_PATH = /^(?!\/|\.\.)[\p{L}\p{M}\p{N} ._/-]{1,80}$/u;
const ABOUT_DESIGN = /archit|design|develop|contribut|engineer|internal/i;
const RECORD_FOLDER = /^(adrs?|decisions|(architecture[-_])?decision[-_]records|architecture[-_]decisions)$/i;
const RECORD_FILE = /\.(mdx?|markdown|adoc|rst|txt)$/i;

export const adrSystemCheck: Check = {
  id: "adr-system-present",
  check({ projectRoot }) {
    if (!projectRoot) return ok("Not in a git project.");
    const folder = findRecordFolder(projectRoot);
    if (folder) {
      return note(
        `Architecture decision records are in ${folder}/: read the relevant ones before changing the design, and record new decisions there.`,
      );
    }
    if (statOrNothing(join(projectRoot, ".os-adr/suppress"))) return ok("Silenced by .os-adr/suppress.");
    return warn(
      'This project has no architecture decision records. To turn this off for the team, list "adr-system-present" under status.disable in ws.yaml.',
      "Write the first in docs/adr/, or name their folder in .adr-dir.",
    );
  },
};

function findRecordFolder(root: string): string | undefined {
  const declared = declaredFolder(root);
  if (declared) return declared;
  const inDocs = DOC_FOLDERS.flatMap((docs) =>
    listFolder(join(root, docs)).flatMap((entry) => (entry.isDirectory() ? `${docs}/${entry.name}` : [])),
  );
  const likely = inDocs.filter((path) => PLAIN_PATH.test(path) && ABOUT_DESIGN.test(path));
  for (const parent of [...PARENTS, ...likely]) {
    for (const { name } of listFolder(join(root, parent))) {
      if (RECORD_FOLDER.test(name) && holdsRecords(join(root, parent, name))) return posix.join(parent, name);
    }
  }
  return undefined;
}

function declaredFolder(root: string): string | undefined {
  const line = peekText(join(root, ".adr-dir"), 1024)?.trim().split(/\r?\n/)[0];
  if (!line) return undefined;
  const folder = posix.normalize(line.trim().replaceAll("\\", "/")).replace(/\/$/, "");
  const isPlain = PLAIN_PATH.test(folder);
  return isPlain && statOrNothing(join(root, folder))?.isDirectory() ? folder : undefined;
}

function holdsRecords(folder: string): boolean {
  return listFolder(folder).some(
    (entry) =>
      RECORD_FILE.test(entry.name) ||
      (entry.isDirectory() && listFolder(join(folder, entry.name)).some(({ name }) => RECORD_FILE.test(name))),
  );
}
