/** What went wrong. Codes are stable; messages are not. */
export type AppDataErrorCode =
  | "changed-during-update"
  | "disk-full"
  | "invalid-data"
  | "lock-timeout"
  | "not-a-file"
  | "permission-denied"
  | "read-failed"
  | "read-only"
  | "too-deep"
  | "too-large"
  | "write-failed";

/** Every failure but a caller's mistake, which is a `TypeError`. Compare by `code`: bundlers copy classes. */
export class AppDataError extends Error {
  override readonly name = "AppDataError";
  readonly code: AppDataErrorCode;
  /** The file concerned. */
  readonly path: string;

  constructor(code: AppDataErrorCode, path: string, message: string, options?: { cause?: unknown }) {
    super(message, options);
    this.code = code;
    this.path = path;
  }
}

const KNOWN_CAUSES: Record<string, [AppDataErrorCode, string]> = {
  ENOSPC: ["disk-full", "the disk is full"],
  EDQUOT: ["disk-full", "the disk quota is used up"],
  EROFS: ["read-only", "the file system is read-only"],
  EACCES: ["permission-denied", "permission denied"],
  EPERM: ["permission-denied", "the operation is not permitted"],
  EISDIR: ["not-a-file", "it is a folder"],
};

export function systemCode(error: unknown): string {
  return String((error as { code?: unknown } | undefined)?.code);
}

export function fromSystemError(cause: unknown, action: "read" | "write" | "lock", path: string): AppDataError {
  if (cause instanceof AppDataError) return cause;
  const [code, reason] = KNOWN_CAUSES[systemCode(cause)] ?? [
    action === "read" ? "read-failed" : "write-failed",
    (cause as Error).message,
  ];
  return new AppDataError(code, path, `Cannot ${action} ${path}: ${reason}.`, { cause });
}

export function notAFile(path: string): AppDataError {
  return new AppDataError("not-a-file", path, `${path} is a folder, pipe or device, not a regular file.`);
}

export function requireText(name: string, value: unknown): void {
  if (typeof value !== "string") throw new TypeError(`Expected ${name} to be a string, got ${typeof value}.`);
}

export function requirePath(path: string): void {
  requireText("the path", path);
  if (path === "") throw new TypeError("Expected a path, got an empty string.");
}
