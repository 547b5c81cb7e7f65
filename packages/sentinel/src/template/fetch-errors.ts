import { FetchError, type FetchErrorCode } from "@ws/fetch";
import { SentinelError } from "../error.js";

const WORDING: Partial<Record<FetchErrorCode, (detail: string) => string>> = {
  "not-found": (path) => `There is no template at ${path}. A template is a folder, a git URL, a zip or a saved name.`,
  "too-large": (limit) =>
    `The template is past the limit of ${limit}. Put what people need in a workspace/ folder; only that is delivered.`,
  unsafe: (problems) => `The template was refused, and nothing was written: ${problems}.`,
};

/** A fetch's error as this package's own. Any other error stays as it is. */
export function inTemplateTerms(error: unknown): unknown {
  if (!(error instanceof FetchError)) return error;
  const { code, message, cause } = error;
  return new SentinelError(`template-${code}`, WORDING[code]?.(message) ?? message, cause ? { cause } : undefined);
}
