import { posix } from "node:path";
import {
  childPath,
  filesInTree,
  folderOf,
  foldersAbove,
  getAt,
  isInside,
  isMap,
  isPlainPath,
  joinFields,
  nameOf,
  pick,
  saysAll,
  stableJson,
  unique,
  uniqueBy,
  type Fields,
} from "@ws/repo";
import { accepts, keySpec } from "../model/define.js";
import { placesOf, templateFolder, templatePattern } from "../model/locations.js";
import { stringsIn } from "../model/references.js";
import type { DocumentSpec, Target } from "../model/target.js";
import { settingsAt } from "./accepted.js";
import { loadingOf } from "./loading.js";
import { findSwitch } from "./switches.js";
import { globsOf } from "./take.js";
import type { Load, Loaded, Miss, Search, View } from "./types.js";
import { foldersSearched, joinLoaded, packagesBelow, parseAt, targetsNamed } from "./view.js";

export type DocumentKind = "skill" | "agent" | "command";

/** A path template at which a harness finds documents. */
export interface SearchPath {
  kind: DocumentKind;
  template: string;
  /** The target whose folder it is. */
  owner: Target;
}

interface Candidate extends SearchPath {
  path: string;
  id: string;
  folder: string;
  when: Load["when"];
}

/** How a harness reads a kind. One without commands reads other harnesses' commands as it reads its skills. */
export function readingOf(target: Target, kind: DocumentKind): { spec: DocumentSpec; search: Search } | undefined {
  const actual = target.kinds[kind] === "skill" ? "skill" : kind;
  const spec = target.kinds[actual];
  return typeof spec === "object" ? { spec, search: loadingOf(target)[actual] ?? {} } : undefined;
}

/** Where a harness looks for one kind, the winner of a shared name first. */
export function searchPathsOf(target: Target, kind: DocumentKind, targets: readonly Target[]): SearchPath[] {
  const { spec, search } = readingOf(target, kind) ?? {};
  if (!spec || !search) return [];
  const order = search.order ?? [target.id, ...(spec.alsoReads ?? [])];
  const borrowsCommands = target.kinds[kind] === "skill";
  if (borrowsCommands && !spec.ownCopyWins) return [];
  return targetsNamed([target, ...targets], order).flatMap((owner) => {
    const cell = owner.kinds[kind];
    if (typeof cell !== "object") return [];
    return (owner === target ? placesOf(cell) : [cell.path]).map((template) => ({ kind, template, owner }));
  });
}

function findCandidates(view: View, searchPath: SearchPath, search: Search, depth: number): Candidate[] {
  const above = foldersSearched(view, {
    ...search,
    looksUp: search.looksUp ?? search.looksUpIn?.includes(searchPath.owner.id),
  });
  const places = [
    ...(search.outerWins ? above : above.toReversed()).map((folder) => ({
      folder,
      when: "start" as const,
    })),
    ...(search.looksDown ? packagesBelow(view) : []).map((folder) => ({ folder, when: "on-demand" as const })),
  ];
  return places.flatMap(({ folder, when }) => {
    const template = childPath(folder, searchPath.template);
    const pattern = new RegExp(`^${templatePattern(template.replace("{name}", "{path}"))}$`, "s");
    const found = filesInTree(view.tree, templateFolder(template), depth).flatMap((path) => {
      const id = pattern.exec(path)?.[1];
      return id === undefined || (!search.seesHidden && /(?:^|\/)\./.test(id))
        ? []
        : [{ kind: searchPath.kind, template: searchPath.template, owner: searchPath.owner, path, id, folder, when }];
    });
    if (!search.stopsAtSkill) return found;
    const ids = new Set(found.map(({ id }) => id));
    return found.filter(({ id }) => !foldersAbove(id).some((outer) => ids.has(outer)));
  });
}

/** Why a harness would skip a file with these keys, if it would. */
export function faultInKeys(spec: DocumentSpec, search: Search, fields: Fields): string | undefined {
  const lacking = (search.needs ?? spec.required ?? []).find((key) => (fields[key] ?? "") === "");
  if (lacking) return `it has no "${lacking}"`;
  const checked = search.checks === "all" ? Object.keys(fields) : (search.checks ?? []).filter((key) => key in fields);
  const refused = checked.find((key) => !accepts(spec, key, fields[key]));
  return refused && `it does not accept "${refused}" as written`;
}

function findFault(view: View, path: string, spec: DocumentSpec, search: Search): string | undefined {
  if (search.skipsLinkedFiles && view.tree.isLink(path)) return "the file is a symbolic link";
  const { fields, isLoose } = parseAt(view, path) ?? {};
  if (!fields && search.parsing === "forgiving") return faultInKeys(spec, search, {}) && "its keys do not parse";
  if (!fields) return "its keys do not parse";
  if (isLoose && search.parsing === "strict") return "one of its values needs quotes";
  return faultInKeys(spec, search, fields);
}

