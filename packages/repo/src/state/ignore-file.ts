import { join } from "node:path";
import type { Disk } from "../files/disk.js";
import { lstatOrNothing } from "../files/probe.js";
import { writeInside } from "../files/write.js";

const IGNORE_FILE = ".ws/.gitignore";
const IGNORED = "backups/\n*.lock*\npending.json\n";

/** Makes `.ws/` and its ignore file. */
export function prepareStateFolder(disk: Disk): void {
  if (!lstatOrNothing(join(disk.root, IGNORE_FILE))) writeInside(disk, IGNORE_FILE, IGNORED, false);
}
