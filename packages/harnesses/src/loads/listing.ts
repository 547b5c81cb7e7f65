import type { Target } from "../model/target.js";
import { joinedSettings } from "./accepted.js";
import { loadingOf } from "./loading.js";
import type { Fit, Load, Loaded, View } from "./types.js";
import { parseAt } from "./view.js";

/** The skills and commands that a harness tells its model of, and how their descriptions fare. */
export interface Listing extends Fit {
  listed: Load[];
}

export function listingOf(target: Target, view: View, loads: readonly Load[]): Listing {
  const listed = loads.filter(({ kind, startBytes }) => (kind === "skill" || kind === "command") && startBytes > 0);
  const entries = listed.map(({ name, path }) => {
    const file = parseAt(view, path);
    const fields = file?.fields ?? {};
    if ("description" in fields) return { name, fields };
    // Without a description, the first line of the text stands in.
    return { name, fields: { description: /[^\s#].{0,99}/.exec(file?.body ?? "")?.[0] ?? "", ...fields } };
  });
  const fit = loadingOf(target).listing?.(entries, joinedSettings(target, view));
  return { listed, ...(fit ?? { isDescribed: listed.map(() => true) }) };
}

/** The same loads, less the descriptions that the model is not shown. */
export function withListing(target: Target, view: View, { loads, misses }: Loaded): Loaded {
  if (!loadingOf(target).listing) return { loads, misses };
  const { listed, isDescribed } = listingOf(target, view, loads);
  const bare = new Set(listed.filter((_, index) => !isDescribed[index]));
  const nameOnly = (load: Load): Load => ({ ...load, startBytes: Buffer.byteLength(load.name), isNameOnly: true });
  return { loads: loads.map((load) => (bare.has(load) ? nameOnly(load) : load)), misses };
}
