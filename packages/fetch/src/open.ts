import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { statOrNothing, withoutCredentials } from "@ws/repo";
import { downloadZip } from "./download.js";
import { FetchError } from "./errors.js";
import { openFolder } from "./folder.js";
import { openGit } from "./git.js";
import { checkLimits } from "./limits.js";
import { isLocal } from "./location.js";
import type { Archive, ArchiveEntry, Location, OpenOptions } from "./types.js";
import { openZip } from "./zip.js";

/** Takes what it wants from an archive, which lasts only until it returns. */
export type ArchiveReader<T> = <Entry extends ArchiveEntry>(archive: Archive<Entry>) => Promise<T>;

/** Opens a folder, a git repository or a zip, and hands it to `read`. A local `source` must be absolute. */
export async function withArchive<T>(from: Location, options: OpenOptions, read: ArchiveReader<T>): Promise<T> {
  const { source, ref } = from;
  if (isLocal(source)) return readLocal(from, options, read);
  const isZipName = /\.zip([?#]|$)/i.test(source);
  if (isZipName && /^file:/i.test(source)) return readLocal({ source: fileURLToPath(source), ref }, options, read);
  if (!/^https?:/i.test(source) || /\.git\/?([?#]|$)/i.test(source)) return readGit(from, options, read);
  if (ref) return isZipName ? refuseRef() : readGit(from, options, read);

  const name = withoutCredentials(source);
  // Git may get through where Node does not, as with a certificate that only git has been told of.
  const zip = await downloadZip(source, options).catch((error: unknown) => {
    if (error instanceof FetchError && error.code === "fetch-failed") return error;
    throw error;
  });
  if (Buffer.isBuffer(zip)) return read(await openZip(zip, name, options));
  const message = zip instanceof FetchError ? zip.message : `Cannot download ${name}: the server sent ${zip.instead}.`;
  if (isZipName) throw new FetchError("fetch-failed", message);
  // A repository's home page is also its clone URL.
  return readGit(from, options, read).catch((error: unknown) => {
    if (!(error instanceof FetchError) || error.code !== "fetch-failed") throw error;
    throw new FetchError(error.code, `${message} It is no git repository either. ${error.message}`);
  });
}

async function readLocal<T>(from: Location, options: OpenOptions, read: ArchiveReader<T>): Promise<T> {
  const { source, ref } = from;
  const stats = statOrNothing(source);
  if (stats?.isDirectory()) {
    const isBare = ["HEAD", "objects", "refs"].every((name) => existsSync(join(source, name)));
    return ref || isBare ? readGit(from, options, read) : read(openFolder(source, options));
  }
  if (!stats?.isFile()) throw new FetchError("not-found", source);
  if (ref) refuseRef();
  checkLimits(0, stats.size);
  return read(await openZip(readFileSync(source), source, options));
}

async function readGit<T>(from: Location, options: OpenOptions, read: ArchiveReader<T>): Promise<T> {
  const folder = mkdtempSync(join(tmpdir(), "ws-fetch-"));
  try {
    return await read(await openGit(from, join(folder, "clone"), options));
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

function refuseRef(): never {
  throw new FetchError("invalid", "A zip has no branches or tags. Give a ref only with a git repository.");
}
