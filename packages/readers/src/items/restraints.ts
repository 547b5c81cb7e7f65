import { placesOf } from "@ws/harnesses";
import { readSettingsFile } from "@ws/outputs";
import { isMap, unique, unlessFaulty, type Disk, type Fields } from "@ws/repo";
import type { Item } from "./item.js";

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

/** The settings file that holds an agent or a server back in a way that no permission rule says. */
export function findRestraint(
  disk: Disk,
  { target, kind, id, native, fields, isInSettings }: Item,
): string | undefined {
  if (isInSettings || (kind !== "mcp" && kind !== "agent")) return undefined;
  const name = String((kind === "agent" ? native.name : fields.name) ?? id);
  const files = unique(
    [target.kinds.hook, target.kinds.mcp].flatMap((cell) => (cell && cell.format !== "plugin" ? placesOf(cell) : [])),
  );
  // Routing sees to the rules. Settings that cannot be read are reported by the readers of hooks and servers.
  const settingsIn = (path: string): Fields => ({ ...readSettingsFile(disk, path), permissions: undefined });
  return files.find((path) => disk.exists(path) && unlessFaulty(() => restrictsByName(settingsIn(path), name)));
}
