import { remembered } from "./data/values.js";
import { statusBehind, type Disk } from "./files/disk.js";
import { absoluteOf, mountOf } from "./files/mounts.js";
import { folderOf, isAmong } from "./files/paths.js";
import { unlessFaulty } from "./findings/errors.js";
import { listIgnored } from "./git.js";

/** Who can see a file. Nothing that ws makes from it may be seen by more. */
export interface Exposure {
  /** Git ignores it, so no clone has it. */
  isIgnored: boolean;
  /** The mode bits of the group and of other users, where those cannot read it. */
  closedBits: number;
}

export const OPEN: Exposure = { isIgnored: false, closedBits: 0 };

const [GROUP, OTHERS] = [0o070, 0o007];

/** The exposure of what is made from all of these. */
export function leastExposure(all: readonly Exposure[]): Exposure {
  return {
    isIgnored: all.some(({ isIgnored }) => isIgnored),
    closedBits: all.reduce((bits, { closedBits }) => bits | closedBits, 0),
  };
}

/** Whether only its owner is meant to see it, so that no message may quote it. */
export function isPrivate({ isIgnored, closedBits }: Exposure): boolean {
  return isIgnored || closedBits === (GROUP | OTHERS);
}

/** `mode`, or that of a new file, with no more readers than `exposure` has. */
export function modeWithin({ closedBits }: Exposure, mode: number | undefined): number | undefined {
  return closedBits === 0 ? mode : (mode ?? 0o644) & ~closedBits;
}

/** Whether a file of this mode can be read by someone whom `exposure` keeps out. */
export function isWiderThan({ closedBits }: Exposure, mode: number): boolean {
  return (mode & closedBits & 0o044) !== 0;
}

/** A path's exposure is the least of its own, its folders' and that of the file to which it leads. */
export function openExposures(disk: Disk, ignored: () => ReadonlySet<string>): (path: string) => Exposure {
  const closedAt = remembered((real): number => {
    if (real === ".") return 0;
    const mode = statusBehind(disk, real)?.mode ?? 0o644;
    const above = mountOf(disk, real)?.path === real ? 0 : closedAt(folderOf(real));
    return above | (mode & 0o040 ? 0 : GROUP) | (mode & 0o004 ? 0 : OTHERS);
  });
  // Git does not look into a submodule, which has ignore rules of its own.
  const checkoutOf = remembered((folder): string =>
    folder === "." || disk.snapshot.entry(absoluteOf(disk, folder), ".git") ? folder : checkoutOf(folderOf(folder)),
  );
  const ignoredIn = remembered(
    (folder) => listIgnored({ ...disk, root: absoluteOf(disk, folder) }) ?? new Set<string>(),
  );
  function isIgnored(path: string, real: string): boolean {
    if (isAmong(ignored(), path) || isAmong(ignored(), real)) return true;
    const checkout = checkoutOf(folderOf(real));
    return checkout !== "." && isAmong(ignoredIn(checkout), real.slice(checkout.length + 1));
  }

  return remembered((path) => {
    // A link that ws does not follow is reported where it is read.
    const real = unlessFaulty(() => disk.resolve(path)) ?? path;
    return { isIgnored: disk.hasGit && isIgnored(path, real), closedBits: closedAt(real) };
  });
}
