import { posix } from "node:path";
import { SHARED_INSTRUCTIONS, templateFolder, type Load, type Loaded } from "@ws/harnesses";
import {
  amended,
  folderOfRule,
  isDelivered,
  nameInFolder,
  placeInBody,
  reportDropped,
  type Rendering,
} from "@ws/overrides-render/internal";
import {
  childPath,
  finding,
  groupBy,
  hasErrors,
  isEmpty,
  own,
  show,
  unique,
  type Diagnostic,
  type Tree,
} from "@ws/repo";
import { describeStart } from "@ws/workspace";
import { findingsOfAll, leak } from "../findings.js";
import { holderOf } from "./channels.js";
import { readersOf } from "./choose.js";
import type { RoutedRule } from "./deliver.js";
import type { Launch } from "./launches.js";
import { textOf } from "./requests.js";

const CODE_OR_MENTION = /(`{1,16})[^]*?\1|(?<=^|\s)@(?<path>[A-Za-z./]\S*)/g;

/** What each launch loads once the rules are written, with the person's own files in place. */
export type Arrivals = readonly (Launch & Loaded)[];

/** Warns where a harness would put an error in the place of words such as `@Override`. */
function checkMentions(tree: Tree, { note, route, request, redirected, bodyAt }: RoutedRule): Diagnostic[] {
  const readers = route.reaches.flatMap(readersOf).filter((target) => request.wanted.includes(target));
  const reader = [...readers, ...redirected].find(({ kinds }) => kinds.rule?.replacesFailedImports);
  const isMissing = (path: string | undefined): boolean =>
    path !== undefined && !tree.kindOf(posix.join(folderOfRule(note), path));
  const mention =
    reader &&
    [...(bodyAt?.(folderOfRule(note)) ?? note.body).matchAll(CODE_OR_MENTION)].find(({ groups }) =>
      isMissing(groups?.path),
    );
  if (!reader || !mention) return [];
  return [
    finding(
      "dropped-field.import",
      { harness: reader.label, mention: show(mention[0]) },
      { ...placeInBody(note, mention.index), target: reader.id },
    ),
  ];
}

function describeAbsence(
  { note }: RoutedRule,
  holders: readonly string[],
  { target, start, misses }: Arrivals[number],
): Diagnostic {
  const miss = misses.find(({ path, cause }) => holders.includes(path) && cause === "hidden");
  const { label, id } = target;
  if (!miss?.by) {
    return finding(
      "not-loaded.no-file",
      { start: describeStart(start), harness: label },
      { file: note.path, target: id },
    );
  }
  return finding(
    "shadowed-file.rules",
    { harness: label, name: miss.name, isAtTop: start === ".", start: describeStart(start) },
    { file: miss.by, target: id },
  );
}

function describeDouble({ note, route }: RoutedRule, { target, start }: Launch, copies: readonly Load[]): Diagnostic {
  const places = copies.map(({ name, importedBy }) => (importedBy ? `${name} (imported by ${importedBy})` : name));
  const isForced = route.reaches.some(
    ({ channel }) => channel.owner && !isEmpty(own(note.overrides, channel.owner.id) ?? {}),
  );
  const paths = places.map((place) => place.replace(`/${nameInFolder(note)}.`, "/NAME."));
  if (isForced)
    return finding(
      "cross-read.rule-override",
      { harness: target.label, paths },
      { file: note.path, target: target.id },
    );
  const isChosen = unique(copies.map(({ path }) => path)).length > 1;
  return finding(
    "loaded-twice.rule",
    { start: describeStart(start), harness: target.label, paths, isChosen },
    { file: note.path, target: target.id },
  );
}

/** Where a rule does not arrive once for those who should have it, and for nobody else. */
function checkArrivals(tree: Tree, rule: RoutedRule, arrivals: Arrivals): Diagnostic[] {
  const { note, route, request, originals } = rule;
  const folder = folderOfRule(note);
  const shared = tree.real(childPath(folder, SHARED_INSTRUCTIONS)) ?? "";
  const holders = route.reaches.map(({ channel }) => tree.real(holderOf(channel, textOf(rule))) ?? "");
  const places = [...holders, ...originals.map(({ path }) => path)];

  return [...groupBy(arrivals, ({ target }) => target.id).values()].flatMap((launches) => {
    const [{ target }] = launches;
    const isPointed = route.pointed.includes(target);
    // Pointers that go out as a rule of their own are looked at as that.
    if (isPointed && !rule.hasPointerRegion) return [];
    const expected = isPointed ? [shared] : places;
    const counted = launches.map((launch) => ({
      launch,
      copies: launch.loads.filter(({ path }) => expected.includes(path)),
    }));
    const doubled = isPointed
      ? undefined
      : counted.find(
          ({ copies }) =>
            copies.length > 1 &&
            copies.some(
              ({ path }) => holders.includes(path) && (originals.length === 0 || path !== originals[0]?.path),
            ),
        );
    const doubles = doubled ? [describeDouble(rule, doubled.launch, doubled.copies)] : [];
    if (request.wanted.includes(target)) {
      const absent = counted.find(({ launch, copies }) => copies.length === 0 && !launch.isAbove);
      return [...(absent ? [describeAbsence(rule, [...expected, shared], absent.launch)] : []), ...doubles];
    }
    if (rule.gathers) return [];
    if (request.reached?.some((launch) => launch.target === target)) return doubles;
    const where = route.reaches.filter((_, index) =>
      counted.some(({ copies }) => copies.some(({ path }) => path === holders[index])),
    );
    return where.length > 0
      ? leak(note, target, where.map(({ channel }) => templateFolder(channel.path)).join(" and "))
      : [];
  });
}

/** What was found about a rule file's keys does not matter where no such file is written. */
function asDelivered({ note, route }: RoutedRule, rendering: Rendering): Rendering {
  const hasOwnFile = route.reaches.some(({ channel }) => channel.via === "file" && channel.owner === rendering.target);
  if (hasOwnFile || hasErrors(rendering.diagnostics)) return rendering;
  return amended({ ...rendering, diagnostics: [] }, (draft) => {
    if (note.fields.description && !route.pointed.includes(draft.target)) reportDropped(draft, "description");
  });
}

function describePrinting({ note, route }: RoutedRule): Diagnostic[] {
  return route.reaches.flatMap(({ channel: { via, owner } }) => {
    return via === "printed"
      ? finding(
          "weak-rule.approval",
          { harness: owner?.label },
          { file: note.path, target: owner?.id, severity: "info" },
        )
      : [];
  });
}

/** A harness that gets a rule from another's folder alone may not get it everywhere. */
function describeSurfaces({ note, route, request }: RoutedRule): Diagnostic[] {
  return request.wanted.flatMap((target) => {
    const surfaces = target.kinds.rule?.surfacesWithOwnFilesOnly;
    const channels = route.reaches.filter((reach) => readersOf(reach).includes(target)).map(({ channel }) => channel);
    const [first] = channels;
    if (!surfaces || !first || !channels.every(({ via, owner }) => via === "file" && owner !== target)) return [];
    return finding(
      "not-loaded.surfaces",
      { harness: target.label, folder: templateFolder(first.path), surfaces },
      { file: note.path, target: target.id, severity: "info" },
    );
  });
}

/** All that there is to say about one rule, given the project as it will be. */
export function reviewRule(tree: Tree, rule: RoutedRule, arrivals: Arrivals): Diagnostic[] {
  const isAsked = (rendering: Rendering): boolean =>
    !isDelivered(rendering) || rule.request.wanted.includes(rendering.target);
  return [
    ...checkMentions(tree, rule),
    ...checkArrivals(tree, rule, arrivals),
    ...describePrinting(rule),
    ...describeSurfaces(rule),
    ...findingsOfAll(rule.renderings.filter(isAsked).map((rendering) => asDelivered(rule, rendering))),
  ];
}
