import { keySpec, keyedSpec, placesOf } from "@ws/harnesses";
import { readSettingsFile } from "@ws/outputs";
import { isMap, unique, unlessFaulty, type Disk } from "@ws/repo";
import type { Item } from "./item.js";
import type { Variant } from "./variant.js";

// What an import would hand to more harnesses than had it before.

/** Whether some setting denies or disables `name`, or one of its tools. */
function restrictsByName(value: unknown, name: string, path = ""): boolean {
  const names = (text: string): boolean =>
    text === name || text.startsWith(`mcp__${name}`) || text.startsWith(`${name}_`) || text.endsWith(`(${name})`);
  if (typeof value === "string") return /deny|disabled|exclude/i.test(path) && names(value);
  if (Array.isArray(value)) return value.some((item) => restrictsByName(item, name, path));
  return Object.entries(isMap(value) ? value : {}).some(([key, item]) => {
    const isRestricted =
      path === "/agent" ? isMap(item) && ("permission" in item || "tools" in item) : item === "deny" || item === false;
    return (names(key) && isRestricted) || restrictsByName(item, name, `${path}/${key}`);
  });
}

/** Where the item's own harness holds it back in a way that the note does not carry. */
export function findRestraint(
  disk: Disk,
  { target, kind, id, native, fields, isInSettings }: Item,
  { override }: Variant,
): string | undefined {
  const spec = keyedSpec(target, kind);
  const key = Object.keys(override).find(
    (name) => spec && keySpec(spec, name)?.restrains?.test(JSON.stringify(override[name])),
  );
  if (key || isInSettings || (kind !== "mcp" && kind !== "agent")) return key && `"${key}"`;
  const name = String((kind === "agent" ? native.name : fields.name) ?? id);
  const files = unique(
    [target.kinds.hook, target.kinds.mcp].flatMap((cell) => (cell && cell.format !== "plugin" ? placesOf(cell) : [])),
  );
  // Settings that cannot be read are reported by the readers of hooks and servers.
  const file = files.find(
    (path) => disk.exists(path) && unlessFaulty(() => restrictsByName(readSettingsFile(disk, path), name)),
  );
  return file && `a setting in ${file}`;
}
