import { holdsBack, keyedSpec, type NoteFields, type Target } from "@ws/harnesses";
import { allTargets } from "@ws/harnesses/targets";
import type { Note, RenderOptions } from "@ws/overrides-render";
import {
  REFERENCE,
  alternatives,
  conditionOf,
  findLifted,
  isDelivered,
  isGuard,
  isMeantFor,
  keysHoldingBack,
  render,
  renderedKeys,
} from "@ws/overrides-render/internal";
import { isEmpty, isMap, own, sameData, unique, type Fields } from "@ws/repo";
import { READERS } from "../kinds/table.js";
import { overruledRules } from "./permission-rules.js";

// What a change to a note takes away from its limits. An update and an absorb both need consent for that.

const lost = (before: readonly string[] = [], after: readonly string[] = []): string[] =>
  before.filter((item) => !after.includes(item));

function inGuardHook(before: NoteFields, after: NoteFields): string[] {
  const namesOf = ({ matcher = "*" }: NoteFields): string[] =>
    /^\.?\*$/.test(matcher) ? ["every tool"] : alternatives(matcher);
  const unwatched = namesOf(after).includes("every tool") ? [] : lost(namesOf(before), namesOf(after));
  return [
    ...(before.event === after.event ? [] : [`it no longer runs on ${before.event}`]),
    ...(unwatched.length > 0 ? [`it no longer checks ${unwatched.join(", ")}`] : []),
    ...(after.async && !before.async ? ["nothing waits for its answer"] : []),
    ...(before.protocol === "claude" && after.protocol === "native"
      ? ["its script gets each harness's own input"]
      : []),
  ];
}

function inFields(note: Note, before: NoteFields, after: NoteFields): string[] {
  if (note.kind === "hook") return isGuard(note) ? inGuardHook(before, after) : [];
  if (note.kind !== "mcp") return findLifted(before, after);
  const defaultsOf = (fields: NoteFields): string[] =>
    Array.from(JSON.stringify(fields).matchAll(REFERENCE)).flatMap(([found, , value = ":-"]) =>
      value === ":-" ? [] : found,
    );
  return lost(defaultsOf(before), defaultsOf(after)).map((found) => `the default of ${/\w+/.exec(found)?.[0]} changes`);
}

/** The same for the version that one harness gets by its own keys. */
function inOverrides(before: Note, after: Note, target: Target, options: RenderOptions): string[] {
  const [old, next] = [before, after].map((note) => {
    const rendering = render(note, target, options);
    return isMeantFor(note, target) && isDelivered(rendering) ? renderedKeys(rendering) : undefined;
  });
  if (!next) return [];
  const spec = keyedSpec(target, before.kind);
  const fieldsIn = (keys: Fields): NoteFields => READERS[before.kind].fieldsIn(target, keys);
  const limit = spec && "toolLimit" in spec && spec.toolLimit?.style === "permission" ? spec.toolLimit.key : "";
  const rules = next[limit];
  const changed = Object.keys(old ?? {}).filter(
    (key) => key !== limit && holdsBack(spec, key, old?.[key]) && !sameData(old?.[key], next[key]),
  );
  const lifted = inFields(before, old ? fieldsIn(old) : before.fields, fieldsIn(next));
  const undone = overruledRules(old?.[limit], { "*": "allow", ...(isMap(rules) ? rules : { "*": rules ?? "allow" }) });
  return lifted.length > 0
    ? lifted
    : [...changed.map((key) => `"${key}" changes`), ...undone.map((rule) => `the rule for ${rule} is gone`)];
}

function inTargets(before: Note, after: Note, targets: readonly Target[]): string[] {
  const idsOf = (note: Note): string[] => targets.filter((target) => isMeantFor(note, target)).map(({ id }) => id);
  const named = (ids: readonly string[]): string => ids.slice(0, 3).join(", ") + (ids.length > 3 ? " and more" : "");
  const [dropped, gained] = [lost(idsOf(before), idsOf(after)), lost(idsOf(after), idsOf(before))];
  const isHeldBack = targets.some((target) => !isEmpty(keysHoldingBack(before, target)));
  const accepted = lost(after.fields["allow-widening"], before.fields["allow-widening"]);
  return [
    ...(isGuard(before) && dropped.length > 0 ? [`it no longer guards ${named(dropped)}`] : []),
    ...(isHeldBack && gained.length > 0 ? [`it goes to ${named(gained)} without its limit`] : []),
    ...(accepted.length > 0 ? [`its limits need not hold in ${named(accepted)}`] : []),
  ];
}

/** The deny and ask rules of a note that none of `notes` has for the same harnesses. A deny makes up for an ask. */
export function findLostRules(before: Note, notes: readonly Note[]): string[] {
  const heirs = notes.filter(
    ({ targets }) => !targets || (before.targets && lost(before.targets, targets).length === 0),
  );
  const [denied, asked] = (["deny", "ask"] as const).map((key) => heirs.flatMap(({ fields }) => fields[key] ?? []));
  return [...lost(before.fields.deny, denied), ...lost(lost(before.fields.ask, asked), denied)];
}

/** How `after` holds less back than `before`, each as a phrase. */
export function findWidenings(before: Note, after: Note, options: RenderOptions = {}): string[] {
  if (before.kind === "permission") return findLostRules(before, [after]).map((rule) => `the rule ${rule} is gone`);
  const targets = allTargets(options.targets);
  const hasOwnKeys = ({ id }: Target): boolean =>
    [before, after].some(({ fields, overrides }) => own(overrides, id) ?? own(fields.native, id));
  const condition = conditionOf(after);
  return unique([
    ...inFields(before, before.fields, after.fields),
    ...(isGuard(before) && condition && condition !== conditionOf(before) ? [`it runs only for ${condition}`] : []),
    ...targets.filter(hasOwnKeys).flatMap((target) => inOverrides(before, after, target, options)),
    ...inTargets(before, after, targets),
  ]);
}
