import { hashPart } from "@ws/outputs";
import { restate, type Diagnostic, type Disk } from "@ws/repo";
import { SHARE_KINDS, type LoadedNote, type Original, type Session, type ShareKind } from "@ws/workspace";
import type { BuiltNote } from "../items/compose.js";
import { notImported, readContextOf, type Item, type Reading } from "../items/item.js";
import { readItems } from "../items/read.js";

/** A note that was read from files that stay as they are. */
export interface MirroredNote extends LoadedNote {
  originals: Original[];
  /** Where it would be in the vault, which is what gives a note its kind and name. */
  virtualPath: string;
}

export function shareKindOf({ foundAs, kind: noteKind, part }: Item): ShareKind {
  const kind = foundAs ?? noteKind;
  if (kind === "rule" && part?.type === "text") return "instructions";
  return kind === "mcp" ? kind : `${kind}s`;
}

/** What a harness's files hold of these kinds, of those that `isListed` and that every clone has. */
export function readInPlaceItems(
  session: Session,
  isListed: (path: string) => boolean,
  kinds: readonly ShareKind[] = session.workspace.config.share ?? SHARE_KINDS,
): Reading {
  const { project, mirror } = session;
  const isShared = (path: string): boolean => !session.exposureAt(path).isIgnored;
  const wants = (path: string): boolean => {
    return isListed(path) && isShared(path) && !mirror?.excludes(project.tree.real(path) ?? path);
  };
  const reading = readItems(
    { ...readContextOf(session, { wants, moves: false, copies: isShared }), enabled: session.everyTarget },
    session.everyTarget,
    (kind, isOfFolder) =>
      isOfFolder ? kinds.includes("instructions") : kinds.includes(kind === "mcp" ? kind : `${kind}s`),
  );
  const isWhole = ({ reads = [] }: Item): boolean => reads.every(isShared);
  const partial = reading.items.filter((item) => !isWhole(item));
  return {
    items: reading.items.filter(isWhole),
    left: [...reading.left, ...partial],
    diagnostics: [
      ...reading.diagnostics,
      ...partial.map(({ path, kind, id, target }) =>
        notImported(path, `the ${kind} "${id}" takes its text from a file that git ignores.`, target),
      ),
    ],
  };
}

function toOriginal(disk: Disk, { path, target, kind, part, files }: Item): Original {
  const original = { path: disk.resolve(path), target: target.id, bytes: files[0]?.bytes ?? Buffer.alloc(0) };
  if (!part) return kind === "permission" ? { ...original, entryHash: "" } : original;
  return part.type === "text" ? { ...original, isInstructions: true } : { ...original, entryHash: hashPart(part) };
}

/** A mirrored note goes by its file's path. Several entries share a settings file, so each adds its name to that. */
export function asMirrored(disk: Disk, { note, assets, items, path }: BuiltNote): MirroredNote {
  const originals = items.map((item) => toOriginal(disk, item));
  const [first] = originals;
  const label = first?.entryHash === undefined ? first?.path : `${first.path}#${note.id}`;
  return {
    note: { ...note, path: label },
    assets,
    originals,
    reads: items.flatMap(({ reads }) => reads ?? []),
    virtualPath: path,
  };
}

/** What the importer says of a file, as far as that is true of one that stays as it is. */
export function asMirrorFinding(found: Diagnostic): Diagnostic[] {
  // A harness passes over such a link too.
  if (found.code === "dangling-link") return [{ ...found, severity: "warning" }];
  if (found.severity === "error") return [restate(found, { mirrorAdvice: "leave-out" })];
  const isAboutOneKey = found.code === "kept-to-source" && found.target !== undefined;
  if (found.code === "loose-yaml" || isAboutOneKey) return [];
  if (found.code === "not-imported") return [{ ...found, severity: "info", code: "left-alone" }];
  return [found.code === "import-conflict" ? { ...found, severity: "info" } : found];
}
