import { join } from "node:path";
import { systemCode } from "./errors.js";
import { isGone, parseOwner, type Owner } from "./owner.js";
import { attempt, fs } from "./system.js";

// A lock and a staging area are both a folder that exists only while some process has a file in it.

/** Creates the folder if need be and runs `addEntry`, again if the last user removed the folder in between. */
export function enterFolder(folder: string, addEntry: (existed: boolean) => void): void {
  for (let triesLeft = 200; ; triesLeft--) {
    try {
      addEntry(makeFolder(folder));
      return;
    } catch (error) {
      if (systemCode(error) !== "ENOENT" || triesLeft === 0) throw error;
    }
  }
}

export function leaveFolder(folder: string, entry?: string): void {
  if (entry !== undefined) attempt(() => fs.unlinkSync(entry));
  attempt(() => fs.rmdirSync(folder));
}

/** Deletes the entry if its owner is gone. Names are unique, so a newer entry is never hit by mistake. */
export function clearIfAbandoned(folder: string, name: string, self: Owner): boolean {
  const owner = parseOwner(name);
  if (!owner || !isGone(owner, self)) return false;
  attempt(() => fs.unlinkSync(join(folder, name)));
  return true;
}

function makeFolder(folder: string): boolean {
  try {
    fs.mkdirSync(folder);
    return false;
  } catch (error) {
    if (systemCode(error) === "ENOENT") {
      fs.mkdirSync(folder, { recursive: true });
      return false;
    }
    if (systemCode(error) !== "EEXIST") throw error;
  }
  // A link here would send our files somewhere else.
  if (!fs.lstatSync(folder).isDirectory()) throw new Error(`${folder} is in the way; move or delete it`);
  return true;
}