/** How a harness reads every file of one kind. */
interface Reading {
  spec: DocumentSpec;
  search: Search;
  /** The names of the files beside a document that hold some of its keys. */
  sidecars: string[];
}

function readingWithSidecars(target: Target, kind: DocumentKind): Reading | undefined {
  const reading = readingOf(target, kind);
  if (!reading) return undefined;
  const { spec } = reading;
  return { ...reading, sidecars: unique(Object.keys(spec.keys).flatMap((key) => keySpec(spec, key)?.sidecar ?? [])) };
}

/** A skill's keys with those of the files that the harness reads beside it. */
function keysOf(view: View, path: string, { spec, sidecars }: Reading): Fields {
  const fields = parseAt(view, path)?.fields ?? {};
  if (sidecars.length === 0) return fields;
  const beside = sidecars.map((name) => parseAt(view, `${folderOf(path)}/${name}`)?.fields ?? {});
  return joinFields([pick(fields, (key) => !keySpec(spec, key)?.sidecar), ...beside]);
}

function examine(target: Target, view: View, reading: Reading, candidate: Candidate): Load | Miss {
  const { kind, path, id, folder, when, owner } = candidate;
  const { spec, search } = reading;
  const fields = keysOf(view, path, reading);
  const fileName = kind === "skill" ? nameOf(id) : id.replaceAll("/", search.separator ?? "/");
  const isBorrowed = target.kinds[kind] === "skill";
  const name =
    search.usesName && !isBorrowed && typeof fields.name === "string" && fields.name !== "" ? fields.name : fileName;
  const about = { target: target.id, kind, name, path: view.tree.real(path) ?? path };
  const fault = findFault(view, path, spec, search);
  if (fault) return { ...about, cause: "rejected", reason: fault };
  const switchedOffIn = findSwitch(target, view, { kind, name, path });
  if (switchedOffIn)
    return { ...about, cause: "hidden", reason: `${switchedOffIn} switches it off`, by: switchedOffIn };

  const manual = target.kinds.skill?.manual;
  const isManual = kind !== "agent" && manual !== undefined && saysAll(fields, manual);
  const isScoped = search.scopedBy !== undefined && globsOf(view, path, search.scopedBy).length > 0;
  const isShown = when === "start" && !isManual && !isScoped;
  const shown = (search.shows ?? ["name", "description"]).map((key) =>
    key === "name" ? name : String(fields[key] ?? ""),
  );
  const searchPath = childPath(folder, templateFolder(candidate.template));
  // Keys after a spread make an object slow to build.
  const load = Object.assign(about, {
    when: isScoped ? "on-demand" : when,
    bytes: view.tree.read(path)?.length ?? 0,
    startBytes: isShown ? Buffer.byteLength(shown.join("")) : 0,
    reason: `found in ${searchPath}${owner.id === target.id ? "" : ", which it reads too"}`,
  });
  return isManual ? { ...load, manual: true } : load;
}

interface Examined {
  item: Load | Miss;
  /** Equal for items that cannot both be loaded. */
  slot: string;
}

/** Of the items that share a name, a harness keeps the first, unless it lists every copy. */
function settleNames(examined: readonly Examined[], listsEveryCopy: boolean): Loaded {
  const found: Loaded = { loads: [], misses: [] };
  const winners = new Map<string, Load>();
  const files = new Set<string>();
  for (const { item, slot } of examined) {
    if ("cause" in item) {
      found.misses.push(item);
      continue;
    }
    const { target, kind, name, path } = item;
    const winner = listsEveryCopy ? undefined : winners.get(slot);
    if (files.has(path)) continue;
    if (winner)
      found.misses.push({
        target,
        kind,
        name,
        path,
        cause: "hidden",
        reason: `${winner.path} has the same name`,
        by: winner.path,
      });
    else {
      found.loads.push(item);
      winners.set(slot, item);
    }
    files.add(path);
  }
  return found;
}

/** The agents or commands that a map in the settings defines. */
function entriesInSettings(target: Target, view: View, kind: DocumentKind): Load[] {
  const { spec, search } = readingOf(target, kind) ?? {};
  const { paths = [], at = [] } = spec?.inSettings ?? {};
  const files = foldersSearched(view, search ?? {}).flatMap((folder) => paths.map((path) => childPath(folder, path)));
  return files.flatMap((path) => {
    const entries = getAt(settingsAt(target, view, path), at);
    // An entry without a description or a prompt only tunes one that exists.
    const defined = Object.entries(isMap(entries) ? entries : {}).filter(([, value]) =>
      ["description", "template"].some((key) => getAt(value, [key])),
    );
    return defined.map(([name, value]): Load => {
      const startBytes = kind === "agent" ? Buffer.byteLength(name + String(getAt(value, ["description"]) ?? "")) : 0;
      return {
        target: target.id,
        kind,
        name,
        path,
        when: "start",
        bytes: stableJson(value).length,
        startBytes,
        reason: `defined in ${path}`,
      };
    });
  });
}

