import { FetchError } from "./errors.js";

const MAX_FILES = 20_000;
const MAX_BYTES = 512 * 1024 * 1024;

export function checkLimits(files: number, bytes: number): void {
  if (files > MAX_FILES) throw new FetchError("too-large", "20,000 files");
  if (bytes > MAX_BYTES) throw new FetchError("too-large", "512 MiB");
}
