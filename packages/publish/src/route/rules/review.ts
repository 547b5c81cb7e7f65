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
  diagnostic,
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
import { crossRead, findingsOfAll, leak } from "../findings.js";
import { holderOf } from "./channels.js";
import { readersOf } from "./choose.js";
import type { RoutedRule } from "./deliver.js";
import { textOf } from "./requests.js";
import type { Seat } from "./seats.js";

const CODE_OR_MENTION = /(`{1,16})[^]*?\1|(?<=^|\s)@(?<path>[A-Za-z./]\S*)/g;

/** What each seat loads once the rules are written, with the person's own files in place. */
export type Arrivals = readonly (Seat & Loaded)[];

/** Warns where a harness would put an error in the place of words such as `@Override`. */
function checkMentions(tree: Tree, { note, route, request, bridged, bodyAt }: RoutedRule): Diagnostic[] {
  const readers = route.reaches.flatMap(readersOf).filter((target) => request.wanted.includes(target));
  const reader = [...readers, ...bridged].find(({ kinds }) => kinds.rule?.replacesFailedImports);
  const isMissing = (path: string | undefined): boolean =>
    path !== undefined && !tree.kindOf(posix.join(folderOfRule(note), path));
  const mention =
    reader &&
    [...(bodyAt?.(folderOfRule(note)) ?? note.body).matchAll(CODE_OR_MENTION)].find(({ groups }) =>
      isMissing(groups?.path),
    );
  if (!reader || !mention) return [];
  const message = `${reader.label} takes ${show(mention[0])} for an import, and gives its model an error in its place. Put such words in backticks.`;
  return [diagnostic("warning", "dropped-field", message, { ...placeInBody(note, mention.index), target: reader.id })];
}

function describeAbsence(
  { note }: RoutedRule,
  holders: readonly string[],
  { target, start, misses }: Arrivals[number],
): Diagnostic {
  const miss = misses.find(({ path, cause }) => holders.includes(path) && cause === "hidden");
  const { label, id } = target;
  if (!miss?.by) {
    const message = `Started ${describeStart(start)}, ${label} does not get this rule: ws has no file to write that it would read there.`;
    return diagnostic("warning", "not-loaded", message, { file: note.path, target: id });
  }
  const when = start === "." ? "" : ` when it starts ${describeStart(start)}`;
  const message = `Because of this file, ${label} does not read ${miss.name}${when}, so it misses the rules there. Move its text elsewhere, or run "ws import".`;
  return diagnostic("warning", "shadowed-file", message, { file: miss.by, target: id });
}

function describeDouble({ note, route }: RoutedRule, { target, start }: Seat, copies: readonly Load[]): Diagnostic {
  const places = copies.map(({ name, importedBy }) => (importedBy ? `${name} (imported by ${importedBy})` : name));
  const isForced = route.reaches.some(
    ({ channel }) => channel.owner && !isEmpty(own(note.overrides, channel.owner.id) ?? {}),
  );
  const both = `${target.label} reads both ${places.map((place) => place.replace(`/${nameInFolder(note)}.`, "/NAME.")).join(" and ")}, so it gets this rule twice`;
  if (isForced) return crossRead(note, target, `${both}. Without the override it would get one copy.`);
  const isChosen = unique(copies.map(({ path }) => path)).length > 1;
  const why = isChosen
    ? "With one copy, some harness would miss it from some folder, so ws writes both."
    : "Remove that import.";
  return diagnostic("warning", "loaded-twice", `Started ${describeStart(start)}, ${both}. ${why}`, {
    file: note.path,
    target: target.id,
  });
}

/** Where a rule does not arrive once for those who should have it, and for nobody else. */
function checkArrivals(tree: Tree, rule: RoutedRule, arrivals: Arrivals): Diagnostic[] {
  const { note, route, request, originals } = rule;
  const folder = folderOfRule(note);
  const shared = tree.real(childPath(folder, SHARED_INSTRUCTIONS)) ?? "";
  const holders = route.reaches.map(({ channel }) => tree.real(holderOf(channel, textOf(rule))) ?? "");
  const places = [...holders, ...originals.map(({ path }) => path)];

  return [...groupBy(arrivals, ({ target }) => target.id).values()].flatMap((seats) => {
    const [{ target }] = seats;
    const isPointed = route.pointed.includes(target);
    // Pointers that go out as a rule of their own are looked at as that.
    if (isPointed && !rule.hasPointerRegion) return [];
    const expected = isPointed ? [shared] : places;
    const counted = seats.map((seat) => ({
      seat,
      copies: seat.loads.filter(({ path }) => expected.includes(path)),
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
    const doubles = doubled ? [describeDouble(rule, doubled.seat, doubled.copies)] : [];
    if (request.wanted.includes(target)) {
      const absent = counted.find(({ seat, copies }) => copies.length === 0 && !seat.isAbove);
      return [...(absent ? [describeAbsence(rule, [...expected, shared], absent.seat)] : []), ...doubles];
    }
    if (rule.gathers) return [];
    if (request.reached?.some((seat) => seat.target === target)) return doubles;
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
    const message = `${owner?.label} gets this rule through a hook, once each person has approved that with /hooks.`;
    return via === "printed" ? diagnostic("info", "weak-rule", message, { file: note.path, target: owner?.id }) : [];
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
    ...findingsOfAll(rule.renderings.filter(isAsked).map((rendering) => asDelivered(rule, rendering))),
  ];
}
