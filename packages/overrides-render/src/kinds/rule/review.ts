import { posix } from "node:path";
import { SHARED_INSTRUCTIONS, templateFolder, type Load, type Loaded, type Target } from "@ws/harnesses";
import { diagnostic, groupBy, hasErrors, isEmpty, own, show, unique, type Diagnostic, type Tree } from "@ws/repo";
import { describeStart } from "../../loads/project.js";
import { placeInBody } from "../../note/locate.js";
import { reportDropped } from "../../render/draft.js";
import { amended, type Rendering } from "../../render/rendering.js";
import { crossRead, findingsOfAll, leak } from "../../route/findings.js";
import type { RenderedNote } from "../../route/routing.js";
import { holderOf } from "./channels.js";
import { readersOf, type RuleRoute } from "./choose.js";
import type { Seat } from "./reach.js";

const CODE_OR_MENTION = /(`{1,16})[^]*?\1|(?<=^|\s)@(?<path>[A-Za-z./]\S*)/g;

/** A rule with the way that it takes. */
export interface RoutedRule extends RenderedNote {
  wanted: Target[];
  route: RuleRoute;
}

/** What each seat loads once the rules are written, with the person's own files in place. */
export type Arrivals = readonly (Seat & Loaded)[];

/** Warns where a harness would put an error in the place of words such as `@Override`. */
function checkMentions(tree: Tree, { note, route, wanted }: RoutedRule): Diagnostic[] {
  const reader = route.reaches
    .flatMap(readersOf)
    .find((target) => target.kinds.rule?.replacesFailedImports && wanted.includes(target));
  const isMissing = (path: string | undefined): boolean => path !== undefined && !tree.kindOf(posix.normalize(path));
  const mention = reader && [...note.body.matchAll(CODE_OR_MENTION)].find(({ groups }) => isMissing(groups?.path));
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
  const both = `${target.label} reads both ${places.map((place) => place.replace(`/${note.id}.`, "/NAME.")).join(" and ")}, so it gets this rule twice`;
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
  const { note, route, wanted } = rule;
  const holders = route.reaches.map(({ channel }) => tree.real(holderOf(channel, note.id)) ?? "");
  return [...groupBy(arrivals, ({ target }) => target.id).values()].flatMap((seats) => {
    const [{ target }] = seats;
    const expected = route.pointed.includes(target) ? [tree.real(SHARED_INSTRUCTIONS) ?? ""] : holders;
    const counted = seats.map((seat) => ({ seat, copies: seat.loads.filter(({ path }) => expected.includes(path)) }));
    if (!wanted.includes(target)) {
      const where = route.reaches.filter((_, index) =>
        counted.some(({ copies }) => copies.some(({ path }) => path === holders[index])),
      );
      return where.length > 0
        ? leak(note, target, where.map(({ channel }) => templateFolder(channel.path)).join(" and "))
        : [];
    }
    const absent = counted.find(({ copies }) => copies.length === 0);
    const doubled = route.pointed.includes(target) ? undefined : counted.find(({ copies }) => copies.length > 1);
    return [
      ...(absent ? [describeAbsence(rule, [...expected, SHARED_INSTRUCTIONS], absent.seat)] : []),
      ...(doubled ? [describeDouble(rule, doubled.seat, doubled.copies)] : []),
    ];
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

/** All that there is to say about one rule, given the project as it will be. */
export function reviewRule(tree: Tree, rule: RoutedRule, arrivals: Arrivals): Diagnostic[] {
  return [
    ...checkMentions(tree, rule),
    ...checkArrivals(tree, rule, arrivals),
    ...findingsOfAll(rule.renderings.map((rendering) => asDelivered(rule, rendering))),
  ];
}
