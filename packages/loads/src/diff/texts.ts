// Instructions, skills, agents and commands.
import {
  holdsBack,
  keyedSpec,
  keySpec,
  parseAt,
  readingOf,
  stringsIn,
  type DocumentKind,
  type DocumentSpec,
  type Kind,
  type Load,
  type Target,
  type View,
} from "@ws/harnesses";
import { findLifted, readToolLimit } from "@ws/overrides-render/internal";
import { overruledRules } from "@ws/readers";
import {
  filesInTree,
  folderOf,
  getAt,
  hashContent,
  hideSecretsInLine,
  isInside,
  isMap,
  mapValues,
  own,
  pick,
  sameData,
  sha256,
  toLf,
  unique,
  type Fields,
} from "@ws/repo";
import { textAt } from "../surveys.js";
import { joinWords, pairUp, says, type Row, type Side, type Words } from "./types.js";

const NOUNS: Partial<Record<Kind, string>> = { skill: "skill", agent: "agent", command: "command" };
/** By what opens one in the harness's syntax. Without any, it is Claude Code's own. */
const SHELL_INSERTS: Record<string, RegExp> = {
  "": /(?<=^|\s)!`[^`\n]+`|^```!\n[^]*?```/gm,
  "!`": /!`[^`\n]+`/g,
  "!{": /!\{.*\}/g,
};
/** Keys with which an item runs something, or runs it unasked. */
const RUNNING_KEY = /^(?:hooks|mcp[-_]?servers)$/i;
const FREEING_VALUE = /^"(?:bypassPermissions|acceptEdits|auto|never|danger-full-access|workspace-write)"$/;

