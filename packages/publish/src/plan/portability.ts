import type { Wanted } from "@ws/outputs";
import { compareText, diagnostic, uniqueBy, type Diagnostic } from "@ws/repo";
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
    const message = `Windows allows no file or folder called "${name}", so git could not check out ${path} there. Rename it.`;
    return name === undefined ? [] : diagnostic("warning", "unportable-name", message, { file: note });
  });
  return uniqueBy(found, ({ file }) => file ?? "");
}

export function describePlainLinks({ disk }: Session): Diagnostic[] {
  const [file, ...others] = [...disk.plainLinks].sort(compareText);
  const what =
    others.length > 0
      ? `this symbolic link and ${others.length} more as plain files`
      : "this symbolic link as a plain file";
  const message = `Git has checked out ${what}, which no harness follows. ws plans as if git had made links. To have real ones on Windows, turn on Developer Mode, run "git config core.symlinks true", and check the project out again.`;
  return file === undefined ? [] : [diagnostic("warning", "link-as-file", message, { file })];
}
