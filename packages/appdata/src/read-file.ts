import { AppDataError, fromSystemError, notAFile, systemCode } from "./errors.js";
import { fs } from "./system.js";

const MAX_BYTES = 64 * 1024 * 1024;

/** The file's bytes, or `undefined` when it does not exist. Any other failure throws: it must not pass for "empty". */
export function readBytes(path: string): Buffer | undefined {
  let descriptor: number | undefined;
  try {
    // Without O_NONBLOCK, opening a FIFO waits for a writer.
    descriptor = fs.openSync(path, fs.constants.O_RDONLY | fs.constants.O_NONBLOCK);
    const stats = fs.fstatSync(descriptor);
    if (!stats.isFile()) throw notAFile(path);
    checkSize(stats.size, path);
    return fs.readFileSync(descriptor);
  } catch (error) {
    if (systemCode(error) === "ENOENT") return undefined;
    throw fromSystemError(error, "read", path);
  } finally {
    if (descriptor !== undefined) fs.closeSync(descriptor);
  }
}

export function checkSize(bytes: number, path: string): void {
  if (bytes > MAX_BYTES) {
    throw new AppDataError("too-large", path, `${path}: ${bytes} bytes is over the 64 MiB limit for a JSON file.`);
  }
}
