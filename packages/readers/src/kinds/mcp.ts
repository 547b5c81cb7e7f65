import { EDITOR_PLACEHOLDERS, keySpec, placesOf, type McpSpec, type NoteFields, type Target } from "@ws/harnesses";
import { TARGETS } from "@ws/harnesses/targets";
import { openEditor, parseSettings, readSettingsFile, readSettingsText, type FoundPart } from "@ws/outputs";
import {
  FIELD_TYPES,
  asList,
  clientIdPath,
  editorOf,
  findNeededKey,
  withoutClientId,
} from "@ws/overrides-render/internal";
import {
  attempt,
  escapeRegExp,
  getAt,
  isEmpty,
  isMap,
  isScalar,
  listOf,
  mapValues,
  own,
  pick,
  readText,
  sameData,
  slugify,
  unlessFaulty,
  type Fields,
} from "@ws/repo";
import { leave, newItem, notImported, type Item, type Scan } from "../items/item.js";

/** Variables that a harness fills in by itself, and that mean nothing to the others. */
const OWN_PLACEHOLDER = new RegExp(`${EDITOR_PLACEHOLDERS.source}|\\$\\{(?:CLAUDE_|env:)|\\{file:`);

function toReferences(text: string, { variables, lacksVariables }: McpSpec): string {
  if (variables.style !== "inline" || lacksVariables) return text;
  const spelt = text.replace(new RegExp(`${escapeRegExp(variables.open)}(\\w+)\\}`, "g"), (found, name: string) =>
    EDITOR_PLACEHOLDERS.test(`\${${name}}`) ? found : `\${${name}}`,
  );
  return variables.bareNames ? spelt.replace(/\$([A-Za-z_]\w*)/g, "$${$1}") : spelt;
}

function readFields(spec: McpSpec, entry: Fields): Pick<Item, "fields" | "carried"> {
  const carried: Item["carried"] = {};
  const take = (key: string, field: keyof NoteFields): unknown => {
    if (Object.hasOwn(entry, key)) carried[key] = field;
    return own(entry, key);
  };
  const textMap = (value: unknown): Record<string, string> =>
    (FIELD_TYPES["text-map"].read(value) as Record<string, string> | undefined) ?? {};
  const spell = (text: string): string => toReferences(text, spec);
  const words = [take("command", "command") ?? [], take("args", "args") ?? []]
    .flat()
    .map((word) => spell(String(word)));
  const url = take(spec.fields?.url ?? "url", "url") ?? take(spec.otherUrlKey ?? "url", "url");
  let env = mapValues(textMap(take(spec.fields?.env ?? "env", "env")), spell);
  let headers = mapValues(textMap(take(spec.fields?.headers ?? "headers", "headers")), spell);
  if (spec.variables.style === "by-name") {
    const { envKey, headersKey, bearerKey } = spec.variables;
    const bearer = take(bearerKey, "headers");
    env = { ...env, ...Object.fromEntries(asList(take(envKey, "env")).map((name) => [name, `\${${name}}`])) };
    headers = {
      ...headers,
      ...mapValues(textMap(take(headersKey, "headers")), (name) => `\${${name}}`),
      ...(bearer ? { Authorization: `Bearer \${${String(bearer)}}` } : {}),
    };
  }
  const [command, ...args] = words;
  const text = (value: unknown): string | undefined => (isScalar(value) ? spell(String(value)) : undefined);
  const cwd = url === undefined ? text(take("cwd", "cwd")) : undefined;
  const idPath = url === undefined ? undefined : clientIdPath(spec);
  const all = {
    command,
    args,
    env,
    url: text(url),
    headers,
    cwd: cwd?.replace(/^\$\{workspaceFolder\}(?:\/|$)/, "") || (cwd && "."),
    "client-id": idPath && text(getAt(entry, idPath)),
  };
  return {
    fields: pick(all, (_key, value) => value !== undefined && (typeof value === "string" || !isEmpty(value as object))),
    carried,
  };
}

function isSwitchedOff({ disk }: Scan, { disabledIn }: McpSpec, name: string): boolean {
  // A settings file that does not parse is reported where its own entries are read.
  const settings = disabledIn && unlessFaulty(() => readSettingsFile(disk, disabledIn.path));
  return listOf(getAt(settings, disabledIn?.at ?? [])).includes(name);
}

