import {
  isSelected,
  meansTheSame,
  placesWanted,
  type FileOutput,
  type OutputPlan,
  type RestyledFile,
  type Scope,
  type Wanted,
} from "@ws/outputs";
import type { Footprint } from "@ws/prompt-roots";
import { CONFIG_FILE, ELSEWHERE, findInGit, hashContent, isInside, unique, unlessFaulty } from "@ws/repo";
import type { NoteListing } from "@ws/workspace";

/**
 * The files that ws cannot vouch for by itself, each as it last knew it: those that were imported and whose notes have
 * not changed since, and those in another style that do not mean just what ws would write.
 */
function findAdopted(
  scope: Scope,
  wanted: Wanted,
  restyled: ReadonlyMap<string, RestyledFile>,
): { path: string; content: Buffer }[] {
  const { disk, records } = scope;
  const hashes = new Map(wanted.files.map(({ path, hash }) => [path, hash]));
  return [...records.files].flatMap(([path, known]) => {
    const [record, style] = [known.at(-1), restyled.get(path)];
    const isImported = record?.importedAs !== undefined && (hashes.get(path)?.startsWith(record.importedAs) ?? true);
    if (!isImported && (!style || meansTheSame(scope, path, style.found, style.wanted))) return [];
    const found = unlessFaulty(() => disk.seen(path) ?? disk.read(path)?.bytes);
    const isAsRecorded = (bytes: Buffer): boolean => hashContent(bytes) === record?.hash;
    const earlier = style && !isAsRecorded(style.found) ? findInGit(disk, disk.resolve(path), isAsRecorded) : undefined;
    return found ? [{ path, content: earlier ?? found }] : [];
  });
}

export function footprintOf(
  scope: Scope,
  listing: NoteListing,
  wanted: Wanted,
  { shared, changes, restyled }: Pick<OutputPlan, "shared" | "changes" | "restyled">,
): Footprint {
  const kept = new Map(restyled.map((file) => [file.path, file]));
  const contentOf = ({ path, bytes, hash }: FileOutput): Footprint["files"][number] => {
    const found = kept.get(path)?.found;
    return found ? { path, content: found } : { path, content: bytes, hash };
  };
  const adopted = findAdopted(scope, wanted, kept);
  const { files, links: linksOnRecord, parts } = scope.records;
  const planned = placesWanted(wanted).map(({ path }) => path);
  const current = new Set(planned);
  const retired = unique([...files.keys(), ...linksOnRecord.keys(), ...parts.map(({ file }) => file)]).filter(
    (path) => !current.has(path),
  );
  const removals = changes.filter(({ action }) => action === "remove");
  const links = [
    ...removals.filter(({ wasLink }) => wasLink).map(({ real }) => ({ path: real, target: undefined })),
    ...wanted.links
      .filter(({ targets }) => isSelected(scope, targets))
      .map(({ path, link }) => ({ path, target: link })),
  ];
  return {
    sources: [CONFIG_FILE, ...Object.keys(listing.files)],
    files: wanted.files.filter(({ targets }) => isSelected(scope, targets)).map(contentOf),
    removed: removals.filter(({ shared, wasLink }) => !shared && !wasLink).map(({ path }) => path),
    // A file in a person's dotfiles is a prompt root under the name by which its harness finds it.
    shared: shared.map(({ path, file }) => (isInside(file.path, ELSEWHERE) ? { ...file, path } : file)),
    planned,
    ...(adopted.length > 0 && { adopted }),
    ...(retired.length > 0 && { retired }),
    ...(links.length > 0 && { links }),
  };
}
