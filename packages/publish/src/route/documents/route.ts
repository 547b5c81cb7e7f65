import { textFile, type FileOutput } from "@ws/outputs";
import { amended, grantsPluginFor, withhold, type Rendering } from "@ws/overrides-render/internal";
import { foldCase, groupBy } from "@ws/repo";
import type { RouteContext } from "@ws/workspace";
import { findingsOfAll } from "../findings.js";
import { joinedOrigin, joinRouted, origin, type RenderedNote, type Routed } from "../routing.js";
import { isCopy, type Copy } from "./copy.js";
import { checkCrossRead, checkRivalCopies, type CrossReading } from "./cross-read.js";
import { holdLimits, type PlannedNote } from "./hold-limits.js";
import { linkFolders } from "./link-folders.js";
import { asVerbatim, isVerbatim, preferVerbatim, readVerbatim } from "./original.js";
import { outputsOf, type PlacedNote } from "./outputs.js";
import { checkLinkedFile, checkSharing, placeCopies } from "./place.js";
import { openSearchPaths, type SearchPaths } from "./search-paths.js";

function mapRenderings(notes: readonly RenderedNote[], change: (copy: Copy) => Rendering): RenderedNote[] {
  return notes.map((one) => ({ ...one, renderings: one.renderings.map((it) => (isCopy(it) ? change(it) : it)) }));
}

/** A command that goes out as a skill, or the reverse, gives way to a note that is of that kind by itself. */
function yieldToNativeNotes(notes: readonly RenderedNote[]): RenderedNote[] {
  const isConverted = ({ note, target, document }: Copy): boolean => target.kinds[note.kind] !== document.spec;
  const copies = notes.flatMap(({ renderings }) => renderings.filter(isCopy));
  const native = new Map(
    copies.filter((copy) => !isConverted(copy)).map((copy) => [foldCase(copy.document.path), copy.note]),
  );
  return mapRenderings(notes, (copy) => {
    const other = isConverted(copy) ? native.get(foldCase(copy.document.path)) : undefined;
    if (!other) return copy;
    const reason = `here it would be a ${other.kind}, and ${other.path} has that name`;
    return amended(copy, (draft) => withhold(draft, reason, "Rename one of the two."));
  });
}

function reviewReaders(
  context: RouteContext,
  searchPaths: SearchPaths,
  { renderings, served, placements, verbatim, shields }: PlannedNote,
): Partial<Routed>[] {
  const translated = placements.filter(({ document }) => !isVerbatim(document, verbatim));
  const readings = context.targets.map((reader): CrossReading => {
    const isReader = ({ target }: Rendering): boolean => target === reader;
    const original = served.find(isReader);
    // The gate has said what this harness gets.
    if (shields.some((shield) => shield.reader === reader)) return {};
    return original
      ? checkRivalCopies(searchPaths, translated, original)
      : checkCrossRead(context, searchPaths, placements, reader, renderings.find(isReader));
  });
  const leakedTo = context.targets.filter((_, index) => readings[index]?.isLeak);
  return [
    ...readings,
    ...shields,
    { diagnostics: [...placements.flatMap(checkSharing), ...findingsOfAll(renderings, leakedTo)] },
    { diagnostics: placements.flatMap((placement) => checkLinkedFile(context, searchPaths, placement)) },
  ];
}

function placeNote(context: RouteContext, searchPaths: SearchPaths, note: RenderedNote): PlacedNote {
  const verbatim = readVerbatim(context, note.originals);
  const served = note.served.filter(isCopy).flatMap((copy) => (verbatim ? [copy, asVerbatim(copy, verbatim)] : copy));
  const copies = note.renderings.filter(isCopy).map((copy) => preferVerbatim(copy, verbatim));
  return { ...note, verbatim, placements: placeCopies({ context, searchPaths, served }, copies) };
}

/** Several targets often get the same text, which need be in memory only once. */
function withSharedBytes(routed: Routed): Routed {
  const byHash = groupBy(routed.files, ({ hash }) => hash);
  const files = routed.files.map((file) => {
    // The hash is blind to line ends.
    const bytes = byHash.get(file.hash)?.[0].bytes;
    return bytes && bytes !== file.bytes && bytes.equals(file.bytes) ? { ...file, bytes } : file;
  });
  return { ...routed, files };
}

/** One plugin serves all of a harness's agents. */
function grantsPlugins(notes: readonly RenderedNote[]): FileOutput[] {
  const needed = notes.flatMap(({ note, renderings }) =>
    renderings
      .filter(isCopy)
      .flatMap(({ target, document }) =>
        grantsPluginFor(document).map((file) => ({ ...file, from: origin(note, [target]) })),
      ),
  );
  return [...groupBy(needed, ({ path }) => path)].map(([path, same]) =>
    textFile(path, same[0].text, joinedOrigin(same.map(({ from }) => from))),
  );
}

/** Skills, agents and commands: a file each, per target. They go together, as each can go out as another. */
export function routeDocuments(rendered: readonly RenderedNote[], context: RouteContext): Routed {
  const searchPaths = openSearchPaths(context);
  const planned = holdLimits(context, searchPaths, yieldToNativeNotes(rendered), (note) => {
    const placed = placeNote(context, searchPaths, note);
    return { ...placed, outputs: withSharedBytes(joinRouted(outputsOf(context, placed))) };
  });
  const { notes, links } = linkFolders(context, planned);
  return joinRouted([
    { links },
    ...notes.flatMap((note) => reviewReaders(context, searchPaths, note)),
    ...notes.map(({ outputs }) => outputs),
    { files: grantsPlugins(notes) },
  ]);
}
