import {
  isSelected,
  meansTheSame,
  placesWanted,
  type FileOutput,
  type OutputPlan,
  type Scope,
  type Wanted,
} from "@ws/outputs";
import { CONFIG_FILE, unique } from "@ws/repo";
import type { NoteListing } from "../sources/source.js";
import type { Footprint } from "./types.js";

export function footprintOf(
  scope: Scope,
  listing: NoteListing,
  wanted: Wanted,
  { shared, changes, restyled }: Pick<OutputPlan, "shared" | "changes" | "restyled">,
): Footprint {
  const kept = new Map(restyled.map((file) => [file.path, file]));
  // ws vouches for a file in another style only if it means just what ws would write, which an adopted one may not.
  const contentOf = ({ path, bytes }: FileOutput): Footprint["files"] => {
    const found = kept.get(path)?.found;
    return found && !meansTheSame(scope, path, found, bytes) ? [] : [{ path, content: found ?? bytes }];
  };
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
    files: wanted.files.filter(({ targets }) => isSelected(scope, targets)).flatMap(contentOf),
    removed: removals.filter(({ shared, wasLink }) => !shared && !wasLink).map(({ path }) => path),
    shared: shared.map(({ file }) => file),
    planned,
    ...(retired.length > 0 && { retired }),
    ...(links.length > 0 && { links }),
  };
}
