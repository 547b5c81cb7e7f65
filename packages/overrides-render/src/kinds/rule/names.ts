import { slugify } from "@ws/repo";
import type { Item } from "../../import/item.js";
import type { Note } from "../../note/types.js";

/** `claude.md` or `agents.md` in the vault would be an instruction file itself, where names ignore case. */
export function instructionsId(name: string): string {
  return `${slugify(name.replace(/^\.github\/|(?:-instructions)?\.md$/g, "").replace(/^\.(\w+)\/\1$/i, "dot-$1"))}-instructions`;
}

/** The vault passes over hidden folders. */
function visibleName(folder: string): string {
  return folder.replace(/(^|\/)\./g, "$1dot-");
}

/** A rule that was found in a subfolder is for that folder. */
export function inFolder(item: Item, folder: string): Item {
  if (folder === ".") return item;
  return { ...item, id: `${visibleName(folder)}/${item.id}`, fields: { ...item.fields, dir: folder } };
}

export function folderOfRule({ fields }: Pick<Note, "fields">): string {
  return fields.dir ?? ".";
}

/** A rule's name within its folder. The vault may keep it in a subfolder of the same name, which is then not repeated. */
export function nameInFolder({ id, fields: { dir } }: Pick<Note, "id" | "fields">): string {
  const prefix = [dir, dir && visibleName(dir)].find((folder) => folder !== undefined && id.startsWith(`${folder}/`));
  return prefix === undefined ? id : id.slice(prefix.length + 1);
}
