import { uniqueBy } from "@ws/repo";
import { checkConflicts, type NoteListing, type Session } from "@ws/workspace";
import { composeNote } from "../items/compose.js";
import { groupItems } from "../items/group.js";
import { joinReadings } from "../items/item.js";
import { amendNote, checkReach } from "./amend.js";
import { asMirrorFinding, asMirrored, readInPlaceItems, type MirroredNote } from "./read.js";
import { servedTest } from "./served.js";

/** The notes of the mirrored files. It lists no `files`, since a publish never accepts a change to one. */
export interface MirrorListing extends NoteListing {
  notes: MirroredNote[];
}

/** Reads what `mirror:` lists, through the importer's readers. Nothing is kept between runs. */
export function listMirrored(session: Session): MirrorListing {
  const { mirror } = session;
  const reading = mirror ? readInPlaceItems(session, mirror.has) : joinReadings([]);
  const grouped = groupItems(reading.items, []);
  const composed = grouped.groups.map((group) => composeNote(group, { ...session, left: reading.left }));
  const amendments = composed.flatMap(({ built }) =>
    built ? amendNote(session, asMirrored(session.disk, built)) : [],
  );
  const notes = amendments.map(({ amended }) => amended);
  const originals = uniqueBy(
    notes.flatMap((note) => note.originals),
    ({ path }) => path,
  );
  const isServed = servedTest(session);
  return {
    notes,
    files: {},
    diagnostics: [
      ...[reading, grouped, ...composed].flatMap(({ diagnostics }) => diagnostics.flatMap(asMirrorFinding)),
      // Where ws has entries in the file too, the comparison says whose conflict it is.
      ...originals
        .filter(({ path }) => !session.records.parts.some(({ file }) => file === path))
        .flatMap((original) => checkConflicts(session.disk, original)),
      ...amendments.flatMap(({ diagnostics }) => diagnostics),
      ...notes.flatMap((note) => checkReach(session, note, isServed)),
    ],
  };
}
