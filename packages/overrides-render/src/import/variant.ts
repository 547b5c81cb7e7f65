import { safeParse } from "zod/v4/core";
import { keySpec, keyedSpec } from "@ws/harnesses";
import { isMap, merge, own, pick, sameData, trimLines, type Fields } from "@ws/repo";
import { KIND_MODULES } from "../kinds/registry.js";
import { asList } from "../note/read-value.js";
import type { Note } from "../note/types.js";
import { startDraft, type RenderOptions } from "../render/draft.js";
import { isExtraKey } from "../render/overrides.js";
import { render } from "../render/render.js";
import { renderedKeys } from "../render/rendering.js";
import type { Item } from "./item.js";

/** What a note needs so that one harness gets back what it had. */
export interface Variant {
  override: Fields;
  /** Keys that the harness does not act on. */
  unused: Fields;
  /** It had the note without being able to enforce its limits, and keeps it on those terms. */
  widen: boolean;
  /** Fields that the note has and this harness's version lacked, which it now gets. */
  gained: string[];
}

/** Two items that differ in one of these are different things, not variants of one. */
const DEFINING_FIELDS = ["paths", "dir", "command", "args", "url"] as const;

/** The part of `native` that `rendered` lacks. Ordered rules are kept whole if a part would change their order. */
function difference(native: unknown, rendered: unknown, isOrdered: boolean): unknown {
  if (isOrdered ? JSON.stringify(native) === JSON.stringify(rendered) : sameData(native, rendered)) return undefined;
  if (!isMap(native) || !isMap(rendered)) return native;
  const rest = pick(native, (key, value) => !sameData(value, own(rendered, key)));
  if (isOrdered && JSON.stringify(merge(rendered, rest)) !== JSON.stringify(native)) return native;
  return Object.keys(rest).length > 0 ? rest : undefined;
}

/** Undefined when the item is not this note: its body, or what defines it, differs. */
export function findVariant(note: Note, item: Item, options: RenderOptions): Variant | undefined {
  const { target } = item;
  if (DEFINING_FIELDS.some((field) => !sameData(note.fields[field], item.fields[field]))) return undefined;
  const spec = item.part?.type === "text" ? undefined : keyedSpec(target, note.kind);
  // A hook whose action is an override, such as a prompt, would not render at all without one.
  const fields = note.kind === "hook" ? { ...note.fields, command: note.fields.command ?? "" } : note.fields;
  const bare = { ...note, fields, overrides: {} };
  const strict = render(bare, target, options, item.assets.length > 0);
  const lenient = render({ ...bare, fields: { ...fields, "allow-widening": [target.id] } }, target, options);
  const widen =
    lenient.withheld === undefined &&
    (strict.withheld !== undefined || strict.document?.spec !== lenient.document?.spec);
  if (KIND_MODULES[note.kind].hasBody && trimLines(lenient.document?.body ?? note.body) !== trimLines(item.body))
    return undefined;

  const rendered = renderedKeys(lenient);
  const limit = spec && "toolLimit" in spec ? spec.toolLimit : undefined;
  const override: [string, unknown][] = [];
  const unused: [string, unknown][] = [];
  for (const [key, value] of Object.entries(item.native)) {
    const field = own(item.carried, key);
    if (field && sameData(note.fields[field], item.fields[field])) continue;
    const isToolList =
      limit &&
      limit.style !== "permission" &&
      (key === limit.key || (limit.style === "allow-and-deny" && key === limit.denyKey));
    if (isToolList && key in rendered && sameData(asList(value).sort(), asList(rendered[key]).sort())) continue;
    const rest = difference(value, own(rendered, key), key === limit?.key);
    if (rest === undefined) continue;
    const known = spec && keySpec(spec, key);
    const isHonoured = known
      ? safeParse(known.schema, value).success && (!known.inert || known.keepOnImport === true)
      : (key === "event" && note.kind === "hook") || isExtraKey(startDraft(note, target, options), key);
    if (isHonoured) override.push([key, rest]);
    else unused.push([key, value]);
  }
  // A pre-approval in one harness must not become one in another.
  if ("allowed-tools" in rendered && !("allowed-tools" in item.native)) override.push(["allowed-tools", ""]);
  const gained = (["env", "headers"] as const).filter((field) =>
    Object.keys(note.fields[field] ?? {}).some((name) => own(item.fields[field], name) === undefined),
  );
  return { override: Object.fromEntries(override), unused: Object.fromEntries(unused), widen, gained };
}
