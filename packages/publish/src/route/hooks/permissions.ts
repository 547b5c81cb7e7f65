import type { NativeRule } from "@ws/harnesses";
import { hashPart, textFile, type FileOutput } from "@ws/outputs";
import type { Note } from "@ws/overrides-render";
import {
  dataName,
  entriesOf,
  guardData,
  isDelivered,
  needsGuard,
  ruleFileOf,
  type Rendering,
} from "@ws/overrides-render/internal";
import { getAt, groupBy, listOf, remembered } from "@ws/repo";
import { chooseFile, type RouteContext } from "@ws/workspace";
import { findingsOfAll } from "../findings.js";
import { joinRouted, origin, type RenderedNote, type Routed } from "../routing.js";

type Entry = NonNullable<NativeRule["entries"]>[number];

/** An entry that the settings have already stays the person's, so that removing the note leaves it. */
function writableTest({ records, project }: RouteContext, file: string): (entry: Entry) => boolean {
  const { fields } = project.parse(file, project.tree.read(file) ?? Buffer.from("{}"));
  const recorded = groupBy(
    records.parts.filter((record) => record.file === file),
    ({ at }) => JSON.stringify(at),
  );
  const ownHashes = remembered((place) => new Set(recorded.get(place)?.map(({ hash }) => hash)));
  const listed = remembered((place) => new Set(listOf(getAt(fields, JSON.parse(place) as string[]))));
  return ({ type, at, value }) => {
    const place = JSON.stringify(at);
    const isOwn = type === "key" ? recorded.has(place) : ownHashes(place).has(hashPart({ type, at, value }));
    const isThere = type === "item" ? listed(place).has(value) : getAt(fields, at) !== undefined;
    // One word in the place of a map, as in `"permission": "allow"`, leaves no room. The guard holds there all the same.
    const hasRoom = type === "item" || at.every((_, end) => typeof getAt(fields, at.slice(0, end)) !== "string");
    return isOwn || (!isThere && hasRoom);
  };
}

function nativeOutputs(context: RouteContext, rendering: Rendering): Partial<Routed> {
  const { note, target } = rendering;
  const [from, ruleFile] = [origin(note, [target]), ruleFileOf(rendering)];
  const file = chooseFile(context.project.tree, target.kinds.permission?.settings ?? []);
  const entries = entriesOf(rendering);
  return {
    files: ruleFile ? [textFile(ruleFile.path, ruleFile.text, from)] : [],
    parts: (entries.length > 0 ? entries.filter(writableTest(context, file)) : []).map((entry) => ({
      file,
      ...entry,
      ...from,
    })),
  };
}

function guardOutput(note: Note, guarded: readonly Rendering[]): FileOutput {
  const { path, text } = guardData(dataName(note), guarded);
  const targets = guarded.map(({ target }) => target);
  return textFile(path, text, origin(note, targets));
}

/** Each harness's own entries and files, the guard's data, and the renderings that need the guard. */
export function routePermissions(
  notes: readonly RenderedNote[],
  context: RouteContext,
): Routed & { guarded: Rendering[] } {
  const routed = notes.flatMap(({ note, renderings }) => {
    const guarded = renderings.filter(needsGuard);
    return [
      ...renderings.filter(isDelivered).map((rendering) => nativeOutputs(context, rendering)),
      { files: guarded.length > 0 ? [guardOutput(note, guarded)] : [], diagnostics: findingsOfAll(renderings) },
    ];
  });
  return { ...joinRouted(routed), guarded: notes.flatMap(({ renderings }) => renderings.filter(needsGuard)) };
}