/** What a text says, whatever a formatter has made of it. */
function unstyled(text: string): string {
  const prose = (part: string): string =>
    part
      .replace(/^[ \t>]*(?:[-*+]|\d+[.)])[ \t]/gm, " ")
      .replace(/[*_\\]/g, "")
      .replace(/:?-{3,}:?|\s*\|\s*/g, "|")
      .replace(/\|+/g, "|");
  return toLf(text)
    .split(/(```[^]*?```|`[^`\n]+`)/)
    .map((part, index) => (index % 2 ? part : prose(part)))
    .join("")
    .replace(/\s+/g, " ")
    .trim();
}

const listIn = (value: unknown): string[] =>
  stringsIn(value)
    .flatMap((text) => text.match(/[^\s,(]+(?:\([^)]*\))?/g) ?? [])
    .sort();

function keysOf(view: View, { path, kind, name, entry }: Item, target: Target): Fields {
  const { fields = {} } = parseAt(view, path) ?? {};
  const spec = keyedSpec(target, kind);
  const inSettings =
    spec && "inSettings" in spec && spec.inSettings?.paths.some((one) => path.endsWith(one))
      ? spec.inSettings.at
      : undefined;
  const keys = entry
    ? pick(fields, (key) => key === entry.at[0])
    : (Object(inSettings ? getAt(fields, [...inSettings, name]) : fields) as Fields);
  // A key that the harness passes over changes nothing for it.
  const isRead = (key: string): boolean =>
    key !== "name" &&
    (kind === "rule" ||
      key === (spec as DocumentSpec).bodyKey ||
      inSettings !== undefined ||
      (spec && keySpec(spec, key)) !== undefined);
  return mapValues(pick(keys, isRead), (value, key) => {
    if (/tools$|^(?:paths|globs|applyTo)$/i.test(key) && !isMap(value)) return listIn(value);
    return typeof value === "string" ? unstyled(value) : value;
  });
}

type Item = Pick<Load, "kind" | "name" | "path" | "entry" | "manual"> & Partial<Pick<Load, "when">>;

function contentOf({ view, target }: Side, item: Item): { keys: Fields; text: string; files: string } {
  const folder = folderOf(item.path);
  const beside = item.kind === "skill" ? filesInTree(view.tree, folder).filter((path) => path !== item.path) : [];
  const hashOf = (path: string): string =>
    path.endsWith(".md") ? sha256(unstyled(textAt(view, path))) : hashContent(view.tree.read(path) ?? Buffer.alloc(0));
  return {
    keys: keysOf(view, item, target),
    text: unstyled(parseAt(view, item.path)?.body ?? ""),
    files: beside.map((path) => `${path.slice(folder.length)} ${hashOf(path)}`).join(),
  };
}

/** All that lets the later version do more. For a new item there is no earlier one. */
function findWider(before: [Side, Item] | undefined, [side, item]: [Side, Item]): Words[] {
  const { target, view } = side;
  const spec = item.kind === "rule" ? undefined : readingOf(target, item.kind as DocumentKind)?.spec;
  if (!spec) return [];
  const [old, next] = [before ? keysOf(before[0].view, before[1], target) : {}, keysOf(view, item, target)];
  const acts = (key: string): boolean => keySpec(spec, key) !== undefined && !keySpec(spec, key)?.inert;
  const opener = spec.syntax?.shell?.[0] ?? (target.kinds.hook?.isCanonical && item.kind !== "agent" ? "" : "none");
  const insertsIn = ([{ view: where }, { path }]: [Side, Item]): string[] =>
    textAt(where, path).match(own(SHELL_INSERTS, opener) ?? /(?!)/) ?? [];
  const runsWhenTyped = ([{ view: where, loads }, { path, name }]: [Side, Item]): boolean =>
    (spec.hazards ?? []).some((hazard) => hazard.runsWhenTyped && hazard.pattern.test(textAt(where, path))) &&
    !loads.some((load) => load.kind === "command" && load.name === name);
  const limitOf = (keys: Fields, { manual }: Item): Parameters<typeof findLifted>[0] =>
    item.kind === "agent" ? readToolLimit(target, spec, keys) : { manual };
  const granted = acts("allowed-tools")
    ? stringsIn(next["allowed-tools"]).filter((tool) => !stringsIn(old["allowed-tools"]).includes(tool))
    : [];
  const inserts = insertsIn([side, item]).filter((one) => !(before && insertsIn(before).includes(one)));
  const isNewlyRun = runsWhenTyped([side, item]) && !(before && runsWhenTyped(before));
  const changed = unique([...Object.keys(old), ...Object.keys(next)]).filter(
    (key) => acts(key) && !sameData(old[key], next[key]),
  );
  const frees = (key: string): boolean =>
    (RUNNING_KEY.test(key) && next[key] !== undefined) ||
    FREEING_VALUE.test(JSON.stringify(next[key]) ?? "") ||
    (key !== spec.toolLimit?.key && !(key in (spec.manual ?? {})) && holdsBack(spec, key, old[key]));
  return [
    ...(before ? findLifted(limitOf(old, before[1]), limitOf(next, item)) : []).map((lifted) => says`${lifted}`),
    ...(granted.length > 0 ? [says`it may use ${hideSecretsInLine(granted.join(", "))} unasked`] : []),
    ...inserts.map((insert) => says`it runs ${hideSecretsInLine(insert.replace(/^![`{]|[`}]$/g, ""))}`),
    ...(isNewlyRun ? [says`what follows ${"!`"} in it runs as a shell command when a person types its name`] : []),
    ...changed.filter(frees).map((key) => says`its ${key} is ${[next[key] === undefined ? "gone" : "new or changed"]}`),
    ...(spec.toolLimit?.style === "permission" && before
      ? overruledRules(old[spec.toolLimit.key], { "*": "allow", ...Object(next[spec.toolLimit.key]) })
      : []
    ).map((rule) => says`its rule for ${rule} is gone`),
  ];
}

function itemsOf({ loads, misses }: Side): Item[] {
  // What it reads only when it starts in a subfolder is its own all the same.
  return [
    ...loads.filter(({ kind }) => kind === "rule" || kind in NOUNS),
    ...misses.filter(({ cause }) => cause === "below"),
  ];
}

const nameFor = ({ kind, name, path }: Item): Words =>
  kind === "rule" ? says`${path}` : says`the ${name} ${[NOUNS[kind] ?? ""]}`;

function row({ kind, name, path }: Item, change: Row["change"], words: Words, wider: readonly Words[] = []): Row {
  return {
    kind,
    name: kind === "rule" ? path : name,
    path,
    change,
    widens: wider.length > 0,
    words: wider.length > 0 ? says`${words}: ${joinWords(wider, "; ")}` : words,
  };
}

function describeLost(after: Side, item: Item): Row {
  const miss = after.misses.find(({ path, cause }) => path === item.path && cause !== "cut");
  if (miss?.cause === "rejected") return row(item, "rejected", says`now reject{s} ${nameFor(item)}: ${miss.reason}`);
  return row(
    item,
    "lost",
    miss
      ? says`no longer load{s} ${nameFor(item)}, which is now hidden: ${miss.reason}`
      : says`no longer load{s} ${nameFor(item)}`,
  );
}

function describeChanged(sides: [Side, Side], [old, next]: [Item, Item]): Row[] {
  const [before, after] = [contentOf(sides[0], old), contentOf(sides[1], next)];
  const keys = unique([...Object.keys(before.keys), ...Object.keys(after.keys)]).filter(
    (key) => !sameData(before.keys[key], after.keys[key]),
  );
  const isCut = sides.map(({ misses }) => misses.some(({ path, cause }) => path === next.path && cause === "cut"));
  const parts = [
    ...(before.text === after.text ? [] : [says`text`]),
    ...keys.map((key) => says`${key}`),
    ...(before.files === after.files ? [] : [says`files`]),
    ...(old.when !== next.when && old.when && next.when
      ? [next.when === "start" ? says`now read at every start` : says`now read on demand`]
      : []),
    ...(isCut[1] && !isCut[0] ? [says`now cut off`] : []),
  ];
  const wider = findWider([sides[0], old], [sides[1], next]);
  return parts.length + wider.length > 0
    ? [row(next, "changed", says`load{s} a changed version of ${nameFor(next)} (${joinWords(parts, ", ")})`, wider)]
    : [];
}

export function diffTexts(before: Side, after: Side): Row[] {
  const packageOf = (path: string): string =>
    [...before.view.packages, ...after.view.packages].findLast((folder) => isInside(path, folder)) ?? ".";
  // A command of one folder may come back as a skill of another.
  const isDouble = (name: string): boolean =>
    [before, after].some(({ loads }) => loads.filter((load) => load.name === name && load.kind !== "agent").length > 1);
  const keyOf = ({ kind, name, path }: Item): string =>
    kind === "rule" ? path : `${isDouble(name) ? path : kind === "agent"} ${packageOf(path)} ${name}`;
  const { lost, gained, kept } = pairUp(itemsOf(before), itemsOf(after), keyOf);
  const isMoved = (old: Item, next: Item): boolean =>
    old.kind === "rule" &&
    old.when === next.when &&
    packageOf(old.path) === packageOf(next.path) &&
    sameData(contentOf(before, old), contentOf(after, next));
  return [
    ...lost
      .filter((old) => !itemsOf(after).some((next) => isMoved(old, next)))
      .map((item) => describeLost(after, item)),
    ...gained
      .filter((next) => !lost.some((old) => isMoved(old, next)))
      .map((item) => row(item, "gained", says`now load{s} ${nameFor(item)}`, findWider(undefined, [after, item]))),
    ...kept.flatMap((pair) => describeChanged([before, after], pair)),
  ];
}

const NOTABLE_BYTES = 4096;
const NOTABLE_SHARE = 0.2;

export function diffStartText(before: Side, after: Side): Row[] {
  const [old = 0, next = 0] = [before, after].map(({ loads }) =>
    loads.reduce((sum, { startBytes }) => sum + startBytes, 0),
  );
  if (Math.abs(next - old) < Math.max(NOTABLE_BYTES, NOTABLE_SHARE * old)) return [];
  const sizes = `${next > old ? "grows" : "shrinks"} from ${Math.round(old / 1024)} to ${Math.round(next / 1024)} KiB`;
  return [
    {
      kind: "start-text",
      name: "start text",
      path: ".",
      change: "changed",
      widens: false,
      words: [`{has} start text that ${sizes}`],
    },
  ];
}
