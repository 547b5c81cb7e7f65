import {
  RenderError,
  finding,
  formatJson,
  nest,
  own,
  positionAt,
  sameData,
  splice,
  stableJson,
  withEscapedSlashes,
  type Fields,
} from "@ws/repo";
import type { Node } from "jsonc-parser";
import type { PartType, Scaffold } from "../record/types.js";
import { holderOf, withBatches, withSplices } from "./batch.js";
import type { Editor, FoundPart, Part } from "./editor.js";
import { listItem, type GroupedEntry } from "./grouped-entry.js";
import { openJsonBatch } from "./json-batch.js";
import { locateHooks, type PartNodes } from "./json-hooks.js";
import { childNode, jsonComments, nodeValue, parseJsonTree } from "./json-read.js";
import {
  appendChild,
  hasUsualLayout,
  innerText,
  removeChild,
  replaceNode,
  setInnerText,
  withUsualLayout,
} from "./json-splice.js";

type Located = FoundPart & PartNodes;

const pathKey = (path: readonly string[]): string =>
  path.map((step) => step.replaceAll("~", "~0").replaceAll("/", "~1")).join("/");

/** `base` is what a file that ws makes starts with. */
export function jsonEditor(original: string, scaffold: Scaffold, base: Fields = {}, escapesSlashes = false): Editor {
  const isBlank = original.trim() === "";
  if (isBlank && !scaffold.created) scaffold.blank = original;
  let text = isBlank ? formatJson(base) : original;
  let tree = parseJsonTree(text);
  const set = (next: string): void => {
    text = next;
    tree = parseJsonTree(next);
  };
  const nodeAt = (path: readonly string[]): Node | undefined => path.reduce<Node | undefined>(childNode, tree);
  const containers = (): Record<string, string | null> => (scaffold.containers ??= {});

  function locate(type: PartType, at: string[]): Located[] {
    const node = nodeAt(at);
    if (!node) return [];
    const items = node.type === "array" ? (node.children ?? []) : [];
    const found =
      type === "key"
        ? [{ node, outer: node.parent as Node, value: nodeValue(node) }]
        : items.flatMap((item) =>
            type === "hook" ? locateHooks(item) : [{ node: item, outer: item, value: nodeValue(item) }],
          );
    return found.map((it) => ({
      type,
      at,
      ...it,
      comments: jsonComments(text.slice(it.outer.offset, it.outer.offset + it.outer.length)),
    }));
  }

  function locatePart({ type, at, value }: Part): Located {
    const sought = stableJson(value);
    return locate(type, at).findLast((it) => stableJson(it.value) === sought) as Located;
  }

  function add(part: Part): void {
    const { type, at, value } = part;
    const holder = holderOf(part);
    let depth = 0;
    while (depth < holder.length && nodeAt(holder.slice(0, depth + 1))) depth++;
    const container = nodeAt(holder.slice(0, depth)) as Node;
    const isList = type !== "key" && depth === holder.length;
    if (container.type !== (isList ? "array" : "object")) {
      throw new RenderError(
        finding(
          "wrong-shape.holder",
          { holder: holder.slice(0, depth).join("."), isList },
          positionAt(text, container.offset),
        ),
      );
    }
    if (innerText(text, container).trim() === "")
      containers()[`/${pathKey(holder.slice(0, depth))}`] = innerText(text, container);
    for (let made = depth + 1; made <= holder.length; made++) containers()[`/${pathKey(holder.slice(0, made))}`] = null;
    const item = type === "hook" ? listItem(value as GroupedEntry) : value;
    const child = isList ? item : nest(at.slice(depth + 1), type === "key" ? item : [item]);
    set(appendChild(text, container, isList ? undefined : at[depth], child));
  }

  /** Takes out the emptied containers that ws added, and gives one that was empty before its white space back. */
  function tidy(path: readonly string[]): void {
    const container = nodeAt(path);
    const key = `/${pathKey(path)}`;
    if (!container || innerText(text, container).trim() !== "") return;
    const before = own(scaffold.containers, key);
    Reflect.deleteProperty(containers(), key);
    if (before !== null || path.length === 0) return set(setInnerText(text, container, before ?? ""));
    set(removeChild(text, container.parent as Node));
    tidy(path.slice(0, -1));
  }

  function remove(part: Part): void {
    set(removeChild(text, locatePart(part).outer));
    tidy(holderOf(part));
  }

  function replace(old: Part, next: Part): void {
    const { node, outer } = locatePart(old);
    if (old.type !== "hook") return set(replaceNode(text, node, next.value));
    const [was, now] = [old.value, next.value] as [GroupedEntry, GroupedEntry];
    if (sameData(was.group, now.group)) return set(replaceNode(text, node, now.entry));
    if (outer !== node) return set(replaceNode(text, outer, listItem(now)));
    add(next);
    remove(old);
  }

  /** Lists that a formatter would leave alone before an edit are so after it: the edited one, and any that gains or loses a comma. */
  function keepingLayout(at: readonly string[], edit: () => void): void {
    const neighbours = at.flatMap((_, depth) => {
      const holder = at.slice(0, depth);
      const keys = nodeAt(holder)?.type === "object" ? Object.keys(nodeValue(nodeAt(holder) as Node) as Fields) : [];
      return keys.slice(-2).map((key) => [...holder, key]);
    });
    const tidy = [at, ...neighbours].filter((path) => hasUsualLayout(text, nodeAt(path)));
    edit();
    for (const path of tidy) {
      const next = withUsualLayout(text, nodeAt(path));
      if (next !== text) set(next);
    }
  }

  function escapeSlashesIn(part: Part): void {
    if (!escapesSlashes) return;
    const { offset, length } = locatePart(part).node;
    set(splice(text, offset, offset + length, withEscapedSlashes(text.slice(offset, offset + length))));
  }

  const isVacant = (): boolean => sameData(nodeValue(tree), base) && jsonComments(text).length === 0;
  const editor: Editor = {
    text: () => (scaffold.blank !== undefined && isVacant() ? scaffold.blank : text),
    find: (type, at) => locate(type, at).map(({ node, outer, ...part }) => part),
    add(part) {
      keepingLayout(part.at, () => add(part));
      escapeSlashesIn(part);
    },
    replace(old, next) {
      replace(old, next);
      escapeSlashesIn(next);
    },
    remove: (part) => keepingLayout(part.at, () => remove(part)),
    isVacant,
  };
  return withBatches(editor, {
    open: (type, holder) => openJsonBatch(text, type, nodeAt(holder), escapesSlashes),
    apply: (splices) => set(withSplices(text, splices)),
  });
}
