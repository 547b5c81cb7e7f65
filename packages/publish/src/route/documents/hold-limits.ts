import { isProgram } from "@ws/harnesses/targets";
import { withOutputs } from "@ws/outputs";
import { amended, isMeantFor, keyOf, withhold, type Rendering } from "@ws/overrides-render/internal";
import { finding, type Diagnostic, type Tree } from "@ws/repo";
import type { RouteContext } from "@ws/workspace";
import { findBreaches, hasLimits, type Breach, type Suspect } from "../../limits/breaches.js";
import { joinRouted, type RenderedNote, type Routed } from "../routing.js";
import { isCopy, type Copy } from "./copy.js";
import { isFreePlace, shieldFor, type Shield } from "./hide.js";
import type { PlacedNote } from "./outputs.js";
import type { SearchPaths } from "./search-paths.js";

// Holds the planned tree against the load model, and changes it until no harness gets more than a note allows.

/** A note with all that is to be written for it. */
export interface PlannedNote extends PlacedNote {
  outputs: Routed;
  /** What has been done, or could not be, about harnesses that read along. */
  shields: (Shield & { diagnostics: Diagnostic[] })[];
}

type Plan = (note: RenderedNote) => Omit<PlannedNote, "shields">;

function asSuspect(tree: Tree, { note, originals, placements, shields }: PlannedNote): Suspect {
  const places = [
    ...originals.map(({ path, target }) => ({ path, owners: [target], isOriginal: true })),
    ...placements.map(({ document, copies }) => ({
      path: document.path,
      owners: copies.map(({ target }) => target.id),
      isOriginal: false,
    })),
  ].filter(({ path }) => !shields.some(({ files }) => files?.some((file) => file.path === path)));
  // Where a link makes one file of several, the first says whose it is.
  return { note, files: new Map(places.toReversed().map((place) => [tree.real(place.path) ?? place.path, place])) };
}

/** The note with one breach dealt with: by a copy of the reader's own, by hiding the wrong one, or by leaving that out. */
function mend(
  context: RouteContext,
  searchPaths: SearchPaths,
  plan: Plan,
  planned: PlannedNote,
  breach: Breach,
  tree: Tree,
): PlannedNote {
  const { note, served, renderings, shields } = planned;
  const { reader, path, effect, way } = breach;
  const own = served.find(({ target }) => target === reader);
  // A skill that is switched off by a list is gone for the person too, who gets it back as a command.
  const isWorthIt = ({ document: { spec } }: Copy): boolean | undefined =>
    spec.ownCopyWins ?? (spec !== breach.spec && breach.spec.hidesSkillsByList);
  const canHaveOwn = own && isCopy(own) && isWorthIt(own) && isMeantFor(note, reader);
  if (canHaveOwn && isFreePlace(context, searchPaths, own.document.path))
    return {
      ...plan({ ...planned, served: served.filter((one) => one !== own), renderings: [...renderings, own] }),
      shields,
    };

  const isTried = shields.some((shield) => shield.reader === reader && shield.way === way);
  const shield = isTried ? undefined : shieldFor(context, searchPaths, note, breach);
  if (shield) {
    const diagnostics = [
      finding(
        "cross-read.shielded",
        { harness: reader.label, path, effect, how: shield.how },
        { file: note.path, target: reader.id, severity: "info" },
      ),
    ];
    return { ...planned, shields: [...shields, { ...shield, diagnostics }] };
  }

  // What has not helped goes again.
  const kept = shields.filter((other) => other.reader !== reader || other.way !== way);
  const allowKey = keyOf("allow-widening", note.stem);
  const isAtFault = (one: Rendering): boolean =>
    planned.placements.some(
      ({ document, copies }) => tree.real(document.path) === path && copies.some(({ target }) => target === one.target),
    );
  if (planned.originals.some((original) => original.path === path) || !renderings.some(isAtFault)) {
    const diagnostics = [
      finding(
        "cross-read.unshielded",
        { harness: reader.label, path, effect, target: reader.id, allowKey },
        { file: note.path, target: reader.id },
      ),
    ];
    return { ...planned, shields: [...kept, { reader, way, how: "", isLost: true, diagnostics }] };
  }
  const withheld = (one: Rendering): Rendering =>
    amended(one, (draft) =>
      withhold(
        draft,
        `${reader.label} also reads ${path}, and there ${effect}`,
        `To publish it anyway, list ${reader.id} under "${allowKey}".`,
      ),
    );
  return {
    ...plan({ ...planned, renderings: renderings.map((one) => (isAtFault(one) ? withheld(one) : one)) }),
    // Those that are still needed come back in the next round.
    shields: [],
  };
}

/** Each note's outputs, such that whichever copy a harness reads has the note's limits. */
export function holdLimits(
  context: RouteContext,
  searchPaths: SearchPaths,
  notes: readonly RenderedNote[],
  plan: Plan,
): PlannedNote[] {
  const planned = notes.map((note): PlannedNote => ({ ...plan(note), shields: [] }));
  let open = [...planned.keys()].filter((index) =>
    hasLimits((planned[index] as PlannedNote).note, context.everyTarget),
  );
  // Each round gives a reader its own copy, hides a copy, takes one away or gives up, so this ends.
  while (open.length > 0) {
    const tree = withOutputs(
      context.team(),
      joinRouted(planned.flatMap(({ outputs, shields }) => [outputs, ...shields])),
    );
    const suspects = new Map(open.map((index) => [index, asSuspect(tree, planned[index] as PlannedNote)]));
    const view = context.project.view(".", tree);
    const found = context.targets.filter(isProgram).map((reader) => findBreaches(reader, view, [...suspects.values()]));
    open = open.filter((index) => {
      const one = planned[index] as PlannedNote;
      const isNew = ({ reader }: Breach): boolean =>
        !one.shields.some((shield) => shield.reader === reader && shield.isLost);
      const breach = found.flatMap((breaches) => breaches.get(suspects.get(index) as Suspect) ?? []).find(isNew);
      if (breach) planned[index] = mend(context, searchPaths, plan, one, breach, tree);
      return breach !== undefined;
    });
  }
  return planned;
}
