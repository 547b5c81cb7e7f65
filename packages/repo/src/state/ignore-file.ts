import { lineEndOf } from "../data/text.js";
import type { Disk } from "../files/disk.js";
import { absoluteOf } from "../files/mounts.js";
import { lstatOrNothing } from "../files/probe.js";
import { writeRecordFile } from "../write/own-files.js";

const IGNORE_FILE = ".ws/.gitignore";
/** Each is tied to `.ws/` itself by a leading slash, so that it hides no rule in `.ws/rules/`. */
const IGNORED = ["backups/", "*.lock*", "pending.json"];

/** Makes `.ws/`, and sees to it that its ignore file keeps the backups out of git. Every other line there stays. */
export function prepareStateFolder(disk: Disk): void {
  // Git reads no ignore file behind a link, and ws writes none there.
  const isFile = lstatOrNothing(absoluteOf(disk, IGNORE_FILE))?.isFile();
  const text = isFile ? (disk.read(IGNORE_FILE)?.bytes.toString("latin1") ?? "") : "";
  const tied = text.replace(/^[^\r\n]+/gm, (line) => (IGNORED.includes(line) ? `/${line}` : line));
  const lines = tied.split(/\r?\n/);
  const missing = IGNORED.filter((pattern) => !lines.includes(`/${pattern}`)).map((pattern) => `/${pattern}`);
  const added = missing.length > 0 ? [...(lines.at(-1) === "" ? [] : [""]), ...missing, ""].join(lineEndOf(text)) : "";
  if (tied + added !== text) writeRecordFile(disk, IGNORE_FILE, Buffer.from(tied + added, "latin1"), { sync: false });
}

/** Whether a text of that file has no line of a person's. */
export function isOwnIgnoreFile(text: string): boolean {
  return text.split(/\r?\n/).every((line) => line === "" || IGNORED.includes(line.replace(/^\//, "")));
}
