import type { Wanted } from "@ws/outputs";
import { compareText, finding, uniqueBy, type Diagnostic } from "@ws/repo";
import type { LoadedNote, Session } from "@ws/workspace";

// What works in one checkout and not in a teammate's.

/** A step that Windows keeps for a device, that holds one of its marks, or whose last character it drops. */
const NOT_ON_WINDOWS = /(?:^|\/)((?:con|prn|aux|nul|com\d|lpt\d)(?: *\.[^/]*)?|[^/]*[<>:"|?*][^/]*|[^/]*[. ])(?:\/|$)/i;

/** Once for each note whose own files, or outputs, git could not check out on Windows. */
export function findUnportableNames(notes: readonly LoadedNote[], { files }: Wanted): Diagnostic[] {
  const paths = [
    ...notes.flatMap(({ note: { path = "" } }) => ({ path, note: path })).filter(({ path }) => !path.includes("#")),
    ...files,
  ];
  const found = paths.flatMap(({ path, note }) => {
    const name = NOT_ON_WINDOWS.exec(path)?.[1];
    return name === undefined ? [] : finding("unportable-name", { name, path }, { file: note });
  });
  return uniqueBy(found, ({ file }) => file ?? "");
}

export function describePlainLinks({ disk }: Session): Diagnostic[] {
  const [file, ...others] = [...disk.plainLinks].sort(compareText);
  return file === undefined ? [] : [finding("link-as-file", { count: others.length }, { file })];
}
