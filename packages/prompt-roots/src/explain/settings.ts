import {
  getAt,
  isMap,
  joinFields,
  listOf,
  orNothing,
  parseJsonc,
  pick,
  sameData,
  stableJson,
  type Fields,
} from "@ws/repo";
import { loadToml } from "../lazy.js";

// What changed in a settings file, in words. Both sides are compared as the seal keeps them: with their values masked.

export interface SettingsChange {
  words: string[];
  /** The allow rules that are new, as written. */
  newAllows: string[];
  /** Besides those, something was added or changed, or a guard was taken away. */
  doesMore: boolean;
}

/** A masked view is no longer JSON or TOML. With its marks in quotes, it is again. */
function parseMasked(path: string, masked: string): Fields | undefined {
  const quoted = masked.replace(/"(?:[^"\\\n]|\\.)*"|(?:[\w./$-]+ )*<hidden \w+>/g, (token) =>
    token.startsWith('"') ? token : JSON.stringify(token),
  );
  const data = orNothing((): unknown =>
    path.endsWith(".toml") ? loadToml().parse(quoted) : parseJsonc(quoted.trim() || "{}"),
  );
  return isMap(data) ? data : undefined;
}

const SERVER_KEYS = ["mcpServers", "mcp_servers", "mcp", "servers"];
const RULE_LISTS = ["allow", "ask", "deny"];

function hooksIn({ hooks }: Fields): string[] {
  return Object.entries(isMap(hooks) ? hooks : {}).flatMap(([event, items]) =>
    listOf(items).flatMap((item) =>
      listOf(getAt(item, ["hooks"]) ?? item).map((entry) => stableJson([event, getAt(item, ["matcher"]), entry])),
    ),
  );
}

function rulesIn(data: Fields, list: string): string[] {
  return listOf(getAt(data, ["permissions", list]) ?? []).map(String);
}

function othersIn({ hooks, permissions, ...rest }: Fields): Fields {
  const keyed = isMap(permissions)
    ? pick(permissions, (key, value) => !RULE_LISTS.includes(key) || !Array.isArray(value))
    : { permissions };
  return {
    ...pick(rest, (key, value) => !SERVER_KEYS.includes(key) || !isMap(value)),
    ...(!isMap(hooks) && { hooks }),
    ...keyed,
  };
}

function count(noun: string, number: number, verb: string): string[] {
  const one = noun.endsWith("rule") ? `1 ${noun}` : `${/^MCP/.test(noun) ? "an" : "a"} ${noun}`;
  return number === 0 ? [] : [`${number === 1 ? one : `${number} ${noun}s`} ${verb}`];
}

/** Undefined when either side cannot be read. `written` is the file as it is now, unmasked. */
export function describeSettings(
  path: string,
  masked: readonly [string, string],
  written: string,
): SettingsChange | undefined {
  const [before, after] = masked.map((text) => parseMasked(path, text));
  if (!before || !after) return undefined;
  const difference = (of: (data: Fields) => string[]): [added: number, removed: number] => [
    of(after).filter((item) => !of(before).includes(item)).length,
    of(before).filter((item) => !of(after).includes(item)).length,
  ];
  const changedKeys = (of: (data: Fields) => Fields): string[] =>
    Object.keys({ ...of(before), ...of(after) }).filter((key) => !sameData(of(before)[key], of(after)[key]));
  const serversIn = (data: Fields): Fields => joinFields(SERVER_KEYS.map((key) => data[key]).filter(isMap));
  const [hooksAdded, hooksRemoved] = difference(hooksIn);
  const hooksChanged = Math.min(hooksAdded, hooksRemoved);
  const [serversAdded, serversRemoved] = difference((data) => Object.keys(serversIn(data)));
  const serversChanged = changedKeys(serversIn).length - serversAdded - serversRemoved;
  const rules = RULE_LISTS.map((list) => ({ list, counts: difference((data) => rulesIn(data, list)) }));
  const others = changedKeys(othersIn).length;
  const guardsRemoved = rules.some(({ list, counts }) => list !== "allow" && counts[1] > 0);
  const plain = orNothing(() => rulesIn(parseJsonc(written) as Fields, "allow")) ?? [];
  return {
    words: [
      ...count("hook", hooksAdded - hooksChanged, "added"),
      ...count("hook", hooksChanged, "changed"),
      ...count("hook", hooksRemoved - hooksChanged, "removed"),
      ...count("MCP server", serversAdded, "added"),
      ...count("MCP server", serversChanged, "changed"),
      ...count("MCP server", serversRemoved, "removed"),
      ...rules.flatMap(({ list, counts }) => [
        ...count(`${list} rule`, counts[0], "added"),
        ...count(`${list} rule`, counts[1], "removed"),
      ]),
      ...count("setting", others, "changed"),
    ],
    newAllows: rulesIn(after, "allow").flatMap((rule, index) =>
      rulesIn(before, "allow").includes(rule) ? [] : (plain[index] ?? "*"),
    ),
    doesMore: guardsRemoved || hooksAdded + hooksRemoved + serversAdded + serversChanged + others > 0,
  };
}