/** Why no other harness should get the server, if none should. `rest` holds the keys that no field carries. */
function findPin(spec: McpSpec, fields: NoteFields, rest: Fields): string | undefined {
  if (OWN_PLACEHOLDER.test(JSON.stringify(fields))) return "it uses a placeholder that only that harness fills in";
  if (/^(?:sse|ws)$/.test(String(rest.type))) return "other harnesses would take it for an HTTP server";
  const key = findNeededKey(spec, withoutClientId(spec, rest));
  return key && `no other harness could keep its "${key}"`;
}

function toItem(scan: Scan, target: Target, spec: McpSpec, path: string, part: FoundPart): Item | undefined {
  const name = part.at.at(-1) ?? "";
  const skip = (reason: string): undefined => void scan.diagnostics.push(notImported(path, reason));
  if (!isMap(part.value)) return skip(`the server "${name}" is not a map.`);
  const native = pick(part.value, (key, value) => !sameData(own(spec.implied, key), value));
  if (![native.command, native[spec.fields?.url ?? "url"], native[spec.otherUrlKey ?? "url"]].some(Boolean))
    return skip(`the server "${name}" has no command and no URL.`);
  const { fields, carried } = readFields(spec, native);
  const odd = Object.keys(carried).find(
    (key) => !isScalar(native[key]) && !Object.values(native[key] ?? [null]).every(isScalar),
  );
  if (odd) return skip(`"${odd}" of the server "${name}" holds something other than text.`);
  if (spec.otherUrlKey && !spec.fields?.url && /\/sse\/?$/.test(String(native.url))) native.type ??= "sse";

  const id = /^\w[\w.-]*$/.test(name) && !/^(?:skill|readme)$/i.test(name) ? name : `${slugify(name) || "mcp"}-server`;
  const rest = pick(native, (key) => !Object.hasOwn(carried, key));
  // Each reader of a shared file judges the keys that it knows.
  const sharers = TARGETS.flatMap(({ kinds: { mcp } }) => (mcp && mcp !== spec && mcp.path === path ? mcp : []));
  const unclaimed = pick(
    rest,
    (key) => keySpec(spec, key) !== undefined || !sharers.some((other) => keySpec(other, key)),
  );
  const reason = isSwitchedOff(scan, spec, name) ? "it is switched off there" : findPin(spec, fields, unclaimed);
  const pinned = reason ? { targets: [target.id], reason } : undefined;
  return newItem({
    target,
    editor: spec === target.kinds.mcp ? undefined : editorOf(target),
    kind: "mcp",
    id,
    path,
    fields: id === name ? fields : { name, ...fields },
    native,
    carried,
    part,
    comments: part.comments ?? [],
    pinned,
  });
}

function readServerFile(scan: Scan, target: Target, spec: McpSpec, path: string): Item[] {
  const text = scan.moves ? (readText(scan.disk, path) ?? "") : readSettingsText(scan.disk, path);
  const servers = getAt(parseSettings(path, text), spec.at);
  if (!isMap(servers)) return [];
  const editor = openEditor(path, text, {});
  return Object.keys(servers)
    .map((name) => [...spec.at, name])
    .filter((at) => !scan.records.parts.some((record) => record.file === path && sameData(record.at, at)))
    .flatMap((at) => editor.find("key", at))
    .flatMap(
      (part) =>
        toItem(scan, target, spec, path, part) ?? leave(scan, { target, kind: "mcp", id: part.at.at(-1) ?? "" }),
    );
}

export function readServers(scan: Scan, target: Target): Item[] {
  const { mcp } = target.kinds;
  return [mcp ?? [], mcp?.editorFile ?? []].flat().flatMap((spec) =>
    placesOf(spec)
      .filter(scan.wants)
      .flatMap((path) => attempt(scan.diagnostics, path, () => readServerFile(scan, target, spec, path)) ?? []),
  );
}

export function serverFields({ kinds }: Target, keys: Fields): NoteFields {
  return kinds.mcp ? readFields(kinds.mcp, keys).fields : {};
}
