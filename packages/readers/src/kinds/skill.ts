import { posix } from "node:path";
import { SHARED_SKILLS, keySpec, placesOf, templateFolder, type NoteFields, type Target } from "@ws/harnesses";
import { TARGETS, isProgram } from "@ws/harnesses/targets";
import { SKILL_FIELDS, readYaml } from "@ws/overrides-render/internal";
import { decodeLeniently, folderOf, saysAll, toLf, type Fields } from "@ws/repo";
import { SKILL_FILE, groupNoteFiles } from "@ws/workspace";
import { filesBelow, type Item, type Scan } from "../items/item.js";
import { fieldsInDocument, readDocuments, withIdentity, type DocumentFile } from "./documents/read.js";

function findSkills(scan: Scan, template: string): DocumentFile[] {
  const folder = templateFolder(template);
  return groupNoteFiles(filesBelow(scan, folder), folder)
    .filter(({ path }) => SKILL_FILE.test(path.slice(folder.length + 1)))
    .map((files) => ({ ...files, id: posix.basename(folderOf(files.path)).normalize("NFC") }))
    .filter(({ id }) => !id.startsWith("."));
}

/** Any harness's way of saying so counts: the author meant it, even where this harness takes no notice. */
function isManual({ native, assets }: Item): boolean {
  return TARGETS.some(({ kinds: { skill } }) => {
    if (!skill?.manual) return false;
    const sidecars = Object.keys(skill.manual).map((key) => keySpec(skill, key)?.sidecar);
    const beside = assets
      .filter(({ name }) => sidecars.includes(name))
      .map(({ bytes }) => readYaml(toLf(decodeLeniently(bytes))));
    return [native, ...beside.flatMap((parsed) => (parsed.ok ? parsed.data : []))].some((keys) =>
      saysAll(keys, skill.manual),
    );
  });
}

export function readSkills(scan: Scan, target: Target): Item[] {
  const spec = target.kinds.skill;
  // The shared folder is read as that, and not once more for a harness that has no other.
  if (!spec || (isProgram(target) && spec.path === SHARED_SKILLS)) return [];
  const refine = (item: Item): Item =>
    withIdentity(isManual(item) ? { ...item, fields: { ...item.fields, manual: true } } : item, spec);
  const files = placesOf(spec).flatMap((template) => findSkills(scan, template));
  return readDocuments(scan, { target, kind: "skill", spec, fields: SKILL_FIELDS, refine }, files);
}

export function skillFields(target: Target, keys: Fields): NoteFields {
  const { skill: spec } = target.kinds;
  return {
    ...fieldsInDocument(target, "skill", spec, SKILL_FIELDS, keys),
    ...(spec?.manual && saysAll(keys, spec.manual) && { manual: true }),
  };
}
