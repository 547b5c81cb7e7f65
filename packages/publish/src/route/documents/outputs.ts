import { readingOf, type Target } from "@ws/harnesses";
import { linkTo, textFile, type LinkOutput, type Origin } from "@ws/outputs";
import type { RenderedFile } from "@ws/overrides-render";
import { emitYaml, readYaml } from "@ws/overrides-render/internal";
import {
  attempt,
  childPath,
  decode,
  folderOf,
  foldersAbove,
  hashContent,
  isInside,
  merge,
  nameOf,
  unique,
  unlessFaulty,
  type Diagnostic,
} from "@ws/repo";
import type { Asset, RouteContext } from "@ws/workspace";
import { placeOfAsset } from "../../plan/inputs.js";
import { origin, type RenderedNote, type Routed } from "../routing.js";
import type { Copy } from "./copy.js";
import { servesAlike } from "./merge.js";
import { isVerbatim, type Verbatim } from "./original.js";
import { isSkill, type Placement } from "./placement.js";
import { kindOfCopy } from "./search-paths.js";

/** One note's placements, with all that goes into their files. */
export interface PlacedNote extends RenderedNote {
  placements: Placement[];
  verbatim: Verbatim | undefined;
}

/** A file, or a skill's folder, that a link can point to. */
interface LinkGoal {
  path: string;
  /** Absent for a mirrored original. */
  placement?: Placement;
}

/** A sidecar that the author wrote keeps its keys, under the ones that ws must set. */
export function sidecarFile(
  { path, text, fields }: RenderedFile,
  written: Asset | undefined,
  from: Origin,
): Partial<Routed> {
  if (!written) return { files: [textFile(path, text, from)] };
  const file = childPath(folderOf(from.note), written.name);
  const faults: Diagnostic[] = [];
  const parsed = attempt(faults, file, () => readYaml(decode(written.bytes).text, { file }));
  const merged = parsed?.ok ? emitYaml(merge(parsed.data, fields)) : text;
  return {
    files: [{ ...textFile(path, merged, from), source: file }],
    diagnostics: [...faults, ...(parsed?.diagnostics ?? [])],
  };
}

const targetsOf = ({ copies }: Placement): Target[] => copies.map(({ target }) => target);

/** What a link would replace: a skill's whole folder, since not every harness follows a link to its SKILL.md. */
function linkedPath(placement: Placement, path = placement.document.path): string {
  return isSkill(placement) ? folderOf(path) : path;
}

/** A link that is committed must not lead to something that is not. */
export function canLink({ usesLinks, ignoringRule, base }: RouteContext, path: string, source: string): boolean {
  const isIgnored = (place: string): boolean => ignoringRule(base().real(place) ?? place) !== undefined;
  return usesLinks && (isIgnored(path) || !isIgnored(source));
}

/** The original, or an earlier copy, that is to each of this placement's readers what their own copy would be. */
function findSource(
  context: RouteContext,
  { placements, verbatim }: PlacedNote,
  placement: Placement,
): LinkGoal | undefined {
  const { document, copies } = placement;
  const followsLink = (copy: Copy): boolean =>
    isSkill(placement)
      ? /\{name\}\//.test(document.spec.path)
      : !readingOf(copy.target, kindOfCopy(copy))?.search.skipsLinkedFiles;
  if (!context.usesLinks || !copies.every(followsLink)) return undefined;
  const isTwin = (other: Placement): boolean =>
    isSkill(other) && isSkill(placement)
      ? nameOf(other.document.path) === nameOf(document.path) &&
        copies.every((copy) =>
          servesAlike({ ...copy, document: { ...document, spec: copy.document.spec } }, other.document),
        )
      : !isSkill(other) && other.document.text === document.text;
  const sources: LinkGoal[] = [
    ...(isVerbatim(document, verbatim) ? [{ path: verbatim.original.path }] : []),
    ...placements
      .slice(0, placements.indexOf(placement))
      .filter(isTwin)
      .map((other) => ({ path: other.document.path, placement: other })),
  ];
  return sources.find(({ path }) => canLink(context, linkedPath(placement), path));
}

/** The files beside a skill. Those of a mirrored one are linked, a whole subfolder at a time where it has nothing of ws's. */
function assetOutputs(
  context: RouteContext,
  { note, assets, originals: [original] }: PlacedNote,
  { document }: Placement,
  from: Origin,
): Partial<Routed> {
  const folder = folderOf(document.path);
  const isSidecar = (name: string): boolean =>
    document.sidecars.some(({ path }) => isInside(path, childPath(folder, name)));
  // Someone's own link may lead from the copy's place to the file itself.
  const isThere = (name: string): boolean =>
    unlessFaulty(() => context.disk.resolve(childPath(folder, name))) !== childPath(folder, name) &&
    context.base().real(childPath(folder, name)) === context.base().real(placeOfAsset({ note }, { name }));
  const plain = assets.filter(({ name }) => !isSidecar(name) && !isThere(name));
  if (!original || !canLink(context, document.path, original.path))
    return {
      files: plain.map(({ name, bytes, hash, mode }) => ({
        path: childPath(folder, name),
        bytes,
        hash,
        mode,
        source: placeOfAsset({ note }, { name }),
        ...from,
      })),
    };
  const outermost = (name: string): string => [...foldersAbove(name), name].find((step) => !isSidecar(step)) ?? name;
  const link = (name: string): LinkOutput =>
    linkTo(context.base(), childPath(folder, name), childPath(folderOf(original.path), name), from);
  return { links: unique(plain.map(({ name }) => outermost(name))).map(link) };
}

function filesOf(context: RouteContext, placed: PlacedNote, placement: Placement, from: Origin): Partial<Routed>[] {
  const { path, text, sidecars } = placement.document;
  const { verbatim } = placed;
  const assets = isSkill(placement) ? placed.assets : [];
  const exact = isVerbatim(placement.document, verbatim) ? verbatim.original.bytes : undefined;
  const written = (sidecar: RenderedFile): Asset | undefined =>
    assets.find(({ name }) => childPath(folderOf(path), name) === sidecar.path);
  return [
    { files: [exact ? { path, bytes: exact, hash: hashContent(exact), ...from } : textFile(path, text, from)] },
    ...sidecars.map((sidecar) => sidecarFile(sidecar, written(sidecar), from)),
    assetOutputs(context, { ...placed, assets }, placement, from),
  ];
}

/** The files and links for one note. */
export function outputsOf(context: RouteContext, placed: PlacedNote): Partial<Routed>[] {
  const { note, placements } = placed;
  const sources = new Map(placements.map((placement) => [placement, findSource(context, placed, placement)]));
  // Publishing to a target must also write what its link leads to.
  const readers = (placement: Placement): Target[] => [
    ...targetsOf(placement),
    ...placements.filter((other) => sources.get(other)?.placement === placement).flatMap(readers),
  ];
  return placements.flatMap((placement) => {
    const [source, from] = [sources.get(placement), origin(note, readers(placement))];
    if (!source) return filesOf(context, placed, placement, from);
    return { links: [linkTo(context.base(), linkedPath(placement), linkedPath(placement, source.path), from)] };
  });
}
