import { keySpec, keyedSpec, type KeyedSpec } from "@ws/harnesses";
import type { Note, RenderOptions } from "@ws/overrides-render";
import {
  EDITOR_KEY,
  KIND_DEFINITIONS,
  asList,
  isExtraKey,
  render,
  renderedKeys,
  startDraft,
} from "@ws/overrides-render/internal";
import { isEmpty, isMap, merge, own, pick, sameData, trimLines, type Fields } from "@ws/repo";
import { safeParse } from "zod/v4/core";
import type { Item } from "./item.js";

/** What a note needs so that one harness gets back what it had. */
export interface Variant {
  override: Fields;
  /** Keys and values that ws does not know the harness to act on. They go back to it unchecked. */
  native: Fields;
  /** It had the note without being able to enforce its limits, and keeps it on those terms. */
  widen: boolean;
  /** Fields that the note has and this harness's version lacked, which it now gets. */
  gained: string[];
}

/** Two items that differ in one of these are different things, not variants of one. */
const DEFINING_FIELDS = ["paths", "dir", "command", "args", "url", "cwd"] as const;

/** The part of `native` that `rendered` lacks. Ordered rules are kept whole if a part would change their order. */
function difference(native: unknown, rendered: unknown, isOrdered: boolean): unknown {
  if (isOrdered ? JSON.stringify(native) === JSON.stringify(rendered) : sameData(native, rendered)) return undefined;
  if (!isMap(native) || !isMap(rendered)) return native;
  const rest = pick(native, (key, value) => !sameData(value, own(rendered, key)));
  if (isOrdered && JSON.stringify(merge(rendered, rest)) !== JSON.stringify(native)) return native;
  return Object.keys(rest).length > 0 ? rest : undefined;
}

/** Whether the harness gets this key from a canonical field, if perhaps in another spelling. */
function isCarried(note: Note, item: Item, key: string, rendered: Fields): boolean {
  const field = own(item.carried, key);
  const isSameField = field !== undefined && sameData(note.fields[field], item.fields[field]);
  const { variables } = (item.editor ?? item.target).kinds.mcp ?? {};
  if (note.kind === "hook" || !isSameField) return isSameField;
  if (note.kind !== "mcp") return key in rendered;
  if (!(key in rendered))
    return (
      (typeof item.native[key] === "object" && isEmpty(item.native[key] as object)) ||
      key === item.target.kinds.mcp?.otherUrlKey
    );
  // Another syntax for variables would give a text that was literal here a meaning.
  return variables?.style === "inline" && variables.open === "${" && field !== "cwd";
}

function isSameToolList(spec: KeyedSpec | undefined, key: string, value: unknown, rendered: Fields): boolean {
  const limit = spec && "toolLimit" in spec ? spec.toolLimit : undefined;
  const isList =
    limit &&
    limit.style !== "permission" &&
    (key === limit.key || (limit.style === "allow-and-deny" && key === limit.denyKey));
  return isList === true && key in rendered && sameData(asList(value).sort(), asList(rendered[key]).sort());
}

/** Sorts what the harness had and `rendered` lacks by whether ws can check it. */
function findMissingKeys(
  note: Note,
  item: Item,
  rendered: Fields,
  options: RenderOptions,
): Pick<Variant, "override" | "native"> {
  const spec = item.part?.type === "text" ? undefined : keyedSpec(item.target, note.kind);
  const orderedKey = spec && "toolLimit" in spec ? spec.toolLimit?.key : undefined;
  const missing = Object.entries(item.native).flatMap(([key, value]) => {
    if (value === null || isCarried(note, item, key, rendered) || isSameToolList(spec, key, value, rendered)) return [];
    const rest = difference(value, own(rendered, key), key === orderedKey);
    return rest === undefined ? [] : [[key, rest] as const];
  });
  const all = Object.fromEntries(missing);
  if (item.editor) return { override: {}, native: isEmpty(all) ? {} : { [EDITOR_KEY]: all } };
  const isChecked = (key: string): boolean => {
    const known = spec && keySpec(spec, key);
    if (!known)
      return (key === "event" && note.kind === "hook") || isExtraKey(startDraft(note, item.target, options), key);
    return safeParse(known.schema, item.native[key]).success && (!known.inert || known.keepOnImport === true);
  };
  // A pre-approval in one harness must not become one in another.
  const noApproval = "allowed-tools" in rendered && !("allowed-tools" in item.native) && { "allowed-tools": "" };
  return { override: { ...pick(all, isChecked), ...noApproval }, native: pick(all, (key) => !isChecked(key)) };
}

/** Undefined when the item is not this note: its body, or what defines it, differs. */
export function findVariant(note: Note, item: Item, options: RenderOptions): Variant | undefined {
  const target = item.editor ?? item.target;
  if (DEFINING_FIELDS.some((field) => !sameData(note.fields[field], item.fields[field]))) return undefined;
  // A hook whose action is an override, such as a prompt, would not render at all without one.
  const fields = {
    ...note.fields,
    native: undefined,
    ...(note.kind === "hook" && { command: note.fields.command ?? "" }),
  };
  const bare = { ...note, fields, overrides: {} };
  const strict = render(bare, target, options, item.assets.length > 0);
  const lenient = render({ ...bare, fields: { ...fields, "allow-widening": [target.id] } }, target, options);
  const widen =
    lenient.withheld === undefined &&
    (strict.withheld !== undefined || strict.document?.spec !== lenient.document?.spec);
  if (KIND_DEFINITIONS[note.kind].hasBody && trimLines(lenient.document?.body ?? note.body) !== trimLines(item.body))
    return undefined;
  const gained = (["env", "headers"] as const).filter((field) =>
    Object.keys(note.fields[field] ?? {}).some((name) => own(item.fields[field], name) === undefined),
  );
  return { ...findMissingKeys(note, item, renderedKeys(lenient), options), widen, gained };
}
