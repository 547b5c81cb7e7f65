import { RUNNER_FOLDER, readRunnerCall } from "@ws/hook-runner";
import {
  childPath,
  decodeLeniently,
  getAt,
  groupBy,
  hashData,
  hideSecretsInLine,
  isMap,
  listOf,
  parseObject,
  pick,
  stableJson,
  toLf,
  unique,
  uniqueBy,
  type Fields,
} from "@ws/repo";
import type { Kind } from "../canon/kinds.js";
import { canonicalEvent, hookListAt, hooksByEvent } from "../model/define.js";
import { placesOf } from "../model/locations.js";
import { readPluginTable } from "../model/plugin-table.js";
import { standsAsideFor, withoutPreamble } from "../model/preamble.js";
import type { HookSpec, McpSpec, Target } from "../model/target.js";
import { printsRules } from "./instructions.js";
import { findSwitch } from "./switches.js";
import { filesByTemplate } from "./take.js";
import type { Load, Loaded, SettingsSearch, View } from "./types.js";
import { foldersSearched, joinLoaded, parseAt, targetsNamed } from "./view.js";

function settingsFiles(view: View, templates: readonly string[], search: SettingsSearch): string[][] {
  return foldersSearched(view, search)
    .reverse()
    .map((folder) =>
      unique(
        templates.flatMap((template) =>
          template.includes("{") ? filesByTemplate(view, folder, template) : childPath(folder, template),
        ),
      ).filter((path) => view.tree.kindOf(path) === "file"),
    );
}

/** A file's keys, unless the harness drops all of it. */
function readSettings(view: View, path: string, spec: HookSpec | McpSpec): Fields | undefined {
  const text = decodeLeniently(view.tree.read(path) ?? Buffer.alloc(0));
  const isRefused = spec.strictJson && path.endsWith(".json") && text.trim() !== "" && !parseObject(text);
  return isRefused ? undefined : parseAt(view, path)?.fields;
}

function unreadable(target: Target, kind: Kind, path: string): Partial<Loaded> {
  return {
    misses: [{ target: target.id, kind, name: path, path, cause: "rejected", reason: "the file does not parse" }],
  };
}

function entryLoad(
  { id }: Target,
  view: View,
  kind: Kind,
  path: string,
  name: string,
  at: string[],
  value: unknown,
): Load {
  const about = { target: id, kind, name, path: view.tree.real(path) ?? path, when: "start" } as const;
  return {
    ...about,
    bytes: stableJson(value).length,
    startBytes: 0,
    reason: `listed in ${path}`,
    entry: { at, hash: hashData(value) },
  };
}

export function loadServers(target: Target, view: View, search: SettingsSearch = {}): Loaded {
  const spec = target.kinds.mcp;
  if (!spec) return { loads: [], misses: [] };
  const serversIn = (path: string): Load[] | undefined => {
    const settings = readSettings(view, path, spec);
    const servers = getAt(settings, spec.at);
    const enabled = Object.entries(isMap(servers) ? servers : {}).filter(
      ([, value]) => getAt(value, ["enabled"]) !== false,
    );
    return (
      settings && enabled.map(([name, value]) => entryLoad(target, view, "mcp", path, name, [...spec.at, name], value))
    );
  };
  const found = joinLoaded(
    settingsFiles(view, placesOf(spec), search).flatMap((paths) =>
      paths.map((path, index): Partial<Loaded> => {
        const loads = serversIn(path);
        if (!loads) return unreadable(target, "mcp", path);
        if (index === 0 || !spec.firstFileOnly) return { loads };
        const hidden = { cause: "hidden", reason: `${paths[0]} is read in its place`, by: paths[0] } as const;
        return { misses: loads.map(({ name }) => ({ target: target.id, kind: "mcp", name, path, ...hidden })) };
      }),
    ),
  );
  const borrowed = targetsNamed(view.targets, spec.alsoReads ?? []).flatMap((owner) =>
    borrowedServers(target, owner, view, search),
  );
  return { ...found, loads: uniqueBy([...found.loads, ...borrowed].toReversed(), ({ name }) => name).reverse() };
}

