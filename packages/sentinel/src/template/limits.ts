import { SentinelError } from "../error.js";

export const MAX_FILES = 20_000;
export const MAX_BYTES = 512 * 1024 * 1024;

export function checkLimits(files: number, bytes: number): void {
  const limit = files > MAX_FILES ? "20,000 files" : bytes > MAX_BYTES ? "512 MiB" : undefined;
  if (limit) {
    const fix = "Put what people need in a workspace/ folder; only that is delivered.";
    throw new SentinelError("template-too-large", `The template is past the limit of ${limit}. ${fix}`);
  }
}
