import { textFile, type Origin } from "@ws/outputs";
import { attempt, childPath, decode, foldCase, folderOf, merge, type Diagnostic } from "@ws/repo";
import { withhold } from "../../render/draft.js";
import { amended, type RenderedFile, type Rendering } from "../../render/rendering.js";
import { findingsOfAll } from "../../route/findings.js";
import { joinRouted, origin, type RenderedNote, type RouteContext, type Routed } from "../../route/routing.js";
import type { Asset } from "../../sources/source.js";
import { emitYaml } from "../../yaml/emit.js";
import { readYaml } from "../../yaml/read.js";
import { keepOuterPermissions, readOuterPermissions } from "../agent/outer-permissions.js";
import { isCopy, type Copy } from "./copy.js";
import { checkCrossRead } from "./cross-read.js";
import { asCopy, checkSharing, placeCopies, type Placement } from "./place.js";
import { openShelves, type Shelves } from "./shelves.js";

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

/** A sidecar that the author wrote keeps its keys, under the ones that ws must set. */
function sidecarFile({ path, text, fields }: RenderedFile, written: Asset | undefined, from: Origin): Partial<Routed> {
  if (!written) return { files: [textFile(path, text, from)] };
  const file = childPath(folderOf(from.note), written.name);
  const faults: Diagnostic[] = [];
  const parsed = attempt(faults, file, () => readYaml(decode(written.bytes).text, { file }));
  const merged = parsed?.ok ? emitYaml(merge(parsed.data, fields)) : text;
  return { files: [textFile(path, merged, from)], diagnostics: [...faults, ...(parsed?.diagnostics ?? [])] };
}

function filesOf(placement: Placement, assets: readonly Asset[]): Partial<Routed>[] {
  const { note, target, document } = asCopy(placement);
  const from = origin(
    note,
    placement.copies.map((copy) => copy.target),
  );
  const folder = folderOf(document.path);
  const carried = document.spec === target.kinds.skill ? assets : [];
  const beside = new Map(carried.map((asset) => [childPath(folder, asset.name), asset]));
  const copied = [...beside].filter(([path]) => !document.sidecars.some((sidecar) => sidecar.path === path));
  return [
    { files: [textFile(document.path, document.text, from)] },
    ...document.sidecars.map((sidecar) => sidecarFile(sidecar, beside.get(sidecar.path), from)),
    { files: copied.map(([path, { bytes, hash, mode }]) => ({ path, bytes, hash, mode, ...from })) },
  ];
}

function reviewReaders(
  context: RouteContext,
  shelves: Shelves,
  { renderings }: RenderedNote,
  placements: readonly Placement[],
): Partial<Routed>[] {
  const readings = context.targets.map((reader) =>
    checkCrossRead(
      context,
      shelves,
      placements,
      reader,
      renderings.find(({ target }) => target === reader),
    ),
  );
  const leakedTo = context.targets.filter((_, index) => readings[index]?.isLeak);
  return [...readings, { diagnostics: [...placements.flatMap(checkSharing), ...findingsOfAll(renderings, leakedTo)] }];
}

/** Skills, agents and commands: a file each, per target. They go together, as each can go out as another. */
export function routeDocuments(rendered: readonly RenderedNote[], context: RouteContext): Routed {
  const shelves = openShelves(context);
  const notes = yieldToNativeNotes(rendered).map((note) => ({
    ...note,
    placements: placeCopies(shelves, context, note.renderings.filter(isCopy)),
  }));
  const review = joinRouted(notes.flatMap((note) => reviewReaders(context, shelves, note, note.placements)));
  // After the skills that are hidden through settings, since an agent must not get those back.
  const outer = readOuterPermissions(
    context,
    notes.flatMap(({ renderings }) => renderings.filter(isCopy)),
    review.parts,
  );
  const withOuterRules = (placement: Placement): Placement => ({
    ...placement,
    document: placement.copies.reduce(
      (document, copy) => keepOuterPermissions(copy, document, outer),
      placement.document,
    ),
  });
  const files = notes.flatMap(({ placements, assets }) =>
    placements.flatMap((placement) => filesOf(withOuterRules(placement), assets)),
  );
  return joinRouted([review, outer, ...files]);
}