/** The servers in another harness's main file. */
function borrowedServers(reader: Target, owner: Target, view: View, search: SettingsSearch): Load[] {
  const { mcp } = owner.kinds;
  if (!mcp) return [];
  const { loads } = loadServers(
    { ...reader, kinds: { mcp: { ...mcp, alsoAt: undefined, alsoReads: undefined } } },
    view,
    search,
  );
  return loads.filter(({ path }) => !search.refuses?.test(view.textOf(view.tree.read(path)).text));
}

/** The entries of a hooks file, each with the group around it. */
function hookEntries(hooks: unknown): { event: string; group: Fields | undefined; entry: Fields }[] {
  return Object.entries(isMap(hooks) ? hooks : {}).flatMap(([event, items]) =>
    listOf(items)
      .filter(isMap)
      .flatMap((item) => {
        const group = Array.isArray(item.hooks) ? pick(item, (key) => key !== "hooks") : undefined;
        return (group ? listOf(item.hooks).filter(isMap) : [item]).map((entry) => ({ event, group, entry }));
      }),
  );
}

function hooksInPlugin(view: View, path: string): Fields {
  const rows = readPluginTable(toLf(decodeLeniently(view.tree.read(path) ?? Buffer.alloc(0)))) ?? [];
  return { hooks: Object.fromEntries(groupBy(rows, ({ event }) => String(event))) };
}

/** The name of the load that stands for the hook which enforces permission rules. */
export const GUARD_NAME = "guard hook";

/** A hook's own command, without what ws has put around it. Undefined for the guard. */
function whatRuns(view: View, command: string): string | undefined {
  const call = readRunnerCall(command);
  if (!call) return withoutPreamble(command);
  const data = call.hook && parseAt(view, `${RUNNER_FOLDER}/hooks/${call.hook}.json`)?.fields;
  return call.hook && String(getAt(data, ["command"]) ?? command);
}

export function loadHooks(target: Target, view: View, search: SettingsSearch = {}): Loaded {
  const own = target.kinds.hook;
  const specs = [target, ...targetsNamed(view.targets, own?.alsoReads ?? [])].flatMap(({ kinds }) => kinds.hook ?? []);
  const known = [...Object.entries(own?.events ?? {}).flat(), ...Object.keys(own?.otherEvents ?? {})];
  const inFile = (spec: HookSpec, path: string): Partial<Loaded> => {
    const settings = spec.format === "plugin" ? hooksInPlugin(view, path) : readSettings(view, path, spec);
    if (!settings) return unreadable(target, "hook", path);
    const entries = hookEntries(hooksByEvent(spec, settings)).map(({ event, ...value }): Partial<Loaded> => {
      const action = String(value.entry.command ?? value.entry.bash ?? value.entry.url ?? value.entry.type);
      const standsAside = own?.markerVariable !== undefined && standsAsideFor(action) === own.markerVariable;
      if (!known.includes(event) || standsAside || printsRules(target, action)) return {};
      const runs = whatRuns(view, action);
      const kind = runs === undefined ? "permission" : "hook";
      const name =
        runs === undefined ? GUARD_NAME : `${canonicalEvent(spec, event) ?? event}: ${hideSecretsInLine(runs)}`;
      const by =
        spec.format === "plugin"
          ? undefined
          : findSwitch(target, view, { kind: "hook", name, path, keys: value.entry });
      return by
        ? { misses: [{ target: target.id, kind, name, path, cause: "hidden", reason: `${by} switches it off`, by }] }
        : { loads: [entryLoad(target, view, kind, path, name, hookListAt(spec, event), value)] };
    });
    return joinLoaded(entries);
  };
  const all = joinLoaded(
    specs.flatMap((spec) =>
      settingsFiles(view, [...placesOf(spec), ...(spec === own ? (search.alsoAt ?? []) : [])], search)
        .flat()
        .map((path) => inFile(spec, path)),
    ),
  );
  const isOwn = ({ path }: Load): boolean => path === view.tree.real(childPath(view.start, own?.path ?? ""));
  const repeats = (load: Load): boolean =>
    !isOwn(load) && all.loads.some((other) => isOwn(other) && other.name === load.name);
  return own?.dropsRepeatedCommands ? { ...all, loads: all.loads.filter((load) => !repeats(load)) } : all;
}
