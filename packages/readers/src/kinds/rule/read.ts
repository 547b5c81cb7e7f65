import { placesOf, scopeKeyOf, type NoteFields, type Target } from "@ws/harnesses";
import { RULE_FIELDS } from "@ws/overrides-render/internal";
import { childPath, folderOf, slugify, wayFrom, type Fields } from "@ws/repo";
import { newItem, type Item, type Scan } from "../../items/item.js";
import { fieldsInDocument, findDocuments, readDocuments, type DocumentReader } from "../documents/read.js";
import { inFolder } from "./names.js";
import { objectionToText, withoutImportedRules } from "./read-instructions.js";

const EVERY_FILE = ["**", "**/*"];

function withScope(item: Item): Item {
  const { native, target } = item;
  const { paths, ...unscoped } = item.fields;
  const always = Object.entries(target.kinds.rule?.always ?? {});
  const saysAlways = always.length > 0 && always.every(([key, value]) => native[key] === value);
  const coversAll = paths?.some((glob) => EVERY_FILE.includes(glob)) && !paths.some((glob) => glob.startsWith("!"));
  if (saysAlways || coversAll) {
    const carried = Object.fromEntries(always.map(([key]) => [key, "paths" as const]));
    return { ...item, fields: unscoped, carried: { ...item.carried, ...carried } };
  }
  if (paths || !always.some(([key]) => key !== scopeKeyOf(target) && native[key] !== undefined)) return item;
  const reason = "it applies only on request, and other harnesses would always load it";
  return { ...item, pinned: { targets: [target.id], reason } };
}

/** Cursor counts a link that starts with `mdc:` from the project's top. No other harness follows one. */
function withPlainLinks(item: Item, folder: string): Item {
  const plain = (text: string): string => text.replaceAll("](mdc:", `](${wayFrom(folderOf(item.path), folder)}/`);
  return item.body.includes("](mdc:")
    ? { ...item, body: plain(item.body), noteBodies: item.noteBodies.map(plain) }
    : item;
}

/** A rule that the model asks for by its description is what other harnesses call a skill. */
function asSkill({ pinned, ...item }: Item): Item | undefined {
  const { description } = item.fields;
  const isByDescription = pinned && description && item.native.alwaysApply === false;
  const name = slugify(item.id);
  return isByDescription && name
    ? {
        ...item,
        kind: "skill",
        foundAs: "rule",
        id: name,
        fields: { description },
        native: { description },
        carried: { description: "description" },
      }
    : undefined;
}

export function readRuleFiles(scan: Scan, target: Target): Item[] {
  const spec = target.kinds.rule?.file;
  if (!spec) return [];
  const objection: DocumentReader["objection"] = ({ path, body }) =>
    scan.moves ? objectionToText(scan, path, body) : undefined;
  return scan.folders.flatMap((folder) => {
    function refine(item: Item): Item {
      const rule = withScope(withPlainLinks(item, folder));
      return (!scan.moves && folder === "." && asSkill(rule)) || inFolder(rule, folder);
    }
    const reader = { target, kind: "rule", spec, fields: RULE_FIELDS, objection, refine } as const;
    const files = findDocuments(
      scan,
      placesOf(spec).map((template) => childPath(folder, template)),
    );
    const items = readDocuments(scan, reader, files);
    return scan.moves && items.length > 0 ? withoutImportedRules(scan, folder, items) : items;
  });
}

export function ruleFields(target: Target, keys: Fields): NoteFields {
  const fields = fieldsInDocument(target, "rule", target.kinds.rule?.file, RULE_FIELDS, keys);
  return withScope(newItem({ target, kind: "rule", id: "", path: "", fields, native: keys })).fields;
}
