import { isUtf8 } from "node:buffer";
import { crc32 } from "node:zlib";
import yauzl, { type Entry, type ZipFile } from "yauzl";
import { isAbsoluteAnywhere } from "@ws/repo";
import { FetchError, refuseUnsafe } from "./errors.js";
import { checkLimits } from "./limits.js";
import type { Archive, ArchiveEntry, OpenOptions } from "./types.js";

interface ZipEntry extends ArchiveEntry {
  header: Entry;
}

const FILE_TYPE = 0o170000;
const LINK = 0o120000;
const FOLDER = 0o040000;
const UTF8_NAME = 0x800;
const FINDER_LITTER = /^__MACOSX\/|(^|\/)\.DS_Store$/;
// Folders, and files that the caller does not take, do not count, so a listing may be longer than the limit.
const LISTING_ALLOWANCE = 10;

export async function openZip(bytes: Buffer, name: string, options: OpenOptions): Promise<Archive<ZipEntry>> {
  const damaged = (cause: Error): never => {
    if (cause instanceof FetchError) throw cause;
    throw new FetchError("invalid", `${name} is not a readable zip: ${cause.message}`, { cause });
  };
  const zip = await yauzl.fromBufferPromise(bytes, { lazyEntries: true, decodeStrings: false }).catch(damaged);
  checkLimits(zip.entryCount / LISTING_ALLOWANCE, 0);
  const entries = await list(zip).catch(damaged);
  const escaping = entries.filter(({ path }) => isAbsoluteAnywhere(path) || path.split("/").includes(".."));
  refuseUnsafe(escaping.map(({ path }) => [path, "leaves the workspace"]));
  return {
    entries: stripTopFolder(entries, options),
    async read(wanted) {
      const contents: Buffer[] = [];
      for (const entry of wanted) contents.push(await inflate(zip, entry).catch(damaged));
      return contents;
    },
  };
}

async function list(zip: ZipFile): Promise<ZipEntry[]> {
  const entries: ZipEntry[] = [];
  for await (const header of zip.eachEntry()) {
    // macOS and Info-ZIP write UTF-8 names without saying so.
    const flags = header.generalPurposeBitFlag | (isUtf8(header.fileNameRaw) ? UTF8_NAME : 0);
    const path = yauzl.getFileNameLowLevel(flags, header.fileNameRaw, header.extraFields, false).replace(/^\.\//, "");
    const mode = header.externalFileAttributes >>> 16;
    if (path === "" || path.endsWith("/") || (mode & FILE_TYPE) === FOLDER || FINDER_LITTER.test(path)) continue;
    const link = (mode & FILE_TYPE) === LINK;
    entries.push({ path, header, size: header.uncompressedSize, link, executable: (mode & 0o100) !== 0 });
  }
  return entries;
}

/** Hosts wrap an archive in one folder. */
function stripTopFolder(entries: ZipEntry[], { contentFolders = [] }: OpenOptions): ZipEntry[] {
  const top = /^[^/]+\//.exec(entries[0]?.path ?? "")?.[0];
  const isContent = top?.startsWith(".") || contentFolders.some((name) => top === `${name}/`);
  if (!top || isContent || !entries.every(({ path }) => path.startsWith(top))) {
    return entries;
  }
  return entries.map((entry) => ({ ...entry, path: entry.path.slice(top.length) }));
}

async function inflate(zip: ZipFile, { header, path }: ZipEntry): Promise<Buffer> {
  if (header.isEncrypted()) throw new Error(`${path} is encrypted`);
  const chunks: Buffer[] = [];
  // yauzl stops an entry that outgrows its declared size, but leaves the checksum to its caller.
  const stream = await zip.openReadStreamPromise(header);
  await new Promise((resolve, reject) => {
    stream.on("data", (chunk: Buffer) => chunks.push(chunk));
    stream.on("end", resolve).on("error", reject);
  });
  const content = Buffer.concat(chunks);
  if (crc32(content) !== header.crc32) throw new Error(`${path} fails its checksum`);
  return content;
}
