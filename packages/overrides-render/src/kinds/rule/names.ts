import type { Note } from "../../note/types.js";

/** The vault passes over hidden folders. */
export function visibleName(folder: string): string {
  return folder.replace(/(^|\/)\./g, "$1dot-");
}

export function folderOfRule({ fields }: Pick<Note, "fields">): string {
  return fields.dir ?? ".";
}

/** A rule's name within its folder. The vault may keep it in a subfolder of the same name, which is then not repeated. */
export function nameInFolder({ id, fields: { dir } }: Pick<Note, "id" | "fields">): string {
  const prefix = [dir, dir && visibleName(dir)].find((folder) => folder !== undefined && id.startsWith(`${folder}/`));
  return prefix === undefined ? id : id.slice(prefix.length + 1);
}
