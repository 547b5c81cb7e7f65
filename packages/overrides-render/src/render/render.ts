import { hasErrors } from "../diagnostics.js";
import type { Note } from "../note/types.js";
import type { Target } from "../targets/types.js";
import type { Fields } from "../values.js";
import { renderDocument, type RenderedDocument } from "./document.js";
import { renderHook, type HookEntry } from "./hook.js";
import { decline, startJob, type Job, type RenderOptions } from "./job.js";
import { renderServer } from "./mcp.js";
import { readOverride } from "./overrides.js";

/** What one target gets of one note. A note that is refused or withheld gives nothing. */
export interface Rendering extends Job {
  document?: RenderedDocument;
  hooks?: HookEntry[];
  server?: Fields;
}

export function isMeantFor(note: Note, target: Target): boolean {
  return note.targets?.includes(target.id) ?? true;
}

export function isDelivered(rendering: Rendering): boolean {
  return !rendering.withheld && !hasErrors(rendering.diagnostics);
}

export function render(note: Note, target: Target, options: RenderOptions, hasAssets = false): Rendering {
  const job: Rendering = startJob(note, target, options);
  const override = readOverride(job);
  if (hasErrors(job.diagnostics)) return job;
  let made: Partial<Rendering> = {};
  if (note.kind === "hook") made = { hooks: renderHook(job, override) };
  else if (note.kind === "mcp") made = { server: renderServer(job, override) };
  else if (note.kind !== "rule" || target.kinds.rule?.file)
    made = { document: renderDocument(job, override, hasAssets) };
  else if (!target.kinds.rule) decline(job, "this harness has no instruction files");
  return isDelivered(job) ? Object.assign(job, made) : job;
}
