import { retryWhileBusy } from "@ws/appdata";
import { finding } from "../findings/diagnostics.js";
import { RenderError, errorCode } from "../findings/errors.js";

/** Opens, replaces or removes the file at `path`, waiting a moment for a program that has it open. */
export function whenFree(path: string, action: () => void): void {
  try {
    retryWhileBusy(action);
  } catch (error) {
    if (
      errorCode(error) !== "EBUSY" &&
      !(process.platform === "win32" && /^E(?:PERM|ACCES)$/.test(errorCode(error) ?? ""))
    )
      throw error;
    throw new RenderError(finding("file-in-use", {}, { file: path }));
  }
}
