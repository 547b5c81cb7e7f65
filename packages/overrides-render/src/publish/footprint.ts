import { isSelected, placesWanted, type OutputPlan, type Scope, type Wanted } from "@ws/outputs";
import { CONFIG_FILE } from "@ws/repo";
import type { NoteListing } from "../sources/source.js";
import type { Footprint } from "./types.js";

export function footprintOf(
  scope: Scope,
  listing: NoteListing,
  wanted: Wanted,
  { shared, changes, owned }: Pick<OutputPlan, "shared" | "changes" | "owned">,
): Footprint {
  const removals = changes.filter(({ action }) => action === "remove");
  const links = [
    ...removals.filter(({ wasLink }) => wasLink).map(({ real }) => ({ path: real, target: undefined })),
    ...wanted.links
      .filter(({ targets }) => isSelected(scope, targets))
      .map(({ path, link }) => ({ path, target: link })),
  ];
  return {
    sources: [CONFIG_FILE, ...Object.keys(listing.files)],
    // An adopted file that keeps its bytes was not written by ws, which therefore cannot vouch for it.
    files: wanted.files
      .filter(({ path, targets }) => isSelected(scope, targets) && !owned.files[path]?.standsFor)
      .map(({ path, bytes }) => ({ path, content: bytes })),
    removed: removals.filter(({ shared, wasLink }) => !shared && !wasLink).map(({ path }) => path),
    shared: shared.map(({ file }) => file),
    planned: placesWanted(wanted).map(({ path }) => path),
    ...(links.length > 0 && { links }),
  };
}
