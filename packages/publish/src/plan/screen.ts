// What must not be copied anywhere: a secret that is written out, and text that a reviewer cannot see.
import { keyOf, placeInBody, placeOfKey } from "@ws/overrides-render/internal";
import { absoluteOf, findHiddenBytes, finding, isPrivate, secretInFile, type Diagnostic } from "@ws/repo";
import { findSecretInNote, isFetched, type Asset, type LoadedNote, type Session } from "@ws/workspace";
import { exposureOfInput, placeOfAsset } from "./inputs.js";

function refuseSecret(session: Session, loaded: LoadedNote): Diagnostic | undefined {
  const { note } = loaded;
  // The copies of such a file are as private as it is.
  const staysPrivate = (asset: Asset): boolean => {
    const exposure = exposureOfInput(session, placeOfAsset(loaded, asset));
    return session.disk.hasGit ? exposure.isIgnored : isPrivate(exposure);
  };
  const found = findSecretInNote({ note, assets: loaded.assets.filter((asset) => !staysPrivate(asset)) });
  if (!found) return undefined;
  const { reason, key, offset, asset } = found;
  const place = key ? placeOfKey(note, key.slice(0, 1)) : { file: note.path };
  return finding(
    "literal-secret.note",
    { reason, asset, isUser: !session.disk.hasGit, allowSecretKey: keyOf("allow-secret", note.stem) },
    offset === undefined ? place : placeInBody(note, offset),
  );
}

function refuseHiddenText(loaded: LoadedNote): Diagnostic | undefined {
  const { note, assets, originals } = loaded;
  const [original] = originals ?? [];
  // The entries of a settings file are no text for a model.
  if (original?.entryHash !== undefined) return undefined;
  const files = [
    { file: original?.path ?? note.path ?? "", bytes: original?.bytes ?? Buffer.from(note.text) },
    ...assets.map((asset) => ({ file: placeOfAsset(loaded, asset), bytes: asset.bytes })),
  ];
  for (const { file, bytes } of files) {
    const hidden = findHiddenBytes(file, bytes).find(({ severity }) => severity === "warning");
    if (!hidden) continue;
    return finding(
      "hidden-text.in-note",
      { what: hidden.message },
      { file, line: hidden.line, column: hidden.column, severity: original ? "warning" : "error" },
    );
  }
  return undefined;
}

/** For a caller that hands notes to other people, where hidden text in a mirrored file is an error too. */
export function findHiddenTexts(notes: readonly LoadedNote[]): Diagnostic[] {
  return notes.flatMap((loaded) => refuseHiddenText(loaded) ?? []).map((found) => ({ ...found, severity: "error" }));
}

/** Whether each of a note's files, taken alone, holds neither. The table of stamps keeps that. */
function isKnownClean({ workspace, workspaceDisk: disk }: Session, loaded: LoadedNote): boolean {
  const { note, assets, originals } = loaded;
  const isClean = (path: string, bytes: Buffer | undefined, holdsSecret: () => unknown): boolean =>
    bytes !== undefined &&
    disk.snapshot.recall(
      absoluteOf(disk, path),
      `clean ${note.stem} ${note.kind}`,
      () => !holdsSecret() && findHiddenBytes(path, bytes).length === 0,
    );
  // Only there is it certain that the note is what its file says.
  const isFromVault = !originals && note.path !== undefined && !isFetched(workspace.config, note);
  return (
    isFromVault &&
    isClean(note.path ?? "", disk.seen(note.path ?? ""), () => findSecretInNote({ note, assets: [] })) &&
    assets.every((asset) =>
      isClean(placeOfAsset(loaded, asset), asset.bytes, () => secretInFile(asset.name, asset.bytes)),
    )
  );
}

/** The notes that may be published. A mirrored file with a secret has been left alone where it was read. */
export function screenNotes(
  session: Session,
  notes: readonly LoadedNote[],
): { notes: LoadedNote[]; diagnostics: Diagnostic[] } {
  const refuse = (loaded: LoadedNote): Diagnostic | undefined =>
    (loaded.originals ? undefined : refuseSecret(session, loaded)) ?? refuseHiddenText(loaded);
  const refusals = notes.map((loaded) => (isKnownClean(session, loaded) ? undefined : refuse(loaded)));
  return { notes: notes.filter((_, index) => !refusals[index]), diagnostics: refusals.flatMap((found) => found ?? []) };
}
