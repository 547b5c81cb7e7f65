import { readRunnerCall, RUNNER_FOLDER } from "@ws/hook-runner";
import {
  childPath,
  decodeLeniently,
  getAt,
  groupBy,
  hashData,
  hideSecretsInLine,
  isMap,
  listOf,
  pick,
  sameData,
  SCRIPT_NAME,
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
import type { HookSpec, Target } from "../model/target.js";
import { describeFault, showKeys } from "../settings/judge.js";
import { settingsAt, verdictOn } from "./accepted.js";
import { printsRules } from "./instructions.js";
import { findSwitch } from "./switches.js";
import type { Load, Loaded, Miss, SettingsSearch, View } from "./types.js";
import { filesByTemplate, foldersSearched, joinLoaded, parseAt, targetsNamed } from "./view.js";

function settingsFiles(view: View, templates: readonly string[], search: SettingsSearch): string[][] {
  return foldersSearched(view, search)
    .reverse()
    .map((folder) => unique(templates.flatMap((template) => filesByTemplate(view, folder, template))));
}

/** The file that a harness drops, or the entries of this kind that it drops from it. */
function dropped(target: Target, view: View, kind: Kind, path: string, at: readonly string[]): Miss[] {
  const about = { target: target.id, kind, path, cause: "rejected" } as const;
  const { kept, faults } = verdictOn(target, view, path) ?? { kept: parseAt(view, path)?.fields, faults: [] };
  if (!kept)
    return [{ ...about, name: path, reason: faults[0] ? describeFault(faults[0]) : "the file does not parse" }];
  return faults.flatMap((fault) =>
    fault.entry && at.every((key, index) => fault.at[index] === key)
      ? { ...about, name: showKeys(fault.entry.slice(at.length)), reason: describeFault(fault) }
      : [],
  );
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
  const serversIn = (path: string): Load[] => {
    const servers = getAt(settingsAt(target, view, path), spec.at);
    return Object.entries(isMap(servers) ? servers : {})
      .filter(([, value]) => getAt(value, ["enabled"]) !== false && !sameData(value, { enabled: true }))
      .map(([name, value]) => entryLoad(target, view, "mcp", path, name, [...spec.at, name], value));
  };
  const found = joinLoaded(
    settingsFiles(view, [...(search.alsoAt ?? []), ...placesOf(spec)], search).flatMap((paths) =>
      paths.map((path, index): Partial<Loaded> => {
        const loads = serversIn(path);
        if (index === 0 || !spec.firstFileOnly) return { loads, misses: dropped(target, view, "mcp", path, spec.at) };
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

export interface FoundHook {
  event: string;
  group: Fields | undefined;
  entry: Fields;
}

/** The entries of a hooks file, each with the group around it. */
export function hookEntries(hooks: unknown): FoundHook[] {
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

const actionOf = (entry: Fields): string =>
  String(entry.command ?? entry.bash ?? entry.url ?? entry.prompt ?? entry.type);

/** What stands behind a hook's load: its entry, and what it runs. Settings may hold secrets, so a load does not carry this. */
export function hookOf(
  target: Target,
  view: View,
  { path, entry }: Load,
): (FoundHook & { action: string }) | undefined {
  const settings = SCRIPT_NAME.test(path) ? hooksInPlugin(view, path) : settingsAt(target, view, path);
  const found = hookEntries({ [entry?.at.at(-1) ?? ""]: getAt(settings, entry?.at ?? []) }).find(
    ({ event, ...value }) => hashData(value) === entry?.hash,
  );
  return found && { ...found, action: whatRuns(view, actionOf(found.entry)) ?? actionOf(found.entry) };
}

export function loadHooks(target: Target, view: View, search: SettingsSearch = {}): Loaded {
  const own = target.kinds.hook;
  const specs = [target, ...targetsNamed(view.targets, own?.alsoReads ?? [])].flatMap(({ kinds }) => kinds.hook ?? []);
  const known = [...Object.entries(own?.events ?? {}).flat(), ...Object.keys(own?.otherEvents ?? {})];
  const inFile = (spec: HookSpec, path: string): Partial<Loaded> => {
    const settings = spec.format === "plugin" ? hooksInPlugin(view, path) : settingsAt(target, view, path);
    const misses = spec.format === "plugin" ? [] : dropped(target, view, "hook", path, ["hooks"]);
    const entries = hookEntries(hooksByEvent(spec, settings ?? {})).map(({ event, ...value }): Partial<Loaded> => {
      const action = actionOf(value.entry);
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
    return joinLoaded([...entries, { misses }]);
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
