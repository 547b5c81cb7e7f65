import type { Kind } from "@ws/harnesses";
import { findTarget } from "@ws/harnesses/targets";
import type { RenderOptions } from "@ws/overrides-render";
import { isMeantFor, placeOfField, readOverride, render, startDraft } from "@ws/overrides-render/internal";
import { servedTest } from "@ws/readers";
import { CONFIG_FILE, finding, isEmpty, unique, type Diagnostic } from "@ws/repo";
import type { LoadedNote, RouteContext } from "@ws/workspace";
import { findDeadGuards, withTheirRules } from "../limits/guards.js";
import { moveReferences } from "../references/move.js";
import { markGenerated } from "./attributes.js";
import { routeDocuments } from "./documents/route.js";
import { forHomeFolder } from "./for-user.js";
import { routeHooks } from "./hooks/route.js";
import { joinRouted, type RenderedNote, type Routed } from "./routing.js";
import { routeRules } from "./rules/route.js";
import { routeServers } from "./servers.js";

/** Each gives the outputs for its notes, given who reads whose files. Kinds that share one are routed together. */
const ROUTERS: Record<Kind, (notes: readonly RenderedNote[], context: RouteContext) => Routed> = {
  skill: routeDocuments,
  agent: routeDocuments,
  command: routeDocuments,
  hook: routeHooks,
  mcp: routeServers,
  rule: routeRules,
  // The guard is one more hook.
  permission: routeHooks,
};

/** A mistake in an override for a target that is switched off would otherwise wait for the day it is switched on. */
function checkIdleOverrides({ note, renderings }: RenderedNote, options: RenderOptions): Diagnostic[] {
  return Object.keys(note.overrides).flatMap((id) => {
    const idle = findTarget(id, options.targets);
    if (!idle || isEmpty(idle.kinds) || renderings.some(({ target }) => target.id === id)) return [];
    const draft = startDraft(note, idle, options);
    readOverride(draft);
    return draft.diagnostics.filter(({ severity }) => severity === "error");
  });
}

function checkGoesSomewhere(
  { note, originals }: RenderedNote,
  { targets, everyTarget, isPersonal }: RouteContext,
): Diagnostic[] {
  const isElsewhere = (id: string): boolean =>
    !everyTarget.some((target) => target.id === id && !isEmpty(target.kinds));
  const isIdle =
    note.targets?.length && !note.targets.some(isElsewhere) && !targets.some((target) => isMeantFor(note, target));
  if (!isIdle || isPersonal || originals.length > 0 || note.path === CONFIG_FILE) return [];
  return [finding("not-loaded.no-target", { targets: note.targets ?? [] }, placeOfField(note, "targets"))];
}

/** Every file and part that the notes should become. */
export function routeNotes(
  notes: readonly LoadedNote[],
  context: RouteContext,
  onProgress?: (message: string) => void,
): Routed {
  const isServed = servedTest(context);
  const movable = context.home === undefined ? notes : notes.map((note) => forHomeFolder(context, note));
  const rendered = movable.map(({ note, assets, reads, originals = [] }, index): RenderedNote => {
    onProgress?.(`Rendering ${index + 1}/${notes.length}`);
    // A harness that has the original has it whether or not the note is meant for it.
    const targets = context.targets.filter((target) => originals.length > 0 || isMeantFor(note, target));
    const all = targets.map((target) => render(note, target, context.options, assets.length > 0));
    const served = all.filter((rendering) => isServed(rendering, originals));
    const renderings = all.filter((rendering) => !served.includes(rendering) && isMeantFor(note, rendering.target));
    return { note, assets, reads, originals, renderings, served };
  });
  const moved = moveReferences(context, withTheirRules(context, rendered));
  const routed = unique(Object.values(ROUTERS)).flatMap((route) => {
    const own = moved.notes.filter(({ note }) => ROUTERS[note.kind] === route);
    return own.length > 0 ? route(own, context) : [];
  });
  const ofNotes = rendered.flatMap((one) => [
    ...checkIdleOverrides(one, context.options),
    ...checkGoesSomewhere(one, context),
  ]);
  const reads = movable.flatMap(({ note, reads: paths = [] }) =>
    paths.map((path) => ({ note: note.path ?? "", path })),
  );
  const all = joinRouted([{ diagnostics: ofNotes, reads }, ...routed]);
  const diagnostics = [...moved.review(all), ...findDeadGuards(context, rendered, all)];
  return joinRouted([all, { files: markGenerated(context, all.files), diagnostics }]);
}