/** The same kind of files as in the harness's own folder, in other places. A place may be one file, or one skill. */
function searchPathsIn(target: Target, view: View, kind: DocumentKind, places: readonly string[]): SearchPath[] {
  const spec = target.kinds[kind];
  const extension = typeof spec === "object" && spec.format === "toml" ? "toml" : "md";
  const below = kind === "skill" ? "{name}/SKILL.md" : `{path}.${extension}`;
  return places.map((place) => ({
    kind,
    owner: target,
    template: childPath(isOneItem(view, place) ? folderOf(place) : place, below),
  }));
}

const isOneItem = ({ tree }: View, place: string): boolean =>
  tree.kindOf(place) === "file" || tree.kindOf(`${place}/SKILL.md`) === "file";

/** The documents of one kind in a plugin's folders. */
export function loadDocumentsIn(target: Target, view: View, kind: DocumentKind, places: readonly string[]): Loaded {
  const reading = readingWithSidecars(target, kind);
  if (!reading) return { loads: [], misses: [] };
  const examined = searchPathsIn(target, view, kind, places)
    .flatMap((searchPath) => findCandidates(view, searchPath, { readsTop: true }, kind === "skill" ? 1 : Infinity))
    .filter(({ path }) => places.some((place) => isInside(path, place)))
    .map((candidate) => examine(target, view, reading, candidate));
  return settleNames(
    examined.map((item) => ({ item, slot: item.name })),
    false,
  );
}

/** The folders that the settings add. */
function listedSearchPaths(target: Target, view: View, kind: DocumentKind, { listedIn }: Search): SearchPath[] {
  const written = (listedIn?.paths ?? []).flatMap((path) =>
    stringsIn(getAt(settingsAt(target, view, path), listedIn?.at ?? [])),
  );
  return searchPathsIn(
    target,
    view,
    kind,
    written.map((path) => view.pathOf?.(path) ?? posix.join(path, ".")).filter(isPlainPath),
  );
}

function examineKind(target: Target, view: View, kind: DocumentKind, names?: ReadonlySet<string>): Examined[] {
  const reading = readingWithSidecars(target, kind);
  if (!reading) return [];
  const { search } = reading;
  const isDeep = search.isDeep && target.kinds[kind] !== "skill";
  const depth = isDeep ? Infinity : Number(kind === "skill");
  const candidates = [
    ...searchPathsOf(target, kind, view.targets),
    ...listedSearchPaths(target, view, kind, search),
  ].flatMap((searchPath) => findCandidates(view, searchPath, search, depth));
  // `x.agent.md` matches `{path}.md` too; the first template is the more exact.
  const distinct = uniqueBy(candidates.toReversed(), ({ path }) => path).reverse();
  // What it finds later cannot hide what it has from the start.
  const isLate = ({ when }: Candidate): number => Number(when !== "start");
  return distinct
    .filter(({ id }) => names?.has(nameOf(id)) ?? true)
    .sort((a, b) => isLate(a) - isLate(b))
    .map((candidate) => {
      const item = examine(target, view, reading, candidate);
      const name = search.clashesByPath ? candidate.id : item.name;
      return { item, slot: search.manualHidesNothing && "manual" in item ? `manual ${name}` : name };
    });
}

/** Skills, agents and commands. With `names`, only the files and skill folders that are called so. */
export function loadDocuments(target: Target, view: View, names?: ReadonlySet<string>): Loaded {
  const [skills = [], agents = [], commands = []] = (["skill", "agent", "command"] as const).map((kind) =>
    examineKind(target, view, kind, names),
  );
  const listsEveryCopy = target.kinds.skill?.listsEveryCopy === true;
  // Where commands are offered to the model as skills are, the two share their names.
  const sharesNames = target.kinds.command === "skill" || loadingOf(target).command?.shows === undefined;
  const prompts = sharesNames
    ? [settleNames([...skills, ...commands], listsEveryCopy)]
    : [settleNames(skills, listsEveryCopy), settleNames(commands, false)];
  const fromFiles = joinLoaded([...prompts, settleNames(agents, false)]);
  const isNew = ({ kind, name }: Load): boolean =>
    !fromFiles.loads.some((load) => load.kind === kind && load.name === name);
  const fromSettings = (["agent", "command"] as const)
    .flatMap((kind) => entriesInSettings(target, view, kind))
    .filter(isNew);
  return joinLoaded([fromFiles, { loads: fromSettings }]);
}
