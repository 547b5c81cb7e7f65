import { encodeText } from "@ws/appdata";
import { editYaml, editYamlList, readYaml } from "@ws/overrides-render/internal";
import {
  CONFIG_FILE,
  RenderError,
  decode,
  finding,
  foldCase,
  lineEndOf,
  listOf,
  sameData,
  splitList,
  toLf,
  type Disk,
  type Fields,
} from "@ws/repo";

/** A change to `ws.yaml`: a value to set or remove, or entries to add to and take from a list. */
export type ConfigEdit =
  { path: readonly string[]; value: unknown } | { list: string; add?: readonly string[]; remove?: readonly string[] };

function readData(text: string): Fields {
  const parsed = readYaml(toLf(text));
  if (parsed.ok) return parsed.data;
  throw new RenderError(finding("cannot-edit.config", {}, { file: CONFIG_FILE }));
}

function applyEdit(text: string, edit: ConfigEdit): string {
  const before = readData(text);
  const spelt = (key: string): string => Object.keys(before).find((written) => foldCase(written) === key) ?? key;
  if ("path" in edit)
    return editYaml(text, [spelt(edit.path[0] ?? ""), ...edit.path.slice(1)], edit.value, lineEndOf(text));
  const { add = [], remove = [] } = edit;
  if (add.length + remove.length === 0) return text;
  const key = spelt(edit.list);
  const old = typeof before[key] === "string" ? splitList(before[key]) : listOf(before[key] ?? []);
  const next = [...old.filter((entry) => !remove.includes(String(entry))), ...add];
  const edited = editYamlList(text, key, next, lineEndOf(text));
  if (sameData(readData(edited), { ...before, [key]: next })) return edited;
  throw new RenderError(finding("cannot-edit.other-settings", { key }, { file: CONFIG_FILE }));
}

/** The bytes of `ws.yaml` with these edits. Comments, line ends and the encoding stay. */
export function editConfig(disk: Disk, edits: readonly ConfigEdit[]): Buffer {
  const { text, encoding } = decode(disk.read(CONFIG_FILE)?.bytes ?? Buffer.alloc(0));
  return encodeText(edits.reduce(applyEdit, text), encoding);
}
