import { launchersOf, type Target } from "@ws/harnesses";
import { textFile, type FileOutput, type Origin } from "@ws/outputs";
import {
  adapted,
  emitHookPlugin,
  guardEntry,
  protocolOf,
  runnerFiles,
  warnOfOwnProtocol,
  type HookPlace,
  type PlacedHook,
  type Rendering,
} from "@ws/overrides-render/internal";
import { formatJson, groupBy, once, stableJson, unique, uniqueBy } from "@ws/repo";
import { hookPart, type RouteContext } from "@ws/workspace";
import {
  addFile,
  hookPlaceOf,
  joinedOrigin,
  joinRouted,
  origin,
  startRouting,
  type RenderedNote,
  type Routed,
  type Routing,
} from "../routing.js";
import { routePermissions } from "./permissions.js";
import { withProjectFolder } from "./project-folder.js";
import { isWrittenFor, textOfHook, withScriptWarnings } from "./scripts.js";
import { shareEntries } from "./share.js";

type RoutedHook = PlacedHook & { from: Origin };

/** One note's renderings as they are to be written, with the warnings that depend on its script. */
export function prepareHook(context: RouteContext, site: HookPlace, rendered: RenderedNote): RenderedNote {
  const text = once(() => textOfHook(context, rendered.note));
  function prepare(rendering: Rendering): Rendering {
    const warned = withScriptWarnings(rendering, text);
    const isTranslated = protocolOf(rendering.note) === "claude";
    return (isWrittenFor(rendering, text) ? undefined : adapted(site, isTranslated ? rendering : warned)) ?? warned;
  }
  return { ...rendered, renderings: rendered.renderings.map(prepare) };
}

/** The script and its data as outputs. */
export function runnerOutputs(site: HookPlace, placed: readonly RoutedHook[]): FileOutput[] {
  return runnerFiles(site, placed).map(({ path, text, calledBy }) =>
    textFile(path, text, joinedOrigin(calledBy.map(({ from }) => from))),
  );
}

function placeGuards(site: HookPlace, guarded: readonly Rendering[]): RoutedHook[] {
  return [...groupBy(guarded, ({ target }) => target.id).values()].map((same) => {
    const [{ note, target }] = same;
    const notes = same.map((one) => origin(one.note, []).note);
    return {
      target,
      note,
      hook: guardEntry(site, target),
      from: { ...origin(note, [target]), ...(notes.length > 1 && { notes }) },
    };
  });
}

function writeEntries(routing: Routing, target: Target, mine: readonly RoutedHook[]): void {
  const spec = target.kinds.hook;
  const [first] = mine;
  if (!spec || !first) return;
  const notes = unique(mine.map((one) => one.from.note));
  const from = { note: first.from.note, ...(notes.length > 1 && { notes }), targets: [target.id] };
  for (const [path, content] of Object.entries(spec.companions ?? {}))
    addFile(routing, path, formatJson(content), { ...from, notes: undefined });
  if (spec.format === "plugin") {
    for (const { path, text } of launchersOf(
      spec,
      mine.map(({ hook }) => hook.event),
    ))
      addFile(routing, path, text, { ...from, notes: undefined });
    const rows = uniqueBy(mine, ({ hook }) => stableJson(hook));
    addFile(
      routing,
      spec.path,
      emitHookPlugin(
        spec,
        rows.map(({ hook }) => hook),
        rows.map((row) => row.from.note),
      ),
      from,
    );
    return;
  }
  for (const { hook, from: source } of mine) {
    routing.parts.push({ file: spec.path, ...hookPart(spec, hook), ...source });
  }
}

/** Hooks and permission rules: entries in each harness's files, such that each harness runs each hook once. */
export function routeHooks(notes: readonly RenderedNote[], context: RouteContext): Routed {
  const routing = startRouting(context);
  const hooks = notes.filter(({ note }) => note.kind === "hook");
  const permissions = routePermissions(
    notes.filter(({ note }) => note.kind !== "hook"),
    context,
  );
  const site = hookPlaceOf(context);
  const placed = hooks.flatMap((rendered) => {
    const prepared = prepareHook(context, site, rendered);
    const renderings = prepared.renderings.map((rendering) => withProjectFolder(context, rendering));
    return [...shareEntries(routing, site, { ...prepared, renderings })].flatMap(
      ([target, { hooks: entries, serves }]) =>
        entries.map((hook): RoutedHook => ({ target, note: rendered.note, hook, from: origin(rendered.note, serves) })),
    );
  });
  const all = [...placeGuards(site, permissions.guarded), ...placed];
  for (const target of routing.targets)
    writeEntries(
      routing,
      target,
      all.filter((one) => one.target === target),
    );
  return joinRouted([
    routing,
    permissions,
    {
      files: runnerOutputs(site, all),
      diagnostics: hooks.flatMap(({ renderings }) => renderings.flatMap(warnOfOwnProtocol)),
    },
  ]);
}
