import { visibleName } from "@ws/overrides-render/internal";
import { slugify } from "@ws/repo";
import type { Item } from "../../items/item.js";

/** `claude.md` or `agents.md` in the vault would be an instruction file itself, where names ignore case. */
export function instructionsId(name: string): string {
  return `${slugify(name.replace(/^\.github\/|(?:-instructions)?\.md$/g, "").replace(/^\.(\w+)\/\1$/i, "dot-$1"))}-instructions`;
}

/** A rule that was found in a subfolder is for that folder. */
export function inFolder(item: Item, folder: string): Item {
  if (folder === ".") return item;
  return { ...item, id: `${visibleName(folder)}/${item.id}`, fields: { ...item.fields, dir: folder } };
}
