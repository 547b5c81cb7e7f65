// Hooks, servers and the scripts that they run.
import { GUARD_EVENTS, hookOf, loadingOf, parseAt, stringsIn, type Load, type View } from "@ws/harnesses";
import { readRunnerCall, RUNNER_PATH } from "@ws/hook-runner";
import {
  childPath,
  escapeRegExp,
  filesInTree,
  folderOf,
  getAt,
  hashContent,
  hideSecretsInLine,
  nameOf,
  redactUrls,
  sameData,
  SCRIPT_NAME,
  unique,
  type Fields,
} from "@ws/repo";
import { scriptsOf, scriptsOfHook } from "../scripts.js";
import { textAt } from "../surveys.js";
import { joinWords, pairUp, says, type Row, type Side, type Words } from "./types.js";

const SHOWN_LENGTH = 100;
const INTERCEPTS_CALLS = /tool\.execute\.before|PreToolUse|permission/i;

function shown(line: string): string {
  const safe = redactUrls(hideSecretsInLine(line)).replace(/\s+/g, " ");
  return safe.length > SHOWN_LENGTH ? `${safe.slice(0, SHOWN_LENGTH)}...` : safe;
}

interface Runner extends Pick<Load, "kind" | "name" | "path"> {
  /** What it is called in a sentence. */
  title: Words;
  action: string;
  /** Where a hook is called, or a server's name. */
  place: string;
  keys: Fields;
  scripts: string[];
  isGuard: boolean;
}

/** A script with the files around it that it names, as one does that it imports or sources. */
function withHelpers(view: View, scripts: readonly string[]): string[] {
  const found = new Set(scripts);
  for (const script of found) {
    const text = textAt(view, script);
    const near = filesInTree(view.tree, folderOf(script), folderOf(script) === "." ? 0 : 2);
    const isNamed = (path: string): boolean =>
      new RegExp(`[\\s"'/.]${escapeRegExp(nameOf(path).replace(/\.\w+$/, ""))}\\b`).test(text);
    for (const path of near) if (SCRIPT_NAME.test(path) && !found.has(path) && isNamed(path)) found.add(path);
  }
  return [...found];
}

function hooksOf({ target, view, loads }: Side): Runner[] {
  return loads.flatMap((load) => {
    const hook = (load.kind === "hook" || load.kind === "permission") && hookOf(target, view, load);
    if (!hook) return [];
    const { type, command, bash, url, prompt, statusMessage, name, description, matcher, ...keys } = {
      ...hook.group,
      ...hook.entry,
    };
    const event = load.kind === "permission" ? "PreToolUse" : (load.name.split(":")[0] ?? "");
    const tools = typeof matcher === "string" && !/^\.?\*?$/.test(matcher) ? matcher.split("|").sort().join("|") : "";
    const action = load.kind === "permission" ? RUNNER_PATH : [hook.action, ...stringsIn(keys.args)].join(" ");
    const scripts = [
      ...scriptsOfHook(view, load, hook).map(({ path }) => path),
      ...(readRunnerCall(String(command ?? bash)) ? [RUNNER_PATH] : []),
    ];
    const title = says`${shown(action)} on ${event}${tools ? says` for ${shown(tools)}` : [""]}`;
    return {
      ...load,
      kind: "hook",
      title,
      action,
      place: `${event} ${tools}`,
      keys,
      scripts: withHelpers(view, scripts),
      isGuard: GUARD_EVENTS.includes(event),
    };
  });
}

function serversOf({ view, loads }: Side): Runner[] {
  return loads
    .filter(({ kind }) => kind === "mcp")
    .map((load) => {
      const { type, description, ...keys } = Object(
        getAt(parseAt(view, load.path)?.fields, load.entry?.at ?? []),
      ) as Fields;
      const [program = "", ...args] = [...stringsIn(keys.command), ...stringsIn(keys.args)];
      // An address may carry a token anywhere behind its host.
      const action = program
        ? [program, ...args].join(" ")
        : (/^\w+:\/\/(?:[^/@]*@)?([^/?#]+)/.exec(String(keys.url ?? keys.httpUrl))?.[1] ?? "");
      const scripts = withHelpers(
        view,
        scriptsOf(program, args).map(({ path }) => path),
      );
      return {
        ...load,
        title: says`the MCP server ${load.name} (${shown(action)})`,
        action: "",
        place: load.name,
        keys,
        scripts,
        isGuard: false,
      };
    });
}

function pluginsOf({ target, view, loads }: Side): Runner[] {
  const folders = (loadingOf(target).runsFolders ?? []).map((folder) => childPath(view.start, folder));
  return folders
    .flatMap((folder) => view.tree.list(folder).map((name) => `${folder}/${name}`))
    .flatMap((path) => {
      const scripts = [path, ...filesInTree(view.tree, path)].filter((file) => SCRIPT_NAME.test(file));
      const isGuard = scripts.some((file) => INTERCEPTS_CALLS.test(textAt(view, file)));
      const isListed = loads.some((load) => load.path === path);
      return scripts.length > 0 && !isListed
        ? {
            kind: "hook",
            name: path,
            path,
            title: says`the code in ${path}`,
            action: path,
            place: path,
            keys: {},
            scripts,
            isGuard,
          }
        : [];
    });
}

function scriptState({ view: { tree }, modeOf }: Side, path: string): string {
  const bytes = tree.read(path);
  return bytes ? `${hashContent(bytes)} ${(modeOf(path) & 0o100) !== 0}` : "none";
}

export function diffRunning(before: Side, after: Side): Row[] {
  const [old, next] = [before, after].map((side) => [...hooksOf(side), ...serversOf(side), ...pluginsOf(side)]) as [
    Runner[],
    Runner[],
  ];
  const { lost, gained, kept } = pairUp(old, next, ({ kind, place, action }) => `${kind} ${place} ${action}`);
  const row = ({ kind, name, path }: Runner, change: Row["change"], widens: boolean, words: Words): Row => ({
    kind,
    name: shown(name),
    path,
    change,
    widens,
    words,
  });
  const verb = ({ kind }: Runner): Words => (kind === "mcp" ? ["start{s}"] : ["run{s}"]);
  const changed = kept.flatMap(([earlier, later]) => {
    const keys = unique([...Object.keys(earlier.keys), ...Object.keys(later.keys)]).filter(
      (key) => !sameData(earlier.keys[key], later.keys[key]),
    );
    const scripts = unique([...earlier.scripts, ...later.scripts]).filter(
      (path) => scriptState(before, path) !== scriptState(after, path),
    );
    const isHarmless = scripts.length === 0 && keys.every((key) => /timeout/i.test(key)) && !later.isGuard;
    const what = joinWords(
      [...keys, ...scripts].map((name) => says`${name}`),
      ", ",
    );
    return keys.length + scripts.length > 0
      ? row(later, "changed", !isHarmless, says`${verb(later)} ${later.title} with a change to ${what}`)
      : [];
  });
  return [
    ...gained.map((one) => row(one, "gained", true, says`now ${verb(one)} ${one.title}`)),
    ...lost.map((one) => row(one, "lost", one.isGuard, says`no longer ${verb(one)} ${one.title}`)),
    ...changed,
  ];
}
