import { spawnSync } from "node:child_process";
import { diagnostic, type Diagnostic } from "../diagnostics.js";
import { attempt } from "../errors.js";
import { readSettingsFile } from "../shared/open.js";
import { placesOf } from "../targets/locations.js";
import { isMap, unique } from "../values.js";
import type { Fit } from "./fit.js";
import type { Item, Scan } from "./item.js";

// What an import would hand to more people, or to more harnesses, than had it before.

/** Override values that hold an agent back in one harness, and that no canonical field can say. */
const RESTRAINTS: Record<string, RegExp> = {
  hooks: /./,
  permissionMode: /plan|dontAsk/,
  permission: /^"ask"|"[\w*]+":"ask"/,
  "disable-model-invocation": /true/,
};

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
  scan: Scan,
  { target, kind, id, native, fields }: Item,
  { override }: Fit,
): string | undefined {
  const key = Object.keys(RESTRAINTS).find(
    (name) => name in override && RESTRAINTS[name]?.test(JSON.stringify(override[name])),
  );
  if (key || (kind !== "mcp" && kind !== "agent")) return key && `"${key}"`;
  const name = String((kind === "agent" ? native.name : fields.name) ?? id);
  const files = unique(
    [target.kinds.hook, target.kinds.mcp].flatMap((spec) => (spec && spec.format !== "plugin" ? placesOf(spec) : [])),
  );
  const file = files.find(
    (path) =>
      scan.disk.exists(path) && attempt([], path, () => restrictsByName(readSettingsFile(scan.disk, path), name)),
  );
  return file && `a setting in ${file}`;
}

/** Warns of files that git ignores where they are, since their copies in the vault would be committed. */
export function warnOfIgnored(root: string, items: readonly Item[]): Diagnostic[] {
  const input = unique(items.flatMap(({ files }) => files.map(({ path }) => path))).join("\0");
  if (input === "") return [];
  // Without git, or outside a checkout, this prints nothing, and nothing is ignored.
  const { stdout } = spawnSync("git", ["-c", "core.fsmonitor=false", "check-ignore", "-z", "--stdin"], {
    cwd: root,
    input,
    encoding: "utf8",
    maxBuffer: Infinity,
  });
  const message =
    "Git ignores this file, but not its copy in the vault. If it is personal or secret, delete the copy before you commit.";
  return (stdout ?? "")
    .split("\0")
    .filter(Boolean)
    .map((file) => diagnostic("warning", "ignored-source", message, { file }));
}
