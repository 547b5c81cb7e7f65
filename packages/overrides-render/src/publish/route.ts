import type { Kind } from "../note/fields.js";
import { startJob } from "../render/job.js";
import { readOverride } from "../render/overrides.js";
import { isMeantFor, render } from "../render/render.js";
import { findTarget } from "../targets/registry.js";
import type { LoadedNote } from "./load-notes.js";
import type { RenderedNote, Routing } from "./outputs.js";
import { routeDocuments } from "./route-documents.js";
import { routeHooks } from "./route-hooks.js";
import { routeRules } from "./route-rules.js";
import { routeServers } from "./route-servers.js";

function renderForAll(routing: Routing, { note, assets }: LoadedNote): RenderedNote {
  const targets = routing.targets.filter((target) => isMeantFor(note, target));
  // A mistake in an override for a target that is switched off would otherwise wait for the day it is switched on.
  for (const id of Object.keys(note.overrides)) {
    const idle = findTarget(id, routing.options.targets);
    if (!idle || targets.includes(idle)) continue;
    const job = startJob(note, idle, routing.options);
    readOverride(job);
    routing.diagnostics.push(...job.diagnostics.filter(({ severity }) => severity === "error"));
  }
  return {
    note,
    assets,
    renderings: targets.map((target) => render(note, target, routing.options, assets.length > 0)),
  };
}

/** Fills `routing` with every file and part that the notes should become. */
export function routeNotes(
  routing: Routing,
  notes: readonly LoadedNote[],
  onProgress?: (message: string) => void,
): void {
  const rendered = notes.map(
    (note, index) => (onProgress?.(`Rendering ${index + 1}/${notes.length}`), renderForAll(routing, note)),
  );
  const ofKind = (...kinds: Kind[]): RenderedNote[] => rendered.filter(({ note }) => kinds.includes(note.kind));
  routeDocuments(routing, ofKind("skill", "agent", "command"));
  routeHooks(routing, ofKind("hook"));
  routeServers(routing, ofKind("mcp"));
  routeRules(routing, ofKind("rule"));
}
