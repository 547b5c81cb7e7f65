import {
  FetchError,
  withArchive,
  type ArchiveReader,
  type FetchErrorCode,
  type Location,
  type OpenOptions,
} from "@ws/fetch";
import { withoutCredentials } from "@ws/repo";

/** How a caller speaks of each way in which a fetch can fail. It is given what `FetchError` has as its message. */
export type FetchFaults = Record<FetchErrorCode, (detail: string) => Error>;

export function inOwnTerms(error: unknown, faults: FetchFaults): unknown {
  return error instanceof FetchError ? faults[error.code](error.message) : error;
}

/** Refuses what git would take for an option, and what could not be stored on one line. */
export function checkLocation({ source, ref }: Location, faults: FetchFaults): void {
  const unusable = [source, ref ?? source].find((text) => /^(?:-|$)|[\0-\x1f\x85\u2028\u2029]/.test(text));
  if (unusable !== undefined)
    throw faults.invalid(`${JSON.stringify(withoutCredentials(unusable))} is not a source or a ref.`);
  // Not shown: in a broken URL, a password cannot be told from the rest.
  if (/^https?:/i.test(source) && !URL.canParse(source))
    throw faults.invalid("The URL is not valid. Percent-encode / ? # and @ in a password.");
}

/** Nothing is checked out, so no code, hook, filter or submodule of what is fetched ever runs. */
export function fetchFiles<T>(
  from: Location,
  options: OpenOptions,
  faults: FetchFaults,
  read: ArchiveReader<T>,
): Promise<T> {
  return withArchive(from, options, read).catch((error: unknown) => {
    throw inOwnTerms(error, faults);
  });
}
